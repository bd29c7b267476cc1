import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkReport } from "../../src/check/report.ts";
import { check, checkAndJudge } from "../../src/index.ts";
import { render } from "../../src/report/render.ts";
import { signalbox } from "../support/cli.ts";
import { createRepo } from "../support/repo.ts";
import { fn, stale } from "./support.ts";

const README = "# App\n\nCall `parseConfig()` first.\n\nRun `tools/deploy.sh` to ship.\n";
const [RENAMED, DELETED] = ["README.md:3 symbol parseConfig → loadConfig", "README.md:5 path tools/deploy.sh"];
const IN_GUIDE = "docs/guide.md:1 symbol parseConfig → loadConfig";

/** Two causes, of which the rename has two places. */
function behind() {
  const repo = createRepo({
    "src/config.ts": fn("parseConfig"),
    "src/money.ts": fn("sumLines", 2),
    "tools/deploy.sh": "echo ship\n",
    "README.md": README,
    "docs/guide.md": "Use `parseConfig()` and then `sumLines()`.\n",
  });
  repo.git("rm", "-q", "tools/deploy.sh");
  repo.edit("src/config.ts", "parseConfig", "loadConfig").commit("Tidy");
  return repo;
}

const text = async (result, options?) => render(checkReport(result, options), "text");

describe("a baseline", () => {
  async function adopted() {
    const repo = behind();
    const written = await check({ cwd: repo.root, writeBaseline: "baseline.json" });
    repo.write({ "signalbox.yaml": "check:\n  baseline: baseline.json\n" }).commit("Adopt");
    return { repo, written, run: (options = {}) => check({ cwd: repo.root, ...options }) };
  }

  test("lets only new findings fail, wherever the old ones move", async () => {
    const { repo, written, run } = await adopted();
    expect([written.docs, written.baseline.written]).toEqual([[], true]);
    expect(await text(written)).toContain("Wrote 3 findings to baseline.json.");
    expect(await stale(repo, { baseline: "" })).toEqual([RENAMED, DELETED, IN_GUIDE]);

    repo.write({ "README.md": `A new first line.\n\n${README}` });
    repo.git("mv", "docs/guide.md", "docs/manual.md");
    repo.edit("src/money.ts", "sumLines", "addLines").commit("Rename");
    const result = await run();
    expect(result.docs.map(({ reference }) => reference)).toEqual(["sumLines"]);
    expect(result.suppressed.map(({ rule }) => rule)).toEqual(["baseline", "baseline", "baseline"]);
    expect(result.baseline.obsolete).toEqual([]);
    expect(await text(result)).toContain("3 suppressed (3 in the baseline); --all lists them.");
  });

  test("names the entries that no longer apply, but only when everything was looked at", async () => {
    const { repo, run } = await adopted();
    repo.edit("README.md", "parseConfig", "loadConfig");
    const result = await run();
    expect(result.baseline.obsolete).toEqual([{ file: "README.md", kind: "symbol", reference: "parseConfig" }]);
    expect(await text(result)).toContain("no longer found:\n  README.md symbol parseConfig");
    for (const options of [{ since: "HEAD" }, { paths: ["docs"] }, { ignore: ["README.md"] }]) {
      expect((await run(options)).baseline.obsolete).toEqual([]);
    }
    expect((await run({ kinds: ["path"] })).baseline.obsolete).toHaveLength(1);
  });

  test("that is missing, damaged or another file is an error, and nothing is replaced", async () => {
    const repo = behind().write({
      "package.json": "{}",
      "torn.json": '{\n"signalbox_baseline": 1,\n<<<<<<< HEAD\n',
      "odd.json": '{"signalbox_baseline": 1, "findings": [\n{"file": 3}]}',
    });
    for (const [options, message] of [
      [{ baseline: "none.json" }, "There is no baseline none.json"],
      [{ baseline: "package.json" }, "this is no baseline"],
      [{ baseline: "torn.json" }, "torn.json:3: unresolved merge conflict"],
      [{ baseline: "odd.json" }, "odd.json:2: findings.0.file"],
      [{ writeBaseline: "package.json" }, "is not a baseline, so it is not replaced"],
      [{ writeBaseline: "new.json", since: "HEAD" }, "A baseline covers every doc"],
    ]) {
      await expect(check({ cwd: repo.root, ...options })).rejects.toThrow(message);
    }
    expect(repo.read("package.json")).toBe("{}");
    const { warnings } = await check({ cwd: repo.root, writeBaseline: "torn.json" });
    expect(warnings).toEqual([expect.stringContaining("Call it *baseline*.json")]);
    expect(JSON.parse(repo.read("torn.json")).findings).toHaveLength(3);
  });

  test("is not written from an incomplete check", async () => {
    const { root } = behind().shallowClone(1);
    const { complete, baseline } = await check({ cwd: root, writeBaseline: "baseline.json" });
    expect([complete, baseline.written, existsSync(join(root, "baseline.json"))]).toEqual([false, false, false]);
  });
});

