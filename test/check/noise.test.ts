import { expect, test } from "vitest";
import { check } from "../../src/index.ts";
import { createRepo } from "../support/repo.ts";
import { fn, renamedAfter, stale } from "./support.ts";

test("what never resolved is no finding", async () => {
  const repo = createRepo({
    "src/app.ts": 'import { useState } from "react";\nuseState(0);\n',
    "README.md": [
      "Name branches feature/fix, as `owner/repo` does. See `${ROOT}/src/x.ts` and `path/to/file.ts`.",
      "It uses `useState`, and `git log --first-parent`. One day there may be `exportAll()`.",
      "```\nsrc/\n├── missing.ts\n└── app.ts\n```",
    ].join("\n\n"),
  });
  repo.commit("Drop React", { "src/app.ts": "export {};\n" });

  expect(await stale(repo)).toEqual([]);
});

test.each([
  "## Changelog\n\n- Add `parseConfig`",
  "```ts\nfunction parseConfig() {}\nparseConfig();\n```",
  '```ts\nimport { parseConfig } from "another-library";\nparseConfig();\n```',
  '```ts\nexport function parseConfig() {}\n```\n\n```ts\nimport { parseConfig } from "app";\n```',
  "[`parseConfig`](https://example.com/other)",
  "<!-- `parseConfig` -->",
])("%j does not claim that the name exists here", async (text) => {
  expect(await stale(renamedAfter({ "package.json": '{\n"name": "app"\n}', "README.md": `${text}\n` }))).toEqual([]);
});

test("a file that the reader is told to create, or that git now ignores, is no finding", async () => {
  const repo = createRepo({
    "conf/local.json": "{}\n",
    "out/report.json": "[]\n",
    "README.md": "Create `conf/local.json` with your keys.\n\nOpen `out/report.json`.\n",
  });
  repo.write({ "conf/local.json": null, "out/report.json": null }).commit("Untrack", { ".gitignore": "out/\n" });

  expect(await stale(repo)).toEqual([]);
});

test("the reader's own file, and an example of a form of name, are no findings", async () => {
  const repo = createRepo({
    "src/entry.tsx": fn("a"),
    "src/Label.tsx": fn("b", 2),
    "README.md":
      "Add it to your `src/entry.jsx` or `src/entry.tsx`.\n\nUse capitals (e.g., `Field.tsx`, `Label.tsx`).\n",
  });
  repo.commit("Remove", { src: null });

  expect(await stale(repo)).toEqual([]);
});

test("what an option sets a constant to is no claim about its default", async () => {
  const repo = createRepo({
    "src/a.ts": "export const MAX_RETRIES = 3;\n",
    "README.md": "Passing `--patient` will set the `MAX_RETRIES` to\n`3`.\n",
  });
  repo.edit("src/a.ts", "3", "0").commit("Do not retry by default");

  expect(await stale(repo)).toEqual([]);
});

test("a page that says where a tool went may go on naming its flags", async () => {
  const text = "Pass `--blocked-by` to the script cli.ts.\n";
  const repo = createRepo({
    "tools/issue-triage/cli.ts": 'program.option("--blocked-by");\n',
    "a.md": text,
    "b.md": text,
  });
  repo.commit("Split off the tool", {
    tools: null,
    "a.md": `issue-triage has moved to its own repository.\n\n${text}`,
  });

  expect(await stale(repo)).toEqual(["b.md:1 flag --blocked-by"]);
});

test("a dependency's function is not the project's namesake", async () => {
  const manifest = JSON.stringify({ name: "app", dependencies: { lodash: "^4.17.0" } }, null, 2);
  const repo = renamedAfter({ "package.json": manifest, "README.md": "`lodash.parseConfig`\n\n`app.parseConfig`\n" });

  expect(await stale(repo)).toEqual(["README.md:3 symbol app.parseConfig → app.loadConfig"]);
});

