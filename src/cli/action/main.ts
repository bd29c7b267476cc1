import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { appendFile, mkdtemp, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { commandsOf } from "../../commands/table.ts";
import { notCheckedAnnotations, workflowCommand } from "../../report/formats/annotations.ts";
import { extensionOf, type Format } from "../../report/render.ts";
import { factsFolder } from "../../system/cache.ts";
import { SignalboxError } from "../../system/errors.ts";
import { EXIT, formatsOf } from "../../terminal/print.ts";
import { splitWords } from "../../text/words.ts";

// The steps of action.yml, built as dist/action.js. Its inputs come in the environment.

const CLI = fileURLToPath(new URL("./cli.js", import.meta.url));
/** GitHub drops a job summary of more than 1 MiB. */
const MOST_SUMMARY_BYTES = 1_000_000;
const { env } = process;

try {
  process.exitCode = process.argv.includes("--find-cache") ? await findCache() : await runAction();
} catch (error) {
  if (!(error instanceof SignalboxError)) throw error;
  annotateError(error.message);
  process.exitCode = EXIT.couldNotRun;
}

/** A review or a scan runs code that somebody else wrote, so nothing is kept from its job. */
async function findCache(): Promise<number> {
  const folder = /^\s*(?:re)?check(?:\s|$)/.test(env.INPUT_COMMAND ?? "") ? factsFolder() : "";
  if (env.GITHUB_OUTPUT) await appendFile(env.GITHUB_OUTPUT, `folder=${folder}\n`);
  return EXIT.clean;
}

async function runAction(): Promise<number> {
  const { name, rest, reports, annotates } = await readCommandLine(env.INPUT_COMMAND ?? "");
  const showsFindings = booleanInput("show-findings", env.INPUT_SHOW_FINDINGS);
  const folder = await mkdtemp(join(env.RUNNER_TEMP ?? tmpdir(), "signalbox-reports-"));
  const fileOf = (format: Format) => join(folder, `signalbox${extensionOf(format)}`);
  const flags = [...(annotates ? ["--format=github"] : []), ...reports.map((one) => `--report-file=${fileOf(one)}`)];

  const exitCode = await runSignalbox([...name, ...flags, ...rest], showsFindings);

  const written = reports.filter((format) => existsSync(fileOf(format)));
  const outputs = [`exit-code=${exitCode}`, ...written.map((format) => `${format}=${fileOf(format)}`)];
  if (written.length > 0) outputs.push(`reports=${folder}`);
  if (env.GITHUB_OUTPUT) await appendFile(env.GITHUB_OUTPUT, `${outputs.join("\n")}\n`);
  if (showsFindings && written.includes("markdown") && env.GITHUB_STEP_SUMMARY) {
    await appendFile(env.GITHUB_STEP_SUMMARY, fitSummary(await readFile(fileOf("markdown"))));
  }
  if (!showsFindings && written.includes("json")) {
    for (const line of notCheckedAnnotations(JSON.parse(await readFile(fileOf("json"), "utf8")))) console.log(line);
  }
  return exitCode;
}

async function runSignalbox(args: string[], showsOutput: boolean): Promise<number> {
  const child = spawn(process.execPath, [CLI, ...args], {
    env: { ...env, ...(env.INPUT_GITHUB_TOKEN && { GH_TOKEN: env.INPUT_GITHUB_TOKEN }), INPUT_GITHUB_TOKEN: undefined },
    stdio: ["ignore", showsOutput ? "inherit" : "ignore", "pipe"],
  });
  // A cancelled job signals this process alone, and the run has agents to end.
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => child.kill(signal));
  createInterface({ input: child.stderr }).on("line", (line) => {
    if (line.startsWith("Error: ")) annotateError(line.slice("Error: ".length));
    else console.error(line);
  });
  const [code] = await once(child, "close");
  return code ?? EXIT.couldNotRun;
}

function booleanInput(name: string, value = ""): boolean {
  if (/^(?:true|false)$/i.test(value)) return value.toLowerCase() === "true";
  throw new SignalboxError(`The ${name} input is "${value}". Set it to true or false.`);
}

function annotateError(message: string): void {
  console.log(workflowCommand("error", { title: "signalbox could not run" }, message));
}

function fitSummary(markdown: Buffer): Buffer | string {
  if (markdown.length <= MOST_SUMMARY_BYTES) return markdown;
  const start = markdown.subarray(0, markdown.lastIndexOf("\n", MOST_SUMMARY_BYTES) + 1);
  return `**This summary is cut short.** The action's report files hold all of it.\n\n${start}`;
}

interface CommandLine {
  /** The words that name the command, such as `scan plan`. */
  name: string[];
  rest: string[];
  /** The formats in which it can write report files. */
  reports: Format[];
  /** Whether it has annotations, and the line has chosen no format of its own. */
  annotates: boolean;
}

/** Reads the `command` input. No shell sees it. */
async function readCommandLine(line: string): Promise<CommandLine> {
  const words = splitWords(line);
  if (!words?.length) {
    throw new SignalboxError("The command input is empty or has an unclosed quote. Write it as `check --since main`.");
  }
  // The row with the longest name that the line has: `scan plan` or `review --plan`, before `scan` or `review`.
  const isOnLine = (word: string, index: number) =>
    word.startsWith("--") ? words.includes(word) : words[index] === word;
  const [command] = (await commandsOf(words[0] ?? ""))
    .filter((row) => row.name.split(" ").every(isOnLine))
    .sort((a, b) => b.name.length - a.name.length);
  const name = command?.name.split(" ").filter((word) => !word.startsWith("--")) ?? [];
  const rest = words.slice(name.length);
  const formats = command?.formats ? formatsOf(command) : [];
  return {
    name,
    rest,
    reports: formats.filter(extensionOf),
    annotates: formats.includes("github") && !rest.some((word) => /^--(?:json$|format(?:=|$))/.test(word)),
  };
}
