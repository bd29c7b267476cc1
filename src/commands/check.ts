import { type CheckOptions, check, checkOptions } from "../check/check.ts";
import { checkReport } from "../check/report.ts";
import { type CheckResult, checkResultSchema } from "../check/result.ts";
import { LOCATED_FORMATS } from "../report/render.ts";
import { agentOptions } from "../runs/options.ts";
import { maybeOfRun } from "../runs/result.ts";
import type { RunOptions } from "../runs/start.ts";
import { type Conflicts, flag } from "../system/options.ts";
import type { View } from "../terminal/print.ts";
import { defineCommand } from "./command.ts";

const DRIFT_LEVELS = { high: "major", medium: "minor", low: "nit" } as const;

const view: View<CheckResult> = {
  report: checkReport,
  formats: LOCATED_FORMATS,
  needsAttention: ({ docs, specs }) => [
    ...docs.map(() => "major" as const),
    ...(specs?.drifts ?? []).map(({ severity }) => DRIFT_LEVELS[severity]),
  ],
};

const conflicts = ({ staged, at }: CheckOptions): Conflicts => [
  staged && at !== undefined && "--staged judges the index, and --at a commit. Leave one out.",
];

export const checkCommand = defineCommand({
  name: "check",
  examples: [
    "check                       all docs and specs",
    "check --since origin/main   only what this branch made stale",
    "check README.md --fix       rewrite the certain renames in one doc",
  ],
  options: checkOptions,
  conflicts,
  results: { check: maybeOfRun(checkResultSchema) },
  ...view,
  run: check,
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
  conflicts,
  only: ["agent", "agentCommand", "model", "detach"],
  ...view,
  workflow: async () => (await loadJudge()).judgeWorkflow,
  run: async (options: CheckOptions & RunOptions = {}) => (await loadJudge()).checkAndJudge(options),
});

export const commands = [checkCommand, judgeCommand];
