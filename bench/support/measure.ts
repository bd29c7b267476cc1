import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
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
  /** The exit codes of a run that did its work. */
  exits?: number[];
}

export function measureOnce({ command: [program = "", ...args], cwd, exits = [0, 2] }: Task): Sample {
  const [file, ...words] =
    program === "node" ? [process.execPath, "--import", REPORT_PEAK, ...args] : [program, ...args];
  const started = performance.now();
  const { status, output, error } = spawnSync(file as string, words, {
    cwd,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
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
