import { resolve } from "node:path";
import { Option, type Command as Parser } from "commander";
import type { z } from "zod";
import { type Command, checked, type Invocation } from "../commands/command.ts";
import type { RunEnd } from "../runs/workflow.ts";
import { groupBy } from "../system/collections.ts";
import { SignalboxError } from "../system/errors.ts";
import { checkOptions, either, failOn, flag, flags, nameOf, type OptionShape } from "../system/options.ts";
import type { Outcome } from "../system/outcome.ts";
import { extensionsOf, formatsOf, inform, print, requireFormats } from "../terminal/print.ts";

/** A command line that has been read and checked. */
export interface Call {
  command: Command;
  options: Invocation;
}

/** An option that was typed. */
interface Given {
  key: string;
  field: z.ZodType;
  value: unknown;
}

const wordsOf = ({ name }: Command) => name.split(" --")[0] ?? "";
const modeOf = ({ name }: Command) => name.match(/--\S+/)?.[0];

export function examplesText(examples: string[]): string {
  const lines = examples.map((line) => `  ${line.includes("signalbox ") ? line : `signalbox ${line}`}`);
  return [`\nExample${lines.length > 1 ? "s" : ""}:`, ...lines].join("\n");
}

/** Teaches the parser of a top-level command its flags and subcommands. */
export function addCommands(top: Parser, commands: Command[], act: (call: Call) => unknown): void {
  const byWords = groupBy(commands, wordsOf);
  const own = byWords.get(top.name());
  // Commander gives a flag that a subcommand shares with its parent to the parent, wherever it stands.
  const readParent = addOptions(top, own ?? []);
  for (const [words, rows] of byWords) {
    const { summary = "", isDefault = false } = rows[0] ?? {};
    const parser = rows === own ? top : top.command(words.replace(/^\S+ /, ""), { isDefault }).description(summary);
    const read = rows === own ? () => [] : addOptions(parser, rows);
    parser.addHelpText("after", examplesText(rows.flatMap(({ examples = [] }) => examples)));
    parser.action(async () => {
      const cwd = parser.optsWithGlobals<{ C?: string }>().C ?? process.cwd();
      await act(await callOf(rows, [...readParent(), ...read()], cwd));
    });
  }
  if (!own) top.addHelpText("after", examplesText(commands.flatMap(({ examples = [] }) => examples.slice(0, 1))));
}

function outputOptions(command: Command): OptionShape {
  if (!command.report && !command.formats) return {};
  const extensions = extensionsOf(command).join(", ");
  return {
    format: flag.text("--format <format>", `how to print: ${either(formatsOf(command))} (default: text)`),
    json: flag.on("--json", "short for --format json"),
    ...(command.brief && { brief: flag.on("--brief", "with --json, only what is needed to act on it") }),
    ...(extensions && {
      reportFile: flag.list("--report-file <file>", `also write the result here, as ${extensions} (repeatable)`),
    }),
    ...(command.needsAttention && !command.options.failOn && { failOn }),
  };
}

/** Returns a function that tells, after parsing, which of the options were typed. */
function addOptions(parser: Parser, rows: Command[]): () => Given[] {
  const shape: OptionShape = Object.assign(
    {},
    ...rows.map(({ options }) => options),
    rows[0] && outputOptions(rows[0]),
  );
  const readers = Object.entries(shape).map(([key, field]) => {
    const { usage = key, fromText, group, hidden = false } = flags.get(field) ?? {};
    if (!usage.startsWith("-")) {
      const index = parser.argument(usage, field.description).registeredArguments.length - 1;
      return () => ({ key, field, value: parser.processedArgs[index] });
    }
    const option = new Option(usage, field.description).hideHelp(hidden).makeOptionMandatory(!field.isOptional());
    if (fromText) option.argParser(fromText);
    if (group) option.helpGroup(group);
    parser.addOption(option);
    const name = option.attributeName();
    return () => ({ key, field, value: parser.getOptionValueSource(name) === "cli" ? parser.opts()[name] : undefined });
  });
  return () => readers.map((read) => read()).filter(({ value }) => value !== undefined);
}

async function callOf(rows: Command[], given: Given[], cwd: string): Promise<Call> {
  const typed = new Map(given.map(({ key, field }) => [key, nameOf(key, field)]));
  const modes = rows.filter((row) => [...typed.values()].includes(modeOf(row) ?? ""));
  const command = modes[0] ?? (rows[0] as Command);
  const { json, ...values } = Object.fromEntries(given.map(({ key, value }) => [key, value]));
  checkOptions({ options: Object.fromEntries(given.map(({ key, field }) => [key, field])) }, values);
  for (const [key, name] of typed) {
    const takers = rows.filter(({ only }) => only?.includes(key));
    if (takers.length === 0 || modes.length > 0) continue;
    const needed = either(takers.flatMap((row) => modeOf(row) ?? []));
    throw new SignalboxError(`${name} needs ${needed}. Add that, or leave ${name} out.`);
  }
  const presentation = {
    ...(json === true && { format: "json" as const }),
    ...values,
    ...(Array.isArray(values.reportFile) && { reportFile: values.reportFile.map((file) => resolve(cwd, file)) }),
  };
  const options = await checked<Invocation>(command, { format: "text", ...presentation, cwd, presentation });
  requireFormats(command, options);
  return { command, options };
}

/** Runs the command, prints its result, and gives the exit code. */
export async function perform({ command, options }: Call): Promise<number> {
  if (command.attend) return command.attend(options);
  const run = async (controls = {}) => command.run?.({ ...options, ...controls, announce: inform });
  if (!command.workflow) return print(command, (await run()) as Outcome, options);
  const { follow } = await import("../terminal/follow.ts");
  return follow(command, options, (controls) => run(controls) as Promise<RunEnd<Outcome>>);
}
