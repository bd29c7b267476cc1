import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createProgram } from "../../src/cli/program.ts";
import { table } from "../../src/commands/table.ts";
import { SignalboxError } from "../../src/system/errors.ts";
import { splitWords } from "../../src/text/words.ts";
import { signalbox } from "../support/cli.ts";

const walk = (command) => [command, ...command.commands.flatMap(walk)];
const pathOf = (command) => (command.parent ? [...pathOf(command.parent), command.name()] : []);
const open = (act?) => createProgram([...Object.keys(table), "hook", "mcp"], "0", act);
const commands = walk(await open());
const paths = commands.map((command) => ({ name: pathOf(command).join(" "), path: pathOf(command), command }));

/** Reads and checks a command line as the program does, and runs nothing. Gives what it printed and which command would act. */
async function parse(args) {
  const seen = { output: "", acting: null, error: null };
  const program = await open(({ command }) => (seen.acting = command.name.split(" --")[0]));
  const write = (text) => (seen.output += text);
  for (const command of walk(program)) {
    command.configureOutput({ writeOut: write, writeErr: write, outputError: (text) => (seen.error = text) });
  }
  await program.parseAsync(args, { from: "user" }).catch((error) => {
    if (error instanceof SignalboxError) seen.error = error.message;
    else if (!error.code?.startsWith("commander.")) throw error;
  });
  return seen;
}

const parseAll = (lines) => Promise.all(lines.map(async (line) => ({ line, ...(await parse(argumentsIn(line))) })));

/** The arguments of the last call of signalbox on a line. A note stands apart by three spaces, or follows a #. */
function argumentsIn(line) {
  const call = line.slice(line.lastIndexOf("signalbox ") + "signalbox ".length).split(/ {3}| # | [|<>] /)[0];
  return splitWords(call).map((word) => (word === "N" ? "1" : word));
}

describe.each(paths)("signalbox $name", ({ name, path, command }) => {
  test("has a description, and examples that parse", async () => {
    expect(command.description()).not.toBe("");
    expect(command.options.filter((option) => !option.description).map(({ flags }) => flags)).toEqual([]);
    const [, examples = ""] = (await parse([...path, "--help"])).output.split(/^Examples?:$/m);
    const calls = await parseAll(examples.split("\n").filter((line) => line.includes("signalbox ")));
    expect(calls.filter(({ error }) => error)).toEqual([]);
    expect(calls.some(({ acting }) => `${acting} `.startsWith(name))).toBe(true);
  });

  const swapped = (word) => word.slice(0, -2) + word.at(-1) + word.at(-2);
  const typo = (word) => (swapped(word) === word ? `${word}x` : swapped(word));

  test.runIf(path.length > 0)("is suggested for a typo", async () => {
    const { error, acting } = await parse([...path.slice(0, -1), typo(path.at(-1))]);
    expect([acting, error]).toEqual([null, expect.stringMatching(`Did you mean.* ${path.at(-1)}[,?]`)]);
  });
});

test("a typo exits 1 with one line", async () => {
  expect(await signalbox(".", ["check", "--sinse", "main"])).toMatchObject({
    code: 1,
    stdout: "",
    stderr: "Error: unknown option '--sinse' (Did you mean --since?)\n",
  });
});

test.each(readdirSync("skills"))("%s names only commands and flags that exist", async (skill) => {
  const spans = [...readFileSync(`skills/${skill}/SKILL.md`, "utf8").matchAll(/`([^`\n]+)`/g)].map(([, span]) => span);
  const calls = await parseAll(spans.filter((span) => span.startsWith("signalbox ")));
  expect(calls.filter(({ error }) => error)).toEqual([]);

  const used = new Set(calls.map(({ acting }) => acting));
  const known = paths
    .filter(({ name }) => used.has(name))
    .map(({ command }) => command)
    .flatMap(({ options }) => options.map(({ long }) => long));
  const flags = spans.filter((span) => span.startsWith("--")).flatMap((span) => span.match(/--[a-z-]+/g));
  expect(flags.filter((flag) => !known.includes(flag))).toEqual([]);
});
