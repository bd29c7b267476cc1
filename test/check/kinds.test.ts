import { describe, expect, test } from "vitest";
import { check } from "../../src/index.ts";
import { signalbox } from "../support/cli.ts";
import { createRepo } from "../support/repo.ts";
import { fn, renamedAfter, stale } from "./support.ts";

test("a finding names the place, the successor and the commit", async () => {
  const repo = renamedAfter({ "README.md": "# App\n\nCall `parseConfig` first.\n" });

  const { code, stdout, stderr } = await signalbox(repo.root, ["check"]);

  expect([code, stderr]).toEqual([2, ""]);
  expect(stdout.split("\n")[0]).toBe(
    `README.md:3  parseConfig was renamed to loadConfig in ${repo.renamedIn.slice(0, 7)} (2026-03-02, "Split config loading")`,
  );
  expect((await signalbox(repo.root, ["check", "--json"])).json()).toMatchObject({
    complete: true,
    not_checked: [],
    specs: null,
    docs: [
      {
        file: "README.md",
        line: 3,
        kind: "symbol",
        reference: "parseConfig",
        commit: repo.renamedIn,
        renamed_to: "loadConfig",
      },
    ],
  });
  expect((await signalbox(repo.root, ["check", "--fail-on", "never"])).code).toBe(0);
});

describe("paths and links", () => {
  test("a path is found whole, relative to its doc, or as a unique suffix", async () => {
    const repo = createRepo({
      "src/core/runner.ts": fn("run"),
      "docs/setup.sh": "echo one\necho two\n",
      "docs/guide.md": "See `src/core/runner.ts`.\n\nOr `core/runner.ts`.\n\nRun `./setup.sh`.\n",
    });
    repo.move("src/core/runner.ts", "src/engine/runner.ts").commit("Move", { "docs/setup.sh": null });

    expect(await stale(repo)).toEqual([
      "docs/guide.md:1 path src/core/runner.ts → src/engine/runner.ts",
      "docs/guide.md:3 path core/runner.ts → src/engine/runner.ts",
      "docs/guide.md:5 path ./setup.sh",
    ]);
  });

  test("a file that came and went on a merged branch is found", async () => {
    const repo = createRepo({ "README.md": "# App\n" });
    repo.git("switch", "--quiet", "--create", "topic");
    repo.commit("Add", { "src/draft.ts": fn("one"), "README.md": "# App\n\nSee `src/draft.ts`.\n" });
    repo.move("src/draft.ts", "src/final.ts").commit("Rename");
    repo.git("switch", "--quiet", "main");
    repo.merge("topic");

    expect(await stale(repo)).toEqual(["README.md:3 path src/draft.ts → src/final.ts"]);
  });

  test("a rename is followed through a chain, with edits", async () => {
    const repo = createRepo({ "src/a.ts": fn("one") + fn("two", 2) + fn("three", 3), "README.md": "`src/a.ts`\n" });
    repo.move("src/a.ts", "src/b.ts").edit("src/b.ts", "three", "third").commit("First move");
    repo.move("src/b.ts", "lib/c.ts").edit("lib/c.ts", "two", "second").commit("Second move");

    expect(await stale(repo)).toEqual(["README.md:1 path src/a.ts → lib/c.ts"]);
  });

  test("a link breaks with its file or its heading", async () => {
    const repo = createRepo({
      "README.md": "[a](docs/old.md)\n\n[b](docs/api.md#set-up)\n\n[c](docs/api.md#usage)\n\n[d](docs/never.md)\n",
      "docs/old.md": "# Old\n\nSome words that stay the same.\n",
      "docs/api.md": "# API\n\n## Set up\n\nInstall it.\n\n## Usage\n\nCall it.\n",
    });
    repo.move("docs/old.md", "docs/new.md").edit("docs/api.md", "Set up", "Installation").commit("Reorganise");

    expect(await stale(repo)).toEqual([
      "README.md:1 link docs/old.md → docs/new.md",
      "README.md:3 link docs/api.md#set-up → docs/api.md#installation",
    ]);
  });
});

