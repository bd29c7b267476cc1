import { chmodSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { check } from "../../src/index.ts";
import { CLI, signalbox } from "../support/cli.ts";
import { createRepo, TestRepo, tempFolder } from "../support/repo.ts";
import { fn, renamedAfter, stale } from "./support.ts";

const RENAMED = "README.md:1 symbol parseConfig → loadConfig";
const documented = () => createRepo({ "src/config.ts": fn("parseConfig"), "README.md": "Call `parseConfig`.\n" });

test("a range with uncommitted work in it starts where its branch forked", async () => {
  const repo = createRepo({
    "src/config.ts": fn("parseConfig"),
    "src/mail.ts": fn("sendMail", 2),
    "src/old.ts": fn("readOld", 3),
    "README.md": "`parseConfig`\n\n`sendMail`\n\n`readOld`\n",
  });
  repo.commit("Before the fork", { "src/old.ts": null });
  repo.git("branch", "topic");
  repo.commit("Beside the branch", { "src/other.ts": fn("other", 4) });
  repo.git("switch", "--quiet", "topic");
  repo.edit("src/config.ts", "parseConfig", "loadConfig").commit("Rename");
  repo.edit("src/mail.ts", "sendMail", "postMail");
  expect(await stale(repo, { since: "main" })).toEqual([RENAMED, "README.md:3 symbol sendMail → postMail"]);
});

describe("--staged", () => {
  test("a renamed method is followed, however many callers follow it too", async () => {
    const files = (name) => ({
      "src/store.ts": `export class Store {\n${fn(name).replace("export function ", "")}}\n`,
      "src/first.ts": `export const first = (store) => store.${name}("a");\n`,
      "src/second.ts": `export const second = (store) => store.${name}("b");\n`,
    });
    const repo = createRepo({ ...files("parseConfig"), "README.md": "Call `parseConfig` on a `Store`.\n" });
    repo.write(files("loadConfig")).git("add", "--all");
    expect(await stale(repo, { staged: true })).toEqual([RENAMED]);
  });

  test("a staged rename fails until the doc's mending is staged too", async () => {
    const repo = documented().edit("src/config.ts", "parseConfig", "loadConfig");
    repo.git("add", "src");
    repo.edit("README.md", "parseConfig", "loadConfig");
    expect(await stale(repo, { staged: true })).toEqual([RENAMED]);

    repo.git("add", "README.md");
    expect(await stale(repo, { staged: true })).toEqual([]);
  });

  test("neither an unstaged rename nor older drift blocks a commit", async () => {
    const repo = renamedAfter({ "README.md": "`parseConfig` and `sendMail`\n", "src/mail.ts": fn("sendMail", 2) });
    repo.edit("src/mail.ts", "sendMail", "postMail").write({ "notes.txt": "x\n" }).git("add", "notes.txt");

    expect(await stale(repo, { staged: true })).toEqual([]);
  });

  test("in a hook it judges what `git commit --all` is about to commit", () => {
    const repo = documented().edit("src/config.ts", "parseConfig", "loadConfig");
    const hook = join(repo.root, ".git/hooks/pre-commit");
    writeFileSync(hook, `#!/bin/sh\nexec "${process.execPath}" "${CLI}" check --staged\n`);
    chmodSync(hook, 0o755);

    expect(() => repo.git("commit", "--all", "--message", "Rename")).toThrow(/parseConfig was renamed to loadConfig/);
  });
});

describe("--since", () => {
  test("a sentence from one branch and a rename from another are caught at their merge", async () => {
    const repo = createRepo({ "src/config.ts": fn("parseConfig"), "README.md": "# App\n" });
    repo.git("switch", "--quiet", "--create", "topic");
    repo.commit("Document", { "README.md": "Call `parseConfig`.\n" });
    repo.git("switch", "--quiet", "main");
    repo.edit("src/config.ts", "parseConfig", "loadConfig").commit("Rename");
    repo.merge("topic");

    for (const since of ["HEAD^1", "HEAD^2", undefined]) expect(await stale(repo, { since })).toEqual([RENAMED]);
  });

  test("a branch that was squashed and later merged too still has its dead link reported", async () => {
    const repo = createRepo({ "README.md": "# App\n", "docs/a.md": "# A\n" });
    repo.git("switch", "--quiet", "--create", "topic");
    repo.commit("Link", { "README.md": "# App\n\nSee [it](docs/a.md).\n" });
    repo.commit("Delete", { "docs/a.md": null });
    repo.git("switch", "--quiet", "main");
    repo.git("merge", "--quiet", "--squash", "topic");
    repo.commit("Squash");
    repo.merge("topic");

    expect(await stale(repo)).toEqual(["README.md:3 link docs/a.md"]);
  });

  test("auto takes the base from the CI job, or else the fork point", async () => {
    const repo = renamedAfter({ "README.md": "`parseConfig` and `sendMail`\n", "src/mail.ts": fn("sendMail", 2) });
    repo.git("switch", "--quiet", "--create", "topic");
    repo.commit("Remove", { "src/mail.ts": null });
    const [first, mail] = [repo.git("rev-parse", "HEAD~2"), "README.md:1 symbol sendMail"];
    expect(await stale(repo, { since: "auto" })).toEqual([mail]);

    vi.stubEnv("CI_MERGE_REQUEST_DIFF_BASE_SHA", first);
    expect(await stale(repo, { since: "auto" })).toEqual([RENAMED, mail]);

    const event = join(tempFolder(), "event.json");
    writeFileSync(event, JSON.stringify({ pull_request: { base: { sha: repo.git("rev-parse", "HEAD") } } }));
    vi.stubEnv("GITHUB_ACTIONS", "true").stubEnv("GITHUB_EVENT_PATH", event);
    expect(await stale(repo, { since: "auto" })).toEqual([]);
  });
});

test.each([
  ["above", "The file is read once.\nCall `parseConfig`.\n", 2],
  ["below", "Call `parseConfig`.\nThe result is cached.\n", 1],
])("a line added %s forgives nothing, and --fix still rewrites it", async (_, text, line) => {
  const repo = renamedAfter({ "README.md": "Call `parseConfig`.\n" });
  repo.commit("Say more", { "README.md": text });

  expect((await check({ cwd: repo.root })).docs).toMatchObject([{ line, fixable: true }]);
});

describe("clones and checkouts", () => {
  const partialClone = (source) => {
    source.git("config", "uploadpack.allowFilter", "true");
    const clone = new TestRepo();
    clone.git("clone", "--quiet", "--filter=blob:none", `file://${source.root}`, ".");
    return clone;
  };

  test("a partial clone fetches what it lacks in one batch, and says so", async () => {
    const source = renamedAfter({ "README.md": "Call `parseConfig`.\n" });
    for (const seed of [2, 3, 4]) source.commit("More", { "src/more.ts": fn("more", seed) });
    const clone = partialClone(source);
    const packs = () => Number(/^packs: (\d+)/m.exec(clone.git("count-objects", "-v"))[1]);
    const before = packs();

    const { docs, warnings } = await check({ cwd: clone.root });

    expect([docs.length, packs() - before]).toEqual([1, 1]);
    expect(warnings).toEqual(["This is a partial clone, so 3 file versions had to be fetched from origin."]);
  });

  test("one that cannot reach its remote exits 3 with the remedy", async () => {
    const clone = partialClone(renamedAfter({ "README.md": "Call `parseConfig`.\n" }));
    clone.git("remote", "set-url", "origin", join(tempFolder(), "gone"));

    for (const range of [[], ["--since", "HEAD~1"]]) {
      const { code, stdout, stderr } = await signalbox(clone.root, ["check", ...range]);
      expect([code, stderr]).toEqual([3, ""]);
      expect(stdout).toContain("git fetch --refetch");
    }
  });

  test.each(["HEAD~1:src/config.ts", "HEAD~1:src", "HEAD:README.md"])(
    "a clone that lost %s is not complete",
    async (name) => {
      const repo = renamedAfter({ "README.md": "Call `parseConfig`.\n" });
      const id = repo.git("rev-parse", name);
      repo.write({ [`.git/objects/${id.slice(0, 2)}/${id.slice(2)}`]: null });

      expect(await check({ cwd: repo.root, at: "HEAD" })).toMatchObject({ complete: false });
    },
  );

  test("a named link stands for the doc at its end, and a named doc that cannot be read is not clean", async () => {
    const repo = renamedAfter({ "AGENTS.md": "`parseConfig`\n", "odd.md": "\0\0\0", "notes.org": "* Notes\n" });
    symlinkSync("AGENTS.md", join(repo.root, "CLAUDE.md"));
    symlinkSync("../outside.md", join(repo.root, "away.md"));

    expect(await stale(repo, { paths: ["CLAUDE.md"] })).toEqual(["AGENTS.md:1 symbol parseConfig → loadConfig"]);
    const { not_checked, docs_unread } = await check({ cwd: repo.root, paths: ["away.md", "odd.md", "notes.org"] });
    expect(not_checked.map(({ what, why }) => `${what}: ${why.split(".")[0]}`)).toEqual([
      "away.md: it is a symbolic link to nothing that this repository holds",
      "notes.org: its format is not read",
      "odd.md: it is not text",
    ]);
    expect(docs_unread).toEqual(["notes.org"]);
  });

  test("--fix outside a sparse checkout says why it wrote nothing", async () => {
    const repo = renamedAfter({ "docs/a.md": "`parseConfig`\n" });
    repo.git("sparse-checkout", "set", "src");

    const { fixed, docs, warnings } = await check({ cwd: repo.root, fix: true });

    expect([fixed.length, docs.length]).toEqual([0, 1]);
    expect(warnings[0]).toContain("docs/a.md was not rewritten: it is outside the sparse checkout");
  });

  test("GIT_DIR with GIT_WORK_TREE names the repository, from inside it or not", async () => {
    const repo = documented().edit("src/config.ts", "parseConfig", "loadConfig");
    const env = { GIT_DIR: join(tempFolder(), "store"), GIT_WORK_TREE: repo.root };
    renameSync(join(repo.root, ".git"), env.GIT_DIR);

    for (const cwd of [join(repo.root, "src"), tempFolder()]) {
      expect((await signalbox(cwd, ["check", "--json"], { env })).json().docs).toHaveLength(1);
    }
  });

  test("many untracked files are part of the working tree, as a few are", async () => {
    const repo = renamedAfter({ "README.md": "`parseConfig`\n" });
    repo.write(Object.fromEntries(Array.from({ length: 150 }, (_, index) => [`tmp/${index}.md`, `${index}\n`])));
    expect(await check({ cwd: repo.root })).toMatchObject({ docs_checked: 151, docs: [{}] });

    repo.write({ "lib/old.ts": fn("parseConfig") });
    expect(await stale(repo)).toEqual([]);
  });

  test("the second of two --fix at once reports nothing that the first has mended", async () => {
    const repo = renamedAfter({ "README.md": "`parseConfig`\n" });

    const both = await Promise.all([1, 2].map(() => signalbox(repo.root, ["check", "--fix", "--json"])));

    expect(both.map(({ code, json }) => [code, json().fixed.length]).sort()).toEqual([
      [0, 0],
      [0, 1],
    ]);
    expect(repo.read("README.md")).toBe("`loadConfig`\n");
  });
});