test("kinds and names are left out by flag or by config, and stay visible as suppressed", async () => {
  const repo = behind();
  expect(await stale(repo, { kinds: ["path"] })).toEqual([DELETED]);
  expect(await stale(repo, { ignoreNames: ["tools/*"] })).toEqual([RENAMED, IN_GUIDE]);
  await expect(stale(repo, { kinds: ["paths"] })).rejects.toThrow('--kind "paths" is not understood');

  repo.write({ "signalbox.yaml": "check:\n  ignore_kinds: path\n  ignore_names: [parseConfig]\n" });
  const result = await check({ cwd: repo.root, fix: true });
  expect(result.suppressed.map(({ rule }) => rule)).toEqual(["ignore-name", "ignore-kind", "ignore-name"]);
  expect([result.docs, repo.read("README.md")]).toEqual([[], README]);
  expect(await text(result, { all: true })).toMatch(/README.md:5 .*\n {2}ignore-kind: the kind path is left out/);
  expect(await stale(repo, { kinds: ["path"] })).toEqual([DELETED]);
});

test("--fix --dry-run writes nothing, and prints a diff that git applies to the same effect", async () => {
  const repo = behind().write({ "README.md": README.replaceAll("\n", "\r\n") });
  const before = repo.git("diff");
  const { code, stdout } = await signalbox(repo.root, ["check", "--fix", "--dry-run"]);
  expect([code, repo.git("diff")]).toEqual([2, before]);
  execFileSync("git", ["apply"], { cwd: repo.root, input: stdout, stdio: "pipe" });
  expect(repo.read("README.md")).toBe(README.replaceAll("\n", "\r\n").replace("parseConfig", "loadConfig"));
  expect(await stale(repo)).toEqual([DELETED]);
});

test("a bad option stops --judge --fix before it edits anything", async () => {
  const repo = behind();
  for (const bad of [{ agent: "clod" }, { model: { raeder: "x" } }, { agentCommand: "a 'b" }, { maxJobs: -1 }]) {
    await expect(checkAndJudge({ cwd: repo.root, fix: true, ...bad })).rejects.toThrow(/not understood|no role/);
  }
  expect(repo.read("README.md")).toBe(README);
});

test("one rename is one entry with its places, and a page shows the doc's lines beside the commit's", async () => {
  const repo = behind();
  repo.git("remote", "add", "origin", "https://github.com/me/app.git");
  const head = repo.git("rev-parse", "HEAD").trim();
  const result = await check({ cwd: repo.root, excerpts: true });
  expect(await text(result)).toMatch(
    /^parseConfig was renamed.*\n {2}README.md:3\n {2}docs\/guide.md:1\nREADME.md:5 {2}tools/,
  );
  expect(result.docs[0].excerpts).toMatchObject({
    doc: { first_line: 1, text: README.trimEnd() },
    change: {
      old: expect.stringContaining("function parseConfig"),
      new: expect.stringContaining("function loadConfig"),
    },
  });
  const page = await render(checkReport(result), "html");
  expect(page.match(/<tr data-group/g)).toHaveLength(2);
  for (const url of [`blob/${head}/README.md?plain=1#L3`, `commit/${head}`]) expect(page).toContain(`/me/app/${url}"`);
});

test("--fail-on weighs a stale doc as major", async () => {
  const { root } = behind();
  const ended = await Promise.all(
    ["blocker", "MAJOR", "some"].map((word) => signalbox(root, ["check", "--fail-on", word])),
  );
  expect(ended.map(({ code }) => code)).toEqual([0, 2, 1]);
});
