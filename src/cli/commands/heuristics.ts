import { type Command, Option } from "commander";
import type { Confidence } from "../../project/context-index/heuristic-file.ts";
import type { HeuristicsOptions } from "../../recover/heuristics.ts";
import { messageOf, SignalboxError } from "../../system/errors.ts";
import { redact } from "../../text/redact.ts";
import { oneLine } from "../../text/terminal.ts";
import { addFormatOptions, type OutputFlags, printResult, workingFolder } from "../output.ts";

interface ListFlags extends OutputFlags {
  for?: string[];
  scope?: string;
}

interface WriteFlags {
  id: string;
  scope: string;
  title: string;
  pattern: string;
  antiPattern?: string;
  confidence: Confidence;
  tags?: string;
  signature?: string;
  evidenceSource?: string;
  evidencePath?: string;
  evidenceDate?: string;
}

export function addHeuristicsCommand(program: Command): void {
  const heuristics = program
    .command("heuristics")
    .description("read and write the lessons that recoveries leave")
    .addHelpText("after", "\nExample:\n  signalbox heuristics list --for src/cart");

  addFormatOptions(heuristics.command("list"))
    .description("list the lessons")
    .option("--for <paths...>", "only those that a prompt about these paths would get")
    .option("--scope <scope>", "only those of this module, or _global")
    .addHelpText("after", "\nExample:\n  signalbox heuristics list --for src/cart/totals.ts")
    .action((flags: ListFlags, command: Command) => print({ paths: flags.for }, flags, command));

  addFormatOptions(heuristics.command("show"))
    .description("show one lesson with its evidence")
    .argument("<id>")
    .option("--scope <scope>", "where the id is in several scopes")
    .addHelpText("after", "\nExample:\n  signalbox heuristics show tool-failure-55c2a961")
    .action((id: string, flags: ListFlags, command: Command) => print({ id }, flags, command));

  heuristics
    .command("write")
    .description("add a lesson, or add evidence to the one with this id")
    .requiredOption("--id <id>", "lower-case letters, digits, _ and -")
    .requiredOption("--scope <scope>", "a module's slug, or _global")
    .requiredOption("--title <text>", "at most 120 characters")
    .requiredOption("--pattern <text>", "what to do, in at most 500 characters")
    .option("--anti-pattern <text>", "what to avoid; leaving it out erases a stored one")
    .addOption(new Option("--confidence <level>", "of a new lesson").choices(["low", "medium", "high"]).default("low"))
    .option("--tags <tags>", "separated by commas")
    .option("--signature <signature>", "names the cause across scopes")
    .option("--evidence-source <source>", "such as recovery; the three evidence flags go together")
    .option("--evidence-path <path>", "the file that shows it")
    .option("--evidence-date <date>", "YYYY-MM-DD")
    .addHelpText(
      "after",
      '\nExample:\n  signalbox heuristics write --id cents --scope cart --title "Money" --pattern "Sum in cents"',
    )
    .action(write);
}

async function print(options: HeuristicsOptions, flags: ListFlags, command: Command): Promise<void> {
  const { listHeuristics } = await import("../../recover/heuristics.ts");
  const { heuristicsViews } = await import("../../report/heuristics.ts");
  const result = await listHeuristics({ ...options, scope: flags.scope, cwd: workingFolder(command) });
  printResult(result, heuristicsViews(options.id !== undefined), flags);
}

async function write(flags: WriteFlags, command: Command): Promise<void> {
  const { evidenceSource: source, evidencePath: path, evidenceDate: date, tags, ...entry } = flags;
  const empty = (["id", "scope", "title", "pattern"] as const).find((name) => !flags[name]);
  if (empty) throw new SignalboxError(`--${empty} is empty. Give it a value.`);
  const evidence = source && path && date ? [{ source, path, date }] : [];
  if (evidence.length === 0 && (source || path || date)) {
    throw new SignalboxError("--evidence-source, --evidence-path and --evidence-date go together. Give all three.");
  }
  const { writeHeuristic } = await import("../../recover/heuristics.ts");
  try {
    const stored = await writeHeuristic(
      { ...entry, evidence, tags: tags?.match(/[^\s,]+/g) ?? [] },
      workingFolder(command),
    );
    process.stdout.write(
      `Heuristic written: ${stored.id} (scope: ${stored.scope}, confidence: ${stored.confidence})\n`,
    );
  } catch (error) {
    // Skills call this as their last step, and a lesson that cannot be kept must not fail their work.
    process.stderr.write(`heuristics: extraction skipped — ${oneLine(redact(messageOf(error)))}\n`);
  }
}
