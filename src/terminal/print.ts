import { mkdir } from "node:fs/promises";
import { dirname, extname } from "node:path";
import { extensionOf, type Format, PLAIN_FORMATS, render } from "../report/render.ts";
import type { Report } from "../report/report.ts";
import { messageOf, SignalboxError } from "../system/errors.ts";
import { replaceFile } from "../system/files.ts";
import { either, FAIL_LEVELS, type FailLevel } from "../system/options.ts";
import type { Outcome } from "../system/outcome.ts";
import { redact, redactedJson } from "../text/redact.ts";
import { oneLine } from "../text/terminal.ts";

export const EXIT = { clean: 0, couldNotRun: 1, needsAttention: 2, incomplete: 3, waitingForHost: 4 } as const;

export interface OutputFlags {
  format: Format;
  /** Absolute paths, since a run may be resumed from another folder. */
  reportFile?: string[];
  failOn?: string | undefined;
  brief?: boolean | undefined;
}

/** How a kind of result is printed, and what exit code it has. */
export interface View<Result, Options = object> {
  report(result: Result, options: Options): Report;
  /** Those beyond text, JSON and Markdown. With any, the command takes `--report-file`. */
  formats?: readonly Format[];
  /** A short form of the JSON, for an agent to read. With it, the command takes `--brief`. */
  brief?(result: Result): object;
  /** The severities of what it found, which `--fail-on` weighs. True counts at every level but `never`. */
  needsAttention?(result: Result): boolean | FailLevel[];
  /** Whether the result shows that the work could not be done, and if a message should follow it, that. */
  failure?(result: Result): boolean | string | null;
}

export function printWarning(message: string): void {
  process.stderr.write(`Warning: ${oneLine(redact(message))}\n`);
}

export function inform(message: string): void {
  process.stderr.write(`signalbox: ${oneLine(redact(message))}\n`);
}

/** Prints the result on stdout and its warnings on stderr, writes the report files, and gives the exit code. */
export async function print<Result extends Outcome>(
  view: Partial<View<NoInfer<Result>>>,
  result: Result,
  flags: OutputFlags,
): Promise<number> {
  requireFormats(view, flags);
  for (const warning of result.warnings) printWarning(warning);
  const isColoured = process.stdout.isTTY === true && process.stdout.hasColors();
  process.stdout.write(await rendered(view, result, flags, isColoured));
  for (const file of flags.reportFile ?? []) {
    await save(file, await rendered(view, result, { ...flags, brief: false, format: formatOf(view, file) ?? "text" }));
  }
  const failure = view.failure?.(result);
  if (typeof failure === "string") throw new SignalboxError(failure);
  if (failure) return EXIT.couldNotRun;
  if (!result.complete) return EXIT.incomplete;
  return fails(view.needsAttention?.(result) ?? false, flags) ? EXIT.needsAttention : EXIT.clean;
}

export function fails(found: boolean | FailLevel[], { failOn = "any" }: OutputFlags): boolean {
  if (failOn === "never") return false;
  if (typeof found === "boolean") return found;
  return found.some(
    (level) => failOn === "any" || FAIL_LEVELS.indexOf(level) <= FAIL_LEVELS.indexOf(failOn as FailLevel),
  );
}

/** The result in one format, with its secrets redacted. */
export async function rendered<Result>(
  { report, brief }: Partial<View<Result>>,
  result: Result,
  flags: OutputFlags,
  isColoured = false,
): Promise<string> {
  if (flags.format === "json" || !report) return `${redactedJson(flags.brief && brief ? brief(result) : result, 2)}\n`;
  // Redacted before a format escapes it, since an escaped secret no longer has its known shape.
  return `${await render(report(JSON.parse(redactedJson(result)), flags), flags.format, isColoured)}\n`;
}

function formatOf(view: Pick<View<never>, "formats">, file: string): Format | undefined {
  return formatsOf(view).find((format) => extensionOf(format) === extname(file).toLowerCase());
}

export const formatsOf = ({ formats = [] }: Pick<View<never>, "formats">) => [...PLAIN_FORMATS, ...formats];

export const extensionsOf = (view: Pick<View<never>, "formats">) =>
  view.formats ? formatsOf(view).flatMap((format) => extensionOf(format) ?? []) : [];

export function requireFormats(view: Pick<View<never>, "formats">, { format, reportFile = [] }: OutputFlags): void {
  const lacking = !formatsOf(view).includes(format)
    ? `--format ${format}`
    : reportFile[0] && !view.formats && "--report-file";
  if (lacking) {
    throw new SignalboxError(
      `This command's result has no ${lacking}. Print it with --format ${either(formatsOf(view))}.`,
    );
  }
  const odd = reportFile.find((file) => !formatOf(view, file));
  if (odd) {
    throw new SignalboxError(
      `--report-file ${odd} names no format. End its name with one of ${extensionsOf(view).join(", ")}.`,
    );
  }
}

async function save(file: string, content: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await replaceFile(file, content);
  } catch (cause) {
    throw new SignalboxError(`Cannot write ${file} (${messageOf(cause)}). Name another --report-file.`, { cause });
  }
}