describe("symbols", () => {
  test.each([
    ["a.ts", "export function NAME(a: number) { return a * 2 + 1; }"],
    ["a.tsx", "export const NAME = (a: number) => <b>{a * 2 + 1}</b>;"],
    ["a.js", "function NAME(a) { return a * 2 + 1; }"],
    ["a.py", "def NAME(a):\n    return a * 2 + 1"],
    ["a.go", "package a\n\nfunc NAME(a int) int { return a*2 + 1 }"],
    ["a.rs", "pub fn NAME(a: i32) -> i32 { a * 2 + 1 }"],
    ["A.java", "class A { int NAME(int a) { return a * 2 + 1; } }"],
    ["a.c", "int NAME(int a) { return a * 2 + 1; }"],
    ["a.cpp", "namespace n { int NAME(int a) { return a * 2 + 1; } }"],
    ["A.cs", "class A { public int NAME(int a) { return a * 2 + 1; } }"],
    ["a.rb", "def NAME(a)\n  a * 2 + 1\nend"],
    ["a.php", "<?php\nfunction NAME($a) { return $a * 2 + 1; }"],
    ["a.sh", 'NAME() {\n  echo "$1" | tr a b | sort -u\n}'],
  ])("a rename in %s", async (file, code) => {
    const repo = createRepo({
      [`src/${file}`]: `${code.replace("NAME", "old_name")}\n`,
      "README.md": "`old_name()`\n",
    });
    repo.edit(`src/${file}`, "old_name", "new_name").commit("Rename");

    expect(await stale(repo)).toEqual(["README.md:1 symbol old_name → new_name"]);
  });

  test("a language with no grammar is read by whole words, and gives no hint", async () => {
    const repo = createRepo({ "src/a.kt": "fun oldName(a: Int) = a * 2\n", "README.md": "`oldName()`\n" });
    repo.edit("src/a.kt", "oldName", "oldNames").commit("Rename");

    expect(await stale(repo)).toEqual(["README.md:1 symbol oldName"]);
  });

  test("a name that survives only in comments, docs and tests is gone", async () => {
    const repo = createRepo({ "src/a.ts": fn("parseConfig"), "README.md": "`parseConfig`\n" });
    repo.commit("Remove", { "src/a.ts": "// parseConfig\nexport {};\n", "test/a.test.ts": "parseConfig();\n" });

    expect(await stale(repo)).toEqual(["README.md:1 symbol parseConfig"]);
  });

  test("code that a block comment was put around is gone, though no line was removed", async () => {
    const repo = createRepo({ "src/a.ts": fn("parseConfig"), "README.md": "`parseConfig`\n" });
    repo.commit("Switch off", { "src/a.ts": `/*\n${fn("parseConfig")}*/\n` });

    expect(await stale(repo)).toEqual(["README.md:1 symbol parseConfig"]);
  });

  test("a name that only a merge removed is found, and so is one in a file that git does not diff", async () => {
    const repo = createRepo({
      "src/a.ts": fn("parseConfig"),
      "lib/b.ts": fn("sendMail", 2),
      ".gitattributes": "lib/** -diff\n",
      "README.md": "`parseConfig`\n",
    });
    repo.git("switch", "--quiet", "--create", "topic");
    repo.commit("Aside", { "aside.txt": "x\n" });
    repo.git("switch", "--quiet", "main");
    repo.git("merge", "--quiet", "--no-ff", "--no-commit", "topic");
    repo.commit("Merge", { "src/a.ts": null });
    expect(await stale(repo)).toEqual(["README.md:1 symbol parseConfig"]);

    repo.commit("Mention", { "README.md": "`sendMail`\n" });
    repo.commit("Remove", { "lib/b.ts": "export {};\n" });
    expect(await stale(repo)).toEqual(["README.md:1 symbol sendMail"]);
  });

  test("a method is resolved by its owner", async () => {
    const cache = (body) => `export class Cache {\n${body}}\nexport class Queue {\n  flushAll() { return 2; }\n}\n`;
    const repo = createRepo({
      "src/a.ts": cache("  flushAll() { return 1; }\n"),
      "README.md": "`Cache.flushAll` and `Queue.flushAll`\n",
    });
    repo.commit("Remove one", { "src/a.ts": cache("") });

    expect(await stale(repo)).toEqual(["README.md:1 symbol Cache.flushAll"]);
  });

  test("a name cited with a file is resolved by that file", async () => {
    const repo = createRepo({
      "src/a.ts": fn("parseConfig") + fn("other", 2),
      "README.md": "`parseConfig` in `src/a.ts`.\n\nJust `parseConfig`.\n",
    });
    repo.commit("Move", { "src/a.ts": fn("other", 2), "src/b.ts": fn("parseConfig") });

    const { docs } = await check({ cwd: repo.root });
    expect(docs).toMatchObject([{ line: 1, reference: "parseConfig", moved_to: "src/b.ts", fixable: false }]);
  });

  test("an unrelated function added in the same commit is no successor", async () => {
    const repo = createRepo({ "src/a.ts": fn("parseConfig"), "README.md": "`parseConfig`\n" });
    repo.commit("Replace", {
      "src/a.ts": "export function sendMail(to) {\n  return fetch(to, { method: 'POST' });\n}\n",
    });

    expect(await stale(repo)).toEqual(["README.md:1 symbol parseConfig"]);
  });

  test("a plain word of a language with no grammar is no definition", async () => {
    const repo = createRepo({ "scripts/retry.cmd": "@echo off\necho again\n", "README.md": "Use `echo()`.\n" });
    repo.commit("Remove", { "scripts/retry.cmd": null });

    expect(await stale(repo)).toEqual([]);
  });
});

