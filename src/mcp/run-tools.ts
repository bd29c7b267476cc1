import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { reviewCommand } from "../commands/review.ts";
import { scanCommand } from "../commands/scan.ts";
import { type Outcome, type RunEnd, resume, review, SignalboxError, scan } from "../index.ts";
import { requireRun } from "../runs/store.ts";
import { STARTED_BY_MCP } from "./live-runs.ts";
import { defineMcpTool, optionsOf, outcomeFields, requireOwnFiles } from "./tool.ts";

/** Under the minute after which most clients give up on a call. */
const DEFAULT_WAIT_SECONDS = 45;

const text = z.string().min(1);

const wait_seconds = z
  .number()
  .min(0)
  .max(3600)
  .default(DEFAULT_WAIT_SECONDS)
  .describe("After this long the call returns with the status running, and the run goes on.");

export const pendingField = z.array(z.object({ id: z.string(), role: z.string() }));

const NEXT_STEPS = {
  waiting:
    "Have a fresh subagent do each pending job, in parallel: it calls show_job with page 1, follows the prompt, and calls submit_answer. Then call resume_run.",
  running: "Call resume_run to wait for it.",
  interrupted: "Call resume_run to go on.",
};

const output = {
  ...outcomeFields,
  run_id: z.string(),
  status: z.enum(["waiting", "running", "interrupted", "finished"]),
  pending: pendingField,
  next: z.string().nullable().describe("What to do now. Null when it has finished."),
  result: z.looseObject({}).nullable().describe("What the command prints with --json. Null until it has finished."),
};

const hints = { readOnlyHint: false, openWorldHint: true };

/** A review's other views of its findings. Clients cut long results. */
const REPEATS_FINDINGS = ["dispositions", "ranked_plan", "unverified", "debunked", "probes"];

function describe(end: RunEnd<Outcome>): object {
  if (end.status !== "finished") {
    const not_checked = [{ what: `run ${end.run_id}`, why: "it has not finished" }];
    const { result_so_far: _, ...unfinished } = end;
    return { ...unfinished, not_checked, next: NEXT_STEPS[end.status], result: null };
  }
  const { run_id, complete, not_checked, warnings, ...rest } = end.result;
  const result = Object.fromEntries(Object.entries(rest).filter(([key]) => !REPEATS_FINDINGS.includes(key)));
  return { run_id, status: end.status, complete, not_checked, warnings, pending: [], next: null, result };
}

const reviewTool = defineMcpTool({
  name: "start_review",
  title: "Review a change",
  description:
    "Starts a review of this branch with its uncommitted work, or of a pull request. Findings are proved by running them. It stores the round under plans/, and posts nothing. The result has findings, recommendation and approved.",
  input: {
    scope: text.optional().describe("branch, wip or all, with a base as in branch[develop]."),
    ...optionsOf(reviewCommand, "pr", "paths", "spec", "depth", "directions", "focus"),
    lanes: z.int().positive().optional().describe("Readers for each direction."),
    chunks: text.optional().describe("How to split a large change: layers or languages."),
    refute_level: z
      .enum(["blocker", "major", "minor", "nit", "info", "none"])
      .optional()
      .describe("The least severity that gets a refuter."),
    wait_seconds,
  },
  output,
  hints,
  async run({ refute_level, wait_seconds: seconds, ...input }, { cwd, runs }, call) {
    await requireOwnFiles(cwd, input.spec);
    const choices = { ...input, refuteLevel: refute_level, cwd };
    return describe(await runs.drive((options) => review({ ...choices, ...options }), { seconds, ...call }));
  },
});

const scanTool = defineMcpTool({
  name: "start_scan",
  title: "Scan for bugs, filing nothing",
  description:
    "Starts a dry scan of the base branch for defects that have no issue yet. It reads GitHub's issues and files none. The result lists would_open, duplicates and review_only.",
  input: {
    areas: z.array(text).optional().describe("Only these areas."),
    ...optionsOf(scanCommand, "paths", "since"),
    wait_seconds,
  },
  output,
  hints,
  async run({ areas, wait_seconds: seconds, ...input }, { cwd, runs }, call) {
    const choices = { ...input, area: areas, cwd, dryRun: true };
    return describe(await runs.drive((options) => scan({ ...choices, ...options }), { seconds, ...call }));
  },
});

const resumeTool = defineMcpTool({
  name: "resume_run",
  title: "Go on with a run",
  description: "Takes the answers so far and goes on with a run from start_review or start_scan, or waits for it.",
  input: { run_id: text, wait_seconds },
  output,
  hints,
  async run({ run_id, wait_seconds: seconds }, { runs }, call) {
    const { record } = await requireRun(run_id);
    if (!isDeepStrictEqual(record.presentation, STARTED_BY_MCP)) {
      throw new SignalboxError(
        `${run_id} was not started here, and might write to GitHub. Run \`signalbox resume ${run_id}\`.`,
      );
    }
    const waiting = { seconds, ...call };
    return describe(await (runs.rejoin(run_id, waiting) ?? runs.drive((options) => resume(run_id, options), waiting)));
  },
});

export const runTools = [reviewTool, scanTool, resumeTool];
