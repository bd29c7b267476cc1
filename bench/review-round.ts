// What a round costs beyond its agent. With an agent that takes 2 s a job, a round that finds a bug has a critical path
// of three jobs: a lane, a refuter and the station. All else, the probe's four runs too, is our overhead.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { joinWords } from "../src/text/words.ts";
import { CLI, measure, printSamples, printTarget } from "./support/measure.ts";

const JOB_SECONDS = 2;
const JOBS_IN_A_ROW = 3;
const AGENT = [process.execPath, fileURLToPath(new URL("support/slow-agent.mjs", import.meta.url)), `${JOB_SECONDS}`];

const scratch = mkdtempSync(join(tmpdir(), "signalbox-bench-"));
const root = join(scratch, "repository");
const git = (...args: string[]) =>
  execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", ...args], { cwd: root });

function commit(message: string, files: [path: string, text: string][]): void {
  for (const [path, text] of files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  git("add", "--all");
  git("commit", "--quiet", "--message", message);
}

const mean = (guard: string) =>
  `module.exports = function mean(values) {\n${guard}  const total = values.reduce((a, b) => a + b, 0);\n  return total / values.length;\n};\n`;
const modules = (count: number, step: number) =>
  Array.from({ length: count }, (_, n): [string, string] => [
    `src/part${n}.js`,
    Array.from(
      { length: 10 },
      (_, m) => `exports.scale${n}By${m} = (value) => {\n  return value * ${m + step};\n};\n`,
    ).join("\n"),
  ]);

try {
  mkdirSync(root);
  process.env.SIGNALBOX_HOME = join(scratch, "state");
  git("init", "--quiet", "--initial-branch=main");
  commit("Start", [["src/mean.js", mean("  if (values.length === 0) return 0;\n")], ...modules(100, 0)]);
  git("checkout", "--quiet", "-b", "topic");
  commit("Scale further, and simplify the mean", [["src/mean.js", mean("")], ...modules(5, 1)]);

  const review = ["node", CLI, "review", "--json", "--agent", "command", "--agent-command", joinWords(AGENT)];
  // Each sample is a first round, in a folder of its own.
  let samples = 0;
  const task = {
    cwd: root,
    get command() {
      return [...review, "--out", join(scratch, `round-${samples++}`)];
    },
  };
  const { round } = measure({ round: task }, 3);
  const { usage, findings } = JSON.parse(round.stdout);
  if (findings[0]?.proof !== "executed") throw new Error("The round did not prove the bug.");
  printSamples(`A 100-line change, ${usage.jobs} jobs of ${JOB_SECONDS} s`, { round });
  printTarget("Round over its critical path", round.seconds / (JOB_SECONDS * JOBS_IN_A_ROW), { most: 1.25 });
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