test("a product's own benchmarks package is source", async () => {
  const repo = createRepo({ "src/app/extra/run.ts": fn("runSuite"), "README.md": "`runSuite`\n" });
  repo.move("src/app/extra/run.ts", "src/app/benchmarks/run.ts").commit("Move");

  expect(await stale(repo)).toEqual([]);
});

test("a bare file name counts only when it was unique", async () => {
  const repo = createRepo({
    "a/worker.ts": fn("a"),
    "b/worker.ts": fn("b", 2),
    "src/scheduler.ts": fn("c", 3),
    "README.md": "`worker.ts` and `scheduler.ts`\n",
  });
  repo.commit("Remove", { "a/worker.ts": null, "src/scheduler.ts": null });

  expect(await stale(repo)).toEqual(["README.md:1 path scheduler.ts"]);
});

test("a name defined only in a test never resolved", async () => {
  const repo = createRepo({ "test/a.test.ts": fn("makeFixture"), "README.md": "`makeFixture`\n" });
  repo.commit("Remove", { "test/a.test.ts": "export {};\n" });

  expect(await stale(repo)).toEqual([]);
});

test("a variable of the environment stands while any package reads it", async () => {
  const repo = createRepo({
    "packages/bot/main.ts": "const APP_KEY = process.env.APP_KEY;\n",
    "packages/bot/README.md": "Set `APP_KEY`.\n",
    "packages/core/keys.ts": "export const key = () => process.env.APP_KEY;\n",
  });
  repo.commit("Let core read it", { "packages/bot/main.ts": "export {};\n" });

  expect(await stale(repo)).toEqual([]);
});

test("a Rust command named test_ is source", async () => {
  const repo = createRepo({
    "src/test_tool.rs": "struct Args {\n    #[clap(long)]\n    pub all_config: bool,\n}\n",
    "completions.ts": 'export const options = [{ name: "--all-config" }];\n',
    "README.md": "Pass `--all-config`.\n",
  });
  repo.commit("Drop the completions", { "completions.ts": null });

  expect(await stale(repo)).toEqual([]);
});

test("records of the past are skipped unless they are named", async () => {
  const records = [
    "CHANGELOG.md",
    "docs/adr/0001-config.md",
    "docs/plans/2026-01-05-config.md",
    "docs/release-notes/v1.md",
  ];
  const repo = renamedAfter(Object.fromEntries(records.map((path) => [path, "`parseConfig`\n"])));

  const { docs, skipped, complete } = await check({ cwd: repo.root });

  expect([docs, complete]).toEqual([[], true]);
  expect(skipped.map(({ what }) => what).sort()).toEqual(records);
  expect(await stale(repo, { paths: ["CHANGELOG.md", "docs/adr"] })).toHaveLength(2);
});

test("ignore globs come from the config and from flags", async () => {
  const text = "`parseConfig`\n";
  const repo = renamedAfter({
    "signalbox.yaml": "check:\n  ignore: [drafts/]\n",
    "drafts/a.md": text,
    "docs/b.tmp.md": text,
    "docs/c.md": text,
  });

  expect(await stale(repo, { ignore: ["*.tmp.md"] })).toEqual(["docs/c.md:1 symbol parseConfig → loadConfig"]);
});

test("inline comments hide a line, a block, a range or a page", async () => {
  const name = "`parseConfig`";
  const lines = [
    ...[`${name} <!-- signalbox-ignore -->`, ""],
    ...["<!-- signalbox-ignore-next-line -->", `a ${name}`, `shown ${name}`, ""],
    ...["<!-- signalbox-ignore -->", "```ts", "parseConfig();", "```", ""],
    ...["<!-- signalbox-ignore-start -->", "", `b ${name}`, "", "<!-- signalbox-ignore-end -->", ""],
    `An example of the comment, \`<!-- signalbox-ignore -->\`, hides no ${name}`,
  ];
  const repo = renamedAfter({ "a.md": lines.join("\n"), "b.mdx": `{/* signalbox-ignore-file */}\n\n${name}\n` });

  expect((await stale(repo)).map((line) => line.split(" ")[0])).toEqual(["a.md:5", "a.md:18"]);
});
