import { check } from "../check/check.ts";
import { type CheckOptions, checkConflicts, checkOptions } from "../check/options.ts";
import { checkReport } from "../check/report.ts";
import { type CheckResult, checkResultSchema } from "../check/result.ts";
import { LOCATED_FORMATS } from "../report/render.ts";
import { agentOptions } from "../runs/options.ts";
import { maybeOfRun } from "../runs/result.ts";
import type { RunOptions } from "../runs/start.ts";
import { flag } from "../system/options.ts";
import type { OutputFlags, View } from "../terminal/print.ts";
import { defineCommand } from "./command.ts";

const DRIFT_LEVELS = { high: "major", medium: "minor", low: "nit" } as const;

const view: View<CheckResult, CheckOptions> = {
  report: checkReport,
  formats: LOCATED_FORMATS,
  needsAttention: ({ docs, specs }) => [
    ...docs.map(() => "major" as const),
    ...(specs?.drifts ?? []).map(({ severity }) => DRIFT_LEVELS[severity]),
  ],
};

/** A page shows the doc's lines beside the commit's, which takes a read of each. */
function forItsFormats<Options extends CheckOptions & Partial<OutputFlags>>(options: Options): Options {
  const isPage = options.format === "html" || options.reportFile?.some((file) => /\.html$/i.test(file));
  return isPage ? { ...options, excerpts: true } : options;
}

export const checkCommand = defineCommand({
  name: "check",
  examples: [
    "check                       all docs and specs",
    "check --since origin/main   only what this branch made stale",
    "check README.md --fix       rewrite the certain renames in one doc",
    "check --write-baseline .signalbox-baseline.json",
  ],
  options: checkOptions,
  conflicts: checkConflicts,
  results: { check: maybeOfRun(checkResultSchema) },
  ...view,
  run: (options: Parameters<typeof check>[0] = {}) => check(forItsFormats(options)),
});

/** A plain check runs before each commit, so it loads nothing that asks a model. */
const loadJudge = () => import("../check/judge.ts");

export const judgeCommand = defineCommand({
  name: "check --judge",
  options: {
    ...checkOptions,
    judge: flag.on("--judge", "have an agent read each spec whose code changed, and keep those that may be broken"),
    ...agentOptions,
  },
  conflicts: checkConflicts,
  only: ["agent", "agentCommand", "model", "detach"],
  ...view,
  workflow: async () => (await loadJudge()).judgeWorkflow,
  run: async (options: CheckOptions & RunOptions = {}) => (await loadJudge()).checkAndJudge(forItsFormats(options)),
});

export const commands = [checkCommand, judgeCommand];
