import { mkdir } from "node:fs/promises";
import { dirname, extname, resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import type { Formats, formats } from "../report/formats.ts";
import { createPainter } from "../report/paint.ts";
import { messageOf, SignalboxError } from "../system/errors.ts";
import { replaceFile } from "../system/files.ts";
import type { Outcome } from "../system/outcome.ts";
import { redactedJson } from "../text/redact.ts";
import {
  addFormatOptions,
  type Format,
  isPlain,
  type OutputFlags,
  PLAIN_FORMATS,
  printResult,
  printWarning,
  requirePlain,
  type Views,
  workingFolder,
} from "./output.ts";

type Job = keyof typeof formats;
type ResultOf<Name extends Job> = Parameters<NonNullable<(typeof formats)[Name]["html"]>>[0];

export const EXTENSIONS = { json: ".json", markdown: ".md", html: ".html", sarif: ".sarif" } as const;

/** The format options of a command whose result is also a page and, by default, has located findings. */
export function addReportOptions(command: Command, more: Format[] = ["html", "sarif", "github"]): Command {
  const offered = [...PLAIN_FORMATS, ...more];
  const extensions = Object.entries(EXTENSIONS).flatMap(([format, extension]) =>
    offered.includes(format as Format) ? extension : [],
  );
  const addFile = (file: string, earlier: string[] = []) => {
    if (!offered.includes(formatOf(file)) || formatOf(file) === "text") {
      throw new InvalidArgumentError(`End its name with one of ${extensions.join(", ")}.`);
    }
    // In full, since a run may be resumed from another folder.
    return [...earlier, resolve(workingFolder(command), file)];
  };
  return (
    addFormatOptions(command, offered)
      .option("--report-file <file>", `also write the result here, as ${extensions.join(", ")} (repeatable)`, addFile)
      // A command takes its flags wherever they stand, so those meant for a subcommand are refused before it acts.
      .hook("preSubcommand", () => requirePlain(command.opts<OutputFlags>()))
  );
}

function formatOf(file: string): Format {
  const [format = "text"] = Object.entries(EXTENSIONS).find(([, end]) => end === extname(file).toLowerCase()) ?? [];
  return format as Format;
}

/** As `printResult`, in any of the job's formats. Then it writes the report files. */
export async function printReport<Name extends Job, Result extends ResultOf<Name> & Outcome>(
  job: Name,
  result: Result,
  views: Views<NoInfer<Result>>,
  { format, reportFile = [] }: OutputFlags,
): Promise<void> {
  if (isPlain(format)) {
    printResult(result, views, { format });
  } else {
    for (const warning of result.warnings) printWarning(warning);
    process.stdout.write(await render(job, result, views, format));
  }
  for (const file of reportFile) await save(file, await render(job, result, views, formatOf(file)));
}

/** The result in one format, with its secrets redacted. */
export async function render<Result>(job: Job, result: Result, views: Views<Result>, format: Format): Promise<string> {
  const json = redactedJson(result, 2);
  if (format === "json") return `${json}\n`;
  const redacted: Result = JSON.parse(json);
  if (isPlain(format)) return `${views[format](redacted, createPainter(false))}\n`;
  const view = ((await import("../report/formats.ts")).formats[job] as Formats<Result>)[format];
  if (!view) throw new SignalboxError(`${job} has no --format ${format}. Choose another.`);
  return `${view(redacted)}\n`;
}

async function save(file: string, content: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await replaceFile(file, content);
  } catch (error) {
    throw new SignalboxError(`Cannot write ${file} (${messageOf(error)}). Name another --report-file.`, {
      cause: error,
    });
  }
}
