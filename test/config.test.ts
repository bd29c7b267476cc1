import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { publishedSchemas } from "../scripts/published-schemas.ts";
import { loadConfig } from "../src/project/config.ts";

async function load(files) {
  const warnings = [];
  const read = async (path) => (path in files ? Buffer.from(files[path]) : null);
  return { config: await loadConfig(read, (message) => warnings.push(message)), warnings };
}

test("schemas/ is up to date (run `npm run schemas`)", async () => {
  for (const [name, text] of Object.entries(await publishedSchemas())) {
    expect(readFileSync(new URL(`../schemas/${name}`, import.meta.url), "utf8")).toBe(text);
  }
});

test("no file and an empty file are both an empty config", async () => {
  expect(await load({})).toEqual({ config: {}, warnings: [] });
  expect(await load({ "signalbox.yaml": "# nothing yet\n" })).toEqual({ config: {}, warnings: [] });
});

test("keel's project file supplies what signalbox.yaml leaves out", async () => {
  const { config } = await load({
    "signalbox.yaml": "base_branch: develop\n",
    ".keel/project.yaml": "base_branch: trunk\nknobs:\n  build_gate_cmd: make test\n",
  });
  expect(config).toMatchObject({ base_branch: "develop", commands: { test: "make test" } });
});

test("an unknown key is kept, with a warning", async () => {
  const { config, warnings } = await load({ "signalbox.yaml": "check:\n  ignroe: [a]\n" });
  expect(config.check).toEqual({ ignroe: ["a"] });
  expect(warnings).toEqual(["signalbox.yaml: unknown key check.ignroe is ignored."]);
});

test.each([
  ["check:\n  ignore: [a\nbase_branch: x\n", /^signalbox\.yaml:3: invalid YAML \(.+\)/],
  ["base_branch: main\ncheck:\n  ignore: 3\n", /^signalbox\.yaml:3: check\.ignore: expected a list of globs/],
  ["check:\n  ignore:\n    - *.md\n", /^signalbox\.yaml:3: invalid YAML \(a value that starts with \* needs quotes\)/],
  ["a: 1\n<<<<<<< HEAD\nb: 1\n=======\n", /^signalbox\.yaml:2: unresolved merge conflict/],
  ["- a\n", /^signalbox\.yaml:1: the file must hold keys and values/],
])("a mistake gets its file, line and cause: %j", async (text, message) => {
  await expect(load({ "signalbox.yaml": text })).rejects.toThrow(message);
});
