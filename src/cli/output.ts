import { type Command, Option } from "commander";
import { createPainter, type Painter } from "../report/paint.ts";
import { SignalboxError } from "../system/errors.ts";
import type { Outcome } from "../system/outcome.ts";
import { redact, redactedJson } from "../text/redact.ts";
import { oneLine } from "../text/terminal.ts";

export const EXIT = { clean: 0, couldNotRun: 1, needsAttention: 2, incomplete: 3, waitingForHost: 4 } as const;

/** Every result has these. */
export const PLAIN_FORMATS = ["text", "json", "markdown"] as const;

export type Format = (typeof PLAIN_FORMATS)[number] | "html" | "sarif" | "github";

export interface OutputFlags {
  format: Format;
  /** Absolute paths. */
  reportFile?: string[];
  failOn?: string;
}

/** How one kind of result reads. Each view escapes the outside text that it shows. */
export interface Views<Result> {
  text(result: Result, paint: Painter): string;
  markdown(result: Result): string;
}

export function addFormatOptions(command: Command, formats: readonly Format[] = PLAIN_FORMATS): Command {
  return command
    .addOption(new Option("--format <format>", "how to print").choices(formats).default("text"))
    .addOption(new Option("--json", "short for --format json").implies({ format: "json" }));
}

export function isPlain(format: Format): format is (typeof PLAIN_FORMATS)[number] {
  return PLAIN_FORMATS.some((plain) => plain === format);
}

export function requirePlain({ format, reportFile }: OutputFlags): void {
  if (isPlain(format) && !reportFile) return;
  const flag = isPlain(format) ? "--report-file" : `--format ${format}`;
  throw new SignalboxError(`This command's result has no ${flag}. Print it with --format text, json or markdown.`);
}

export function addFailOnOption(command: Command): Command {
  const description = "with never, findings exit 0 in place of 2";
  return command.addOption(new Option("--fail-on <when>", description).choices(["any", "never"]).default("any"));
}

/** Gathers the values of an option that can be given more than once. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** The folder that `-C` names, else the current one. */
export function workingFolder(command: Command): string {
  return command.optsWithGlobals<{ C?: string }>().C ?? process.cwd();
}

export function printWarning(message: string): void {
  process.stderr.write(`Warning: ${oneLine(redact(message))}\n`);
}

/** Prints the result on stdout and its warnings on stderr, with secrets redacted. */
export function printResult<Result extends Outcome>(
  result: Result,
  views: Views<NoInfer<Result>>,
  flags: OutputFlags,
): void {
  requirePlain(flags);
  for (const warning of result.warnings) printWarning(warning);
  if (flags.format === "json") {
    process.stdout.write(`${redactedJson(result, 2)}\n`);
    return;
  }
  // Redacted before the view escapes it, since an escaped secret no longer has its known shape.
  const redacted: Result = JSON.parse(redactedJson(result));
  const paint = createPainter(process.stdout.isTTY === true && process.stdout.hasColors());
  process.stdout.write(`${flags.format === "text" ? views.text(redacted, paint) : views.markdown(redacted)}\n`);
}

export function exitCodeFor(outcome: Outcome, needsAttention: boolean, flags: OutputFlags): number {
  if (!outcome.complete) return EXIT.incomplete;
  return needsAttention && flags.failOn !== "never" ? EXIT.needsAttention : EXIT.clean;
}
