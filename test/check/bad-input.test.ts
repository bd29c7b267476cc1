import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../../src/index.ts";
import { signalbox } from "../support/cli.ts";
import { createRepo, TestRepo, tempFolder } from "../support/repo.ts";
import { fn, renamedAfter, stale } from "./support.ts";

const DOC = "# App\n\nCall `parseConfig`.\n";
const FINDING = "README.md:3 symbol parseConfig → loadConfig";

test.each([
  ["a BOM", (text) => `\uFEFF${text}`],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["UTF-16LE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
  ["Latin-1", (text) => Buffer.from(`${text}// café\n`, "latin1")],
])("docs and code with %s read as clean ones do, and --fix keeps the form", async (_, save) => {
  const repo = createRepo({ "src/config.ts": save(fn("parseConfig")), "README.md": save(DOC) });
  repo.commit("Rename", { "src/config.ts": save(fn("loadConfig")) });
  expect(await stale(repo)).toEqual([FINDING]);

  await check({ cwd: repo.root, fix: true });
  repo.write({ "expected.txt": save(DOC.replace("parse", "load")) });
  expect(repo.git("hash-object", "README.md")).toBe(repo.git("hash-object", "expected.txt"));
});

test("paths with spaces, accents or a leading dash", async () => {
  const repo = createRepo({
    "-src/my café.ts": fn("parseConfig"),
    "-mes notes/résumé.md": "`parseConfig` and [it](../-src/my%20caf%C3%A9.ts)\n",
  });
  repo.move("-src/my café.ts", "-src/thé vert.ts").commit("Move");
  repo.edit("-src/thé vert.ts", "parseConfig", "loadConfig").commit("Rename");

  const { docs } = (await signalbox(repo.root, ["check", "--json", "--", "-mes notes"])).json();

  expect(docs.map(({ file, renamed_to }) => [file, renamed_to])).toEqual([
    ["-mes notes/résumé.md", "loadConfig"],
    ["-mes notes/résumé.md", "-src/thé vert.ts"],
  ]);
});

test("a user's git settings change nothing, and no program of theirs or the repository's is run", async () => {
  const repo = renamedAfter({ "README.md": DOC, ".gitattributes": "* filter=spy diff=spy\n" });
  const ran = join(tempFolder(), "ran");
  const programs = ["diff.external", "diff.spy.textconv", "filter.spy.clean", "core.fsmonitor", "core.pager"];
  const settings = {
    ...Object.fromEntries(programs.map((key) => [key, `touch ${ran}; cat`])),
    ...{ "core.quotepath": "true", "diff.noprefix": "true", "log.showSignature": "true", "color.ui": "always" },
    ...{ "diff.renames": "false", "status.showUntrackedFiles": "no", "format.pretty": "oneline" },
  };
  for (const [key, value] of Object.entries(settings)) repo.git("config", key, value);
  repo.write({ "README.md": `${DOC}\nMore.\n`, "néw.md": "x\n" });

  expect(await stale(repo)).toEqual([FINDING]);
  expect(existsSync(ran)).toBe(false);
});

test("nothing in the repository is written, git's own folder included", async () => {
  const repo = renamedAfter({ "README.md": DOC }).write({ "src/new.ts": fn("other", 2) });
  const listing = () =>
    execFileSync("find", [".", "-type", "f", "-printf", "%p %s %T@\n"], { cwd: repo.root }).toString();
  const before = listing();

  expect(await stale(repo)).toEqual([FINDING]);
  expect(listing()).toBe(before);
});

test("a subfolder, -C, a linked worktree and a submodule give the same result", async () => {
  const repo = renamedAfter({ "README.md": `${DOC}\nSee \`lib/inner.ts\`.\n` });
  const library = createRepo({ "inner.ts": fn("inner", 2) });
  repo.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", library.root, "lib");
  repo.commit("Add a submodule");
  const linked = new TestRepo();
  repo.git("worktree", "add", "--quiet", "--detach", linked.root);

  expect(await stale(repo, { cwd: join(repo.root, "src") })).toEqual([FINDING]);
  expect(await stale(linked)).toEqual([FINDING]);
  expect((await signalbox(tempFolder(), ["-C", repo.root, "check", "--json"])).json().docs).toHaveLength(1);
});

test("a shallow clone that lacks the history exits 3 and says how to fetch it", async () => {
  const { code, stdout } = await signalbox(renamedAfter({ "README.md": DOC }).shallowClone(1).root, ["check"]);

  expect(code).toBe(3);
  expect(stdout).toContain("git fetch --unshallow");
});

test("a doc over the size limit is listed, not read", async () => {
  const repo = renamedAfter({ "big.md": DOC + "word ".repeat(900_000) });

  expect(await check({ cwd: repo.root })).toMatchObject({
    docs: [],
    skipped: [{ what: "big.md", why: expect.stringContaining("4 MB") }],
  });
});

test.each([
  ["no git", () => [createRepo({ a: "" }).root, [], { PATH: tempFolder() }], /git.*install/i],
  ["no repository", () => [tempFolder(), []], /git repository/],
  ["no commits", () => [createRepo().root, []], /no commits/],
  ["a missing folder", () => [tempFolder(), ["-C", "nowhere"]], /nowhere/],
  ["an unknown revision", () => [createRepo({ a: "" }).root, ["--since", "nope"]], /--since.*nope|nope.*--since/],
  ["a revision like an option", () => [createRepo({ a: "" }).root, ["--at=--output=x"]], /--output=x/],
  ["an unknown path", () => [createRepo({ a: "" }).root, ["nope.md"]], /nope\.md is not in the repository/],
  ["a path outside", () => [createRepo({ a: "" }).root, [".."]], /outside the repository/],
  ["bad YAML", () => [createRepo({ "signalbox.yaml": "a: 1\ncheck: [\n" }).root, []], /signalbox\.yaml:\d/],
])("%s is one clear line and exit 1", async (_, prepare, message) => {
  const [cwd, args, env] = prepare();

  const { code, stdout, stderr } = await signalbox(cwd, ["check", ...args], { env });

  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/^Error: [^\n]+\n$/);
  expect(stderr).toMatch(message);
});

test("a commit's subject stays text in the terminal", async () => {
  const repo = createRepo({ "src/a.ts": fn("parseConfig"), "README.md": DOC });
  repo.commit("Remove \u001b[2Jit", { "src/a.ts": null });

  const { stdout } = await signalbox(repo.root, ["check"]);

  expect(stdout).toContain("Remove");
  expect(stdout).not.toContain("\u001b");
});
