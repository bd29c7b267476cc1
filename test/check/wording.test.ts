import { expect, test } from "vitest";
import { check } from "../../src/index.ts";
import { createRepo } from "../support/repo.ts";
import { fn, stale } from "./support.ts";

/** Gives the references found in each passage after an edit of the code. With `earlier`, each replaces that text afterwards. */
async function foundIn(passages, code, edits, earlier?) {
  const pages = Object.fromEntries(passages.map((passage, index) => [`page${index}.md`, `${passage}\n`]));
  const before = Object.entries(pages).map(([path, text]) => [path, earlier ?? text]);
  const repo = createRepo({ ...code, ...Object.fromEntries(before) });
  const edit = (text) => edits.reduce((edited, [from, to]) => edited.replaceAll(from, to), text);
  repo.commit("Change", Object.fromEntries(Object.entries(code).map(([path, text]) => [path, edit(text)])));
  repo.commit("Edit the pages", pages);
  const { docs } = await check({ cwd: repo.root });
  const on = (index) => docs.filter(({ file }) => file === `page${index}.md`).map(({ reference }) => reference);
  return Object.fromEntries(passages.map((passage, index) => [passage, on(index).join(" ")]));
}

async function expectFound(expected, code, edits, earlier?) {
  expect(await foundIn(Object.keys(expected), code, edits, earlier)).toEqual(expected);
}

test("a name is found however the page writes it", () =>
  expectFound(
    {
      "Call parseConfig first.": "parseConfig",
      "### parseConfig(path)": "parseConfig",
      "**load_data** reads it.": "load_data",
      "It runs on macOS.": "",
      "```js\nconst client = new Client();\nclient.connect();\n```": "client.connect",
      "```js\nclient.connect();\n```": "",
      "`(*Server).Start` blocks.": "(*Server).Start",
      "`App\\Cart::addItem`": "Cart::addItem",
      "`$cart->addItem($item)`": "cart->addItem",
      "Run npm run lint before you push.": "lint",
    },
    {
      "package.json": '{ "scripts": { "lint": "biome" } }',
      "a.js": `${fn("parseConfig")}const macOS = 1;\nexport class Client { connect() {} }\n`,
      "b.py": "def load_data():\n    pass\n",
      "c.go": "package c\ntype Server struct{}\nfunc (s *Server) Start() {}\n",
      "d.php": "<?php\nclass Cart { function addItem($item) {} }\n",
    },
    ["parseConfig", "macOS", "connect", "load_data", "Start", "addItem", "lint"].map((name) => [name, "other"]),
  ));

test("an account of a name's removal is left out, and a sentence about what the program removes is not", () =>
  expectFound(
    {
      "`parseConfig` throws if the file no longer exists.": "parseConfig",
      "`parseConfig` returns null when the user was deleted.": "parseConfig",
      "`parseConfig` skips files that were moved.": "parseConfig",
      "`parseConfig` reads a previously saved file.": "parseConfig",
      "`parseConfig` was removed in 2.0.": "",
      "We no longer have `parseConfig`.": "",
      "~~`parseConfig`~~": "",
      "`parseConfig` → `loadConfig`": "",
      "There is no `parseConfig` any more.": "",
      "v2 removes `other` and `parseConfig`.": "",
      "This release dropped support for `parseConfig`.": "",
      "`parseConfig` is removed.": "",
      "`parseConfig` is now called `loadConfig`.": "",
      "In older versions, use `parseConfig`.": "",
      "In older versions of Node, use `parseConfig`.": "parseConfig",
      "This broke when `parseConfig` was removed.": "",
      "`parseConfig` was slow when it was removed.": "",
      "`parseConfig` was removed when the loader was replaced.": "",
      "If you call `parseConfig`, note that it was removed.": "",
    },
    { "a.js": fn("parseConfig") },
    [["parseConfig", "loadConfig"]],
    "Call `parseConfig`.\n",
  ));

test("a file that creates something is not one that the reader creates", async () => {
  const readme = "Create a release with `bin/release.sh`.\n\nCreate `bin/release.sh`.\n";
  const repo = createRepo({ "bin/release.sh": "echo\n", "README.md": readme });
  repo.commit("Drop it", { "bin/release.sh": null });

  expect((await check({ cwd: repo.root })).docs.map(({ line }) => line)).toEqual([1]);
});

