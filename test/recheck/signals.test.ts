import { describe, expect, test } from "vitest";
import { fn } from "../check/support.ts";
import { createRepo } from "../support/repo.ts";
import { blocking, createProject, judge, rename } from "./support.ts";

test("a missing symbol names its commit and its new name", async () => {
  const repo = createProject();
  const commit = rename(repo);

  expect(await judge(repo, { body: "`parseConfig` in src/config.ts drops keys" })).toMatchObject({
    class: "ambiguous",
    blocking: true,
    signals: [
      { kind: "git-drift", evidence: [commit.slice(0, 7)] },
      { kind: "symbol-missing", name: "parseConfig", commit, renamed_to: "loadConfig" },
    ],
  });
});

test("what never resolved, or was gone before the issue, is no signal", async () => {
  const repo = createProject();
  rename(repo);

  expect(await blocking(repo, "Add `exportAll` to `src/export.ts`, like `useState` or TypeError")).toEqual([]);
  expect(await blocking(repo, { body: "`parseConfig`", createdAt: "2026-03-05T00:00:00Z" })).toEqual([]);
});

test("--since and --at replace the date and the working tree", async () => {
  const repo = createProject();
  rename(repo);
  const late = { body: "`parseConfig`", createdAt: "2026-03-05T00:00:00Z" };

  expect(await blocking(repo, late, { since: "HEAD~" })).toEqual(["symbol-missing parseConfig → loadConfig"]);
  expect(await judge(repo, late, { since: "HEAD~", at: "HEAD~" })).toMatchObject({ class: "clean" });
});

test("an issue is dated on the mainline, whatever a merged branch had then", async () => {
  const repo = createProject();
  repo.git("switch", "--quiet", "--create", "topic");
  repo.commit("Remove on a branch", { "src/config.ts": null }, "2026-03-01T15:00:00Z");
  repo.git("switch", "--quiet", "main");
  repo.merge("topic");

  expect(await blocking(repo, "`parseConfig`")).toEqual(["symbol-missing parseConfig"]);
});

describe("where an issue cites code", () => {
  const moved = "path-missing pkg/loader.py → pkg/core/loader.py";
  test.each([
    [{ title: "read_rows() crashes", body: null }, "symbol-missing read_rows"],
    ["```python\npkg.read_rows(1)\n```", "symbol-missing read_rows"],
    ['  File "/usr/lib/python3/site-packages/pkg/loader.py", line 3, in load', moved],
    ['File "C:\\env\\Lib\\site-packages\\pkg\\loader.py", line 3', moved],
    ["https://github.com/me/app/blob/0123abc/pkg/loader.py#L3", moved],
    ["See pkg/loader.py:3.", moved],
    ["ValueError: the table has no header row", "symbol-missing the table has no header row"],
    ["https://github.com/other/project/blob/main/pkg/loader.py", undefined],
    ["<!-- for example `read_rows` -->", undefined],
  ])("%j", async (issue, signal) => {
    const repo = createRepo({
      "pkg/loader.py": "def load(path):\n    return open(path).read().split()\n",
      "pkg/rows.py": 'def read_rows(table):\n    raise ValueError("the table has no header row")\n',
    });
    repo.move("pkg/loader.py", "pkg/core/loader.py").commit("Reorganise", { "pkg/rows.py": "" });

    expect(await blocking(repo, issue)).toEqual(signal ? [signal] : []);
  });
});

describe("git-drift", () => {
  test("counts the commits on cited paths, or all of them when there is none", async () => {
    const repo = createProject();
    repo.commit("One", { "a.txt": "" });
    repo.commit("Two", { "b.txt": "" });

    expect(await judge(repo, { body: "src/config.ts" })).toMatchObject({ class: "clean", signals: [] });
    expect(await judge(repo, { body: "It is slow" })).toMatchObject({
      class: "informative",
      blocking: false,
      signals: [{ description: expect.stringMatching(/^2 commits/) }],
    });
  });

  test("names the cited definitions that changed", async () => {
    const repo = createProject();
    repo.commit("Change", { "src/config.ts": fn("parseConfig", 2) });

    const { signals } = await judge(repo, { body: "`parseConfig` and `sendMail` in src/config.ts" });

    expect(signals.map(({ description }) => description)).toEqual([
      "1 commit on cited paths since issue created; changed: parseConfig",
    ]);
  });
});

describe("fix-landed", () => {
  test.each([
    ["Fixes #1", true],
    ["Trim keys\n\ncloses me/app#1", true],
    ["Resolves https://github.com/me/app/issues/1", true],
    ["Fixes #12", false],
    ["Fixes other/app#1", false],
    ["See #1", false],
  ])("%j", async (message, isFix) => {
    const repo = createProject();
    repo.commit(message, { "a.txt": "" });

    expect(await blocking(repo, "")).toEqual(isFix ? ["fix-landed"] : []);
  });

  test("a reverted fix does not count, until the revert is reverted", async () => {
    const repo = createProject();
    const commit = repo.commit("Fix #1", { "a.txt": "" });
    repo.git("revert", "--no-edit", "HEAD");
    expect(await blocking(repo, "")).toEqual([]);

    repo.git("revert", "--no-edit", "HEAD");
    expect((await judge(repo, { body: "" })).signals.at(-1)).toMatchObject({ kind: "fix-landed", commit });
  });

  test("a fix on another branch does not count", async () => {
    const repo = createProject();
    repo.git("switch", "--quiet", "--create", "topic");
    repo.commit("Fix #1", { "a.txt": "" });
    repo.git("switch", "--quiet", "main");

    expect(await blocking(repo, "")).toEqual([]);
  });
});

test.each([
  ["shell syntax", "$(id) `$(id)` `-e /etc/passwd` ../../etc/passwd `--output=x` :(glob)** \0"],
  ["a long word", "a".repeat(65_536)],
  ["many backticks", "`".repeat(65_536)],
  ["many slashes", "a/".repeat(32_768)],
  ["many comment marks", "<!--".repeat(16_384)],
  ["thousands of names", Array.from({ length: 5000 }, (_, index) => `\`name_${index}\``).join(" ")],
])("%s is ordinary text", async (_, text) => {
  const repo = createProject();
  rename(repo);

  expect(await blocking(repo, `\`parseConfig\`\n\n${text}`)).toEqual(["symbol-missing parseConfig → loadConfig"]);
});
