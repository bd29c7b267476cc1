import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createScratchFolder, type ScratchFolder } from "../../src/system/files.ts";
import { markdownTable } from "../../src/text/markdown.ts";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

// On Linux, a child's maxRSS starts at the size of the process that started it. VmHWM is the child's own.
const PEAK_REPORTER = `import { readFileSync, writeSync } from "node:fs";
const own = () => /VmHWM:\\s*(\\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1];
process.on("exit", () => writeSync(3, process.platform === "linux" ? own() : String(process.resourceUsage().maxRSS)));`;
const REPORT_PEAK = `data:text/javascript,${encodeURIComponent(PEAK_REPORTER)}`;

export interface Sample {
  seconds: number;
  /** Peak resident memory. Only a Node program reports it. */
  megabytes: number;
  stdout: string;
}

export interface Task {
  /** A first word of `node` stands for this Node. */
  command: string[];
  cwd?: string;
  /** The state folder for a run, made before its time is taken. By default an empty one, and so an empty cache. */
  home?: () => string;
  input?: string;
  /** The exit codes of a run that did its work. */
  exits?: number[];
}

let homes: ScratchFolder | undefined;

/** A new state folder, empty or a copy of another. It goes when the benchmark ends. */
export function newHome(copyOf?: string): string {
  homes ??= createScratchFolder();
  const home = mkdtempSync(join(homes.path, "home-"));
  if (copyOf) cpSync(copyOf, home, { recursive: true });
  return home;
}

/** For a task's `home`: each run gets its own copy of the cache that `first` leaves. */
export function cacheAfter(first: Task): () => string {
  const home = newHome();
  measureOnce({ ...first, home: () => home });
  return () => newHome(home);
}

export function measureOnce(task: Task): Sample {
  const { command, cwd, home = newHome, input = "", exits = [0, 2] } = task;
  const [program = "", ...args] = command;
  const env = { ...process.env, SIGNALBOX_HOME: home() };
  const [file, ...words] =
    program === "node" ? [process.execPath, "--import", REPORT_PEAK, ...args] : [program, ...args];
  const started = performance.now();
  const { status, output, error } = spawnSync(file as string, words, {
    cwd,
    env,
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  const seconds = (performance.now() - started) / 1000;
  if (!exits.includes(status ?? -1)) throw new Error(`${program} ended with ${status}: ${error ?? output[2]}`);
  return { seconds, megabytes: (Number(output[3]) * 1024) / 1e6, stdout: output[1] ?? "" };
}

/** The median time and the highest memory of each task. They take turns, so that a busy spell slows all alike. */
export function measure<Name extends string>(tasks: Record<Name, Task>, rounds = 5): Record<Name, Sample> {
  const names = Object.keys(tasks) as Name[];
  const samples = Array.from({ length: rounds }, () => names.map((name) => measureOnce(tasks[name])));
  const summaries = names.map((name, index) => {
    const own = samples.map((round) => round[index] as Sample).sort((a, b) => a.seconds - b.seconds);
    return [name, { ...own[rounds >> 1], megabytes: Math.max(...own.map(({ megabytes }) => megabytes)) }];
  });
  return Object.fromEntries(summaries);
}

export function printSamples(title: string, samples: Record<string, Sample>): void {
  const rows = Object.entries<Sample>(samples).map(([name, { seconds, megabytes }]) => [
    name,
    seconds.toFixed(seconds < 1 ? 3 : 2),
    megabytes ? megabytes.toFixed(0) : "",
  ]);
  console.log(`\n${markdownTable([title, "Seconds", "MB"], rows)}\n`);
}

/** Prints a figure beside its target. A miss makes the benchmark exit 1. */
export function printTarget(what: string, figure: number, { least = 0, most = Number.POSITIVE_INFINITY }): void {
  const isMet = figure >= least && figure <= most;
  const target = least ? `at least ${least}` : `at most ${most}`;
  console.log(`${what}: ${figure.toFixed(figure < 100 ? 2 : 0)} (${target}: ${isMet ? "met" : "MISSED"})`);
  if (!isMet) process.exitCode = 1;
}
