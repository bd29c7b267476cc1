import { expect, test } from "vitest";
import { connect } from "../doors/support.ts";
import { signalbox } from "../support/cli.ts";
import { frozen, openSample } from "./samples.ts";
import { argumentsByTool, exportedNames, fieldsBySchema, fieldsOf, flagsByCommand } from "./surface.ts";

const pinned = (name) => JSON.parse(frozen(`surface/${name}.json`));

/** What the lists of `wanted` have and those of `offered` lack. */
function missing(wanted, offered) {
  return Object.entries(wanted).flatMap(([owner, names]) =>
    offered[owner]
      ? names.filter((name) => !offered[owner].includes(name)).map((name) => `${owner}: ${name}`)
      : [owner],
  );
}

test("the library keeps its values and types", async () => {
  const values = Object.keys(await import("../../dist/index.js"));
  expect(missing(pinned("exports"), { values, types: exportedNames("src/index.ts") })).toEqual([]);
});

test("every command keeps its flags", async () => {
  const commands = pinned("commands");
  expect(missing(commands, await flagsByCommand(Object.keys(commands)))).toEqual([]);
});

test("every MCP tool keeps its arguments, and requires no new one", async () => {
  const { tools } = await connect(".");
  expect(missing(pinned("mcp-arguments"), argumentsByTool(tools))).toEqual([]);
  const required = pinned("mcp-required");
  const now = tools
    .filter(({ name }) => name in required)
    .map(({ name, inputSchema }) => [name, inputSchema.required ?? []]);
  expect(missing(Object.fromEntries(now), required)).toEqual([]);
});

test("every schema keeps its fields", () => {
  expect(missing(pinned("json-fields"), fieldsBySchema("schemas"))).toEqual([]);
});

test("a field has one path, however its schema is laid out", () => {
  const row = { properties: { file: {} } };
  const inline = { properties: { docs: { items: row } } };
  const docs = { anyOf: [{ items: { $ref: "#/$defs/row" } }, { type: "null" }] };
  const referring = { allOf: [{ properties: { docs } }], $defs: { row } };
  for (const schema of [inline, referring]) expect(fieldsOf(schema)).toEqual(["docs", "docs[].file"]);
});

test.each([
  ["review --loop", "round", ["lane", "grouper", "matcher", "refuter", "station", "fixer"]],
  ["scan", "issue", ["scanner", "refuter", "matcher"]],
  ["specs build --force", "specs", ["spec-planner", "spec-writer"]],
  ["specs update", "specs", ["spec-reviser", "spec-writer"]],
  ["check --judge", "specs", ["spec-judge"]],
])("%s keeps its roles", async (command, sample, roles) => {
  const { repo } = openSample(sample);
  if (sample === "specs") repo.edit("src/money.ts", "Math.trunc", "Math.ceil");
  // The refusal of an unknown role lists the known ones.
  const { code, stderr } = await signalbox(repo.root, [
    ...command.split(" "),
    "--agent",
    "host",
    "--model",
    "nobody=x",
  ]);
  expect([code, stderr.match(/[\w-]+/g)]).toEqual([1, expect.arrayContaining(roles)]);
});

test.each([
  ["diagnoser", []],
  ["drafter", ["--category", "NOVEL_PROBLEM"]],
  ["lesson-judge", ["--category", "NOVEL_PROBLEM", "--answer", "Follow the cart.", "--yes"]],
])("recover asks its %s", async (role, flags) => {
  const { cli } = openSample("recovery");
  const { pending } = await cli([
    "recover",
    "--task",
    "1",
    "--problem",
    "It did not work.",
    "--agent",
    "host",
    ...flags,
  ]);
  expect(pending).toMatchObject([{ role }]);
});