test("a constant's value is read from its sentence, and other numbers are not", () =>
  expectFound(
    {
      "`MAX_RETRIES` is by default\n3 attempts.": "MAX_RETRIES",
      "`MAX_RETRIES` limits the attempts.\n3 workers share them.": "",
      "`MAX_RETRIES` and\n`POOL_SIZE`, which is 3.": "",
      "- `MAX_RETRIES`\n- 3 workers": "",
      "`MAX_RETRIES` is described in section 3.": "",
      "`MAX_RETRIES` needs Python 3.": "",
      "`API_VERSION` is version 3.": "API_VERSION",
      "`DEFAULT_HOST` defaults to localhost.": "DEFAULT_HOST",
      "`MAX_BYTES` is `3 * 1024`.": "MAX_BYTES",
      "`pageSize` defaults to 3.": "pageSize",
      "Set `pageSize` to 3 on small screens.": "",
      "```sh\nMAX_RETRIES=3 app\n```": "",
      "`WAIT_MS` is 3 seconds.": "WAIT_MS",
      "`MaxItems` is 3.": "MaxItems",
      '`HOST_NAME` is "localhost".': "HOST_NAME",
      "`DialTimeout` is 3s.": "DialTimeout",
      "`IdleTimeout` is 60s.": "",
    },
    {
      "a.js": [
        "const MAX_RETRIES = 3;\nconst WAIT_MS = 3000;\nconst API_VERSION = 3;\nconst MAX_BYTES = 3 * 1024;",
        'const DEFAULT_HOST = "localhost";\nconst defaults = { pageSize: 3, depth: 1 };\n',
      ].join("\n"),
      "b.cs": "class Cart {\n  public const int MaxItems = 3;\n}\n",
      "c.rb": 'HOST_NAME = "localhost".freeze\n',
      "d.go": "package d\nconst DialTimeout = 3 * time.Second\nconst IdleTimeout = 60 * time.Second\n",
    },
    [
      ["3", "5"],
      ["localhost", "::1"],
      ["60 * time.Second", "1 * time.Minute"],
    ],
  ));

test("flags and variables are found in each way that they are declared and shown", () =>
  expectFound(
    {
      "Pass `--log-file`.": "--log-file",
      "Pass `--block-size`.": "--block-size",
      "Pass `--daemon`.": "--daemon",
      "Use git push --force to publish.": "",
      "Pass `--kept`.": "",
      "Pass `--force`.\n\n```sh\napp --force\ngit push --force\n```": "--force --force",
      "```yaml\nenv:\n  APP_TOKEN: secret\n```": "APP_TOKEN",
      "```dockerfile\nENV APP_TOKEN=secret\n```": "APP_TOKEN",
      "It reads `$APP_TOKEN`.\n\n```sh\nexport APP_TOKEN=secret\n```": "APP_TOKEN APP_TOKEN",
    },
    {
      "a.js": 'parseArgs({ options: { "log-file": { type: "string" } } });\nlogin(process.env.APP_TOKEN);\n',
      "b.c": 'struct option all[] = {\n  {"block-size", required_argument, 0, 0},\n};\n',
      "c.rb": 'opts.on("--[no-]daemon")\nopts.on("--[no-]kept")\nopts.on("--force")\n',
    },
    ["log-file", "block-size", "daemon", "force", "APP_TOKEN"].map((name) => [name, "other"]),
  ));

test("naming a path that holds nothing to check says so", async () => {
  const repo = createRepo({ "notes.txt": "Title\n" });

  expect((await check({ cwd: repo.root, paths: ["notes.txt"] })).warnings).toEqual([
    "notes.txt holds no doc to check. Markdown, MDX, reStructuredText and AsciiDoc are read.",
  ]);
});

test("a flag declared over several lines is followed by its help text", async () => {
  const option = (flag, help) => `parser.add_argument(\n    "${flag}",\n    type=int,\n    help="${help}",\n)\n`;
  const repo = createRepo({
    "cli.py": option("--num-workers", "how many run at once") + option("--depth", "how far to go"),
    "README.md": "Pass `--num-workers`.\n\nPass `--depth`.\n",
  });
  repo.commit("Rework", { "cli.py": option("--jobs", "how many run at once") + option("--port", "where to listen") });

  expect(await stale(repo)).toEqual(["README.md:1 flag --num-workers → --jobs", "README.md:3 flag --depth"]);
});