test("flags, variables, scripts and values", async () => {
  const repo = createRepo({
    "src/cli.ts":
      'program.option("--dry-run", "write nothing");\nconst url = process.env.APP_URL;\nexport const MAX_RETRIES = 3;\n',
    "package.json": '{\n  "name": "app",\n  "scripts": {\n    "lint": "biome check src"\n  }\n}\n',
    Makefile: "docs:\n\tmkdocs build\nall:\n\ttrue\n",
    "README.md":
      "Pass `--dry-run`.\n\nSet `APP_URL`.\n\n```sh\nnpm run lint\nmake docs\n```\n\n`MAX_RETRIES` defaults to 3.\n",
  });
  repo.edit("src/cli.ts", "--dry-run", "--preview").edit("src/cli.ts", "APP_URL", "APP_ORIGIN");
  repo.edit("src/cli.ts", "= 3", "= 5").edit("package.json", '"lint"', '"check"');
  repo.commit("Change them all", { Makefile: "all:\n\ttrue\n" });

  expect(await stale(repo)).toEqual([
    "README.md:1 flag --dry-run → --preview",
    "README.md:3 env APP_URL → APP_ORIGIN",
    "README.md:6 script lint → check",
    "README.md:7 script docs",
    "README.md:10 value MAX_RETRIES",
  ]);
  expect((await check({ cwd: repo.root })).docs.at(-1).value).toBe("5");
});

test("in a monorepo, the nearest package answers first", async () => {
  const manifest = (name, scripts) => JSON.stringify({ name, scripts });
  const readme = "Run `npm run build`, which calls `buildAll`.\n";
  const repo = createRepo({
    "packages/a/package.json": manifest("a", { build: "tsc" }),
    "packages/a/index.ts": fn("buildAll"),
    "packages/a/README.md": readme,
    "packages/b/package.json": manifest("b", { build: "tsc" }),
    "packages/b/index.ts": fn("buildAll", 2),
    "packages/b/README.md": readme,
  });
  repo.commit("Trim a", { "packages/a/package.json": manifest("a", {}), "packages/a/index.ts": "export {};\n" });

  expect(await stale(repo)).toEqual(["packages/a/README.md:1 script build", "packages/a/README.md:1 symbol buildAll"]);
});

test("MDX, AGENTS.md and CLAUDE.md are docs", async () => {
  const text = "`parseConfig`\n";
  const repo = renamedAfter({ "AGENTS.md": text, "CLAUDE.md": text, "a.mdx": `<Note>\n\n    ${text}\n</Note>\n` });

  expect((await stale(repo)).map((line) => line.split(" ")[0])).toEqual(["AGENTS.md:1", "CLAUDE.md:1", "a.mdx:3"]);
});
