import { check } from "../check/check.ts";
import { type CheckOptions, checkConflicts, checkOptions } from "../check/options.ts";
import { type AboutOptions, type AffectedOptions, aboutOptions, affectedOptions } from "../check/prose/options.ts";
import { aboutReport, affectedReport } from "../check/prose/report.ts";
import { aboutResultSchema, affectedResultSchema } from "../check/prose/result.ts";
import type { ProseOptions } from "../check/prose/workflow.ts";
import { checkReport } from "../check/report.ts";
import { type CheckResult, checkResultSchema } from "../check/result.ts";
import { LOCATED_FORMATS } from "../report/render.ts";
import { agentOptions } from "../runs/options.ts";
import { maybeOfRun } from "../runs/result.ts";
import type { RunOptions } from "../runs/start.ts";
import { flag, nameOf, type OptionShape } from "../system/options.ts";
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
    "check --affected --staged   the sections of docs to read again before a commit",
    "check --prose --since main  have an agent read those of this branch",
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

const loadProse = () => import("../check/prose/workflow.ts");
const loadSections = () => import("../check/prose/affected.ts");

export const proseCommand = defineCommand({
  name: "check --prose",
  options: {
    ...judgeCommand.options,
    prose: flag.on("--prose", "have an agent read the sections of docs whose code changed, and report what is wrong"),
  },
  conflicts: (options) => [
    ...checkConflicts(options),
    options.specsOnly && "--prose reads docs, which --specs leaves out. For specs, use --judge.",
    options.writeBaseline && "A baseline holds no findings of --prose. Write it without --prose.",
  ],
  only: judgeCommand.only,
  ...view,
  workflow: async () => (await loadProse()).proseWorkflow,
  run: async (options: ProseOptions & RunOptions = {}) => (await loadProse()).checkProse(forItsFormats(options)),
});

export const affectedCommand = defineCommand({
  name: "check --affected",
  options: affectedOptions,
  conflicts: (options) => [refuseOthers("--affected", options, otherKeys(affectedOptions)), ...checkConflicts(options)],
  results: { "check-affected": affectedResultSchema },
  report: affectedReport,
  run: async (options: AffectedOptions = {}) => (await loadSections()).listAffected(options),
});

export const aboutCommand = defineCommand({
  name: "check --about",
  options: aboutOptions,
  conflicts: (options) => [refuseOthers("--about", options, otherKeys(aboutOptions))],
  results: { "check-about": aboutResultSchema },
  report: aboutReport,
  run: async (options: AboutOptions) => (await loadSections()).listAbout(options),
});

function allOptions(): OptionShape {
  return { ...proseCommand.options, ...affectedOptions, ...aboutOptions };
}

function otherKeys(own: OptionShape): string[] {
  return Object.keys(allOptions()).filter((key) => !(key in own));
}

/** The modes share one parser, so each is handed the others' flags too. */
function refuseOthers(mode: string, options: object, keys: string[]): string | undefined {
  const [key] = Object.entries(options).find(([key, value]) => keys.includes(key) && value !== undefined) ?? [];
  return key && `${nameOf(key, allOptions()[key])} does not go with ${mode}. Leave one out.`;
}

// Of the modes that are typed, the first here acts.
export const commands = [checkCommand, affectedCommand, aboutCommand, proseCommand, judgeCommand];
