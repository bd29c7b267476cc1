import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createProgram } from "../../src/cli/program.ts";
import { splitWords } from "../../src/text/words.ts";
import { signalbox } from "../support/cli.ts";

const walk = (command) => [command, ...command.commands.flatMap(walk)];
const pathOf = (command) => (command.parent ? [...pathOf(command.parent), command.name()] : []);
const paths = walk(createProgram("0")).map((command) => ({ name: pathOf(command).join(" "), path: pathOf(command) }));

/** Parses a command line as the program does, and runs nothing. Gives what it printed and which command would act. */
function parse(args) {
  const seen = { output: "", acting: null, error: null };
  const program = createProgram("0");
  const write = (text) => (seen.output += text);
  for (const command of walk(program)) {
    command.configureOutput({ writeOut: write, writeErr: write, outputError: (text) => (seen.error = text) });
    if (command._actionHandler)
      command.action(() => {
        seen.acting = pathOf(command).join(" ");
      });
  }
  try {
    program.parse(args, { from: "user" });
  } catch (error) {
    if (!error.code?.startsWith("commander.")) throw error;
  }
  return seen;
}

/** The arguments of the last call of signalbox on a line. A note stands apart by three spaces, or follows a #. */
function argumentsIn(line) {
  const call = line.slice(line.lastIndexOf("signalbox ") + "signalbox ".length).split(/ {3}| # | [|<>] /)[0];
  return splitWords(call).map((word) => (word === "N" ? "1" : word));
}

describe.each(paths)("signalbox $name", ({ name, path }) => {
  const command = walk(createProgram("0")).find((one) => pathOf(one).join(" ") === name);

  test("has a description, and examples that parse", () => {
    expect(command.description()).not.toBe("");
    expect(command.options.filter((option) => !option.description).map(({ flags }) => flags)).toEqual([]);
    const [, examples = ""] = parse([...path, "--help"]).output.split(/^Examples?:$/m);
    const calls = examples.split("\n").filter((line) => line.includes("signalbox "));
    expect(calls.map((line) => [line, parse(argumentsIn(line)).error])).toEqual(calls.map((line) => [line, null]));
    expect(calls.some((line) => `${parse(argumentsIn(line)).acting} `.startsWith(name))).toBe(true);
  });

  const swapped = (word) => word.slice(0, -2) + word.at(-1) + word.at(-2);
  const typo = (word) => (swapped(word) === word ? `${word}x` : swapped(word));

  test.runIf(path.length > 0)("is suggested for a typo", () => {
    const { error, acting } = parse([...path.slice(0, -1), typo(path.at(-1))]);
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

test.each(readdirSync("skills"))("%s names only commands and flags that exist", (skill) => {
  const spans = [...readFileSync(`skills/${skill}/SKILL.md`, "utf8").matchAll(/`([^`\n]+)`/g)].map(([, span]) => span);
  const calls = spans.filter((span) => span.startsWith("signalbox "));
  expect(calls.map((call) => [call, parse(argumentsIn(call)).error])).toEqual(calls.map((call) => [call, null]));

  const used = new Set(calls.map((call) => parse(argumentsIn(call)).acting));
  const commands = walk(createProgram("0")).filter((command) => used.has(pathOf(command).join(" ")));
  const known = commands.flatMap(({ options }) => options.map(({ long }) => long));
  const flags = spans.filter((span) => span.startsWith("--")).flatMap((span) => span.match(/--[a-z-]+/g));
  expect(flags.filter((flag) => !known.includes(flag))).toEqual([]);
});
