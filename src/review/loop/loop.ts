import { join } from "node:path";
import { z } from "zod";
import type { FixReport } from "../../findings/fix/fix-all.ts";
import { fixReportSchema, requireTests } from "../../findings/fix/fix-all.ts";
import { requireCommittable } from "../../findings/fix/request.ts";
import type { Run } from "../../runs/run.ts";
import type { RunRequest } from "../../runs/start.ts";
import { startRun } from "../../runs/start.ts";
import type { RunEnd, Workflow } from "../../runs/workflow.ts";
import { SignalboxError } from "../../system/errors.ts";
import type { OptionsOf } from "../../system/options.ts";
import { blockers, looksForBugs } from "../conclude.ts";
import type { loopOptions, ReviewChoices, ReviewOptions } from "../options.ts";
import { DEFAULT_MAX_ROUNDS, scopeText } from "../options.ts";
import { withPreparedReview } from "../plan/prepare.ts";
import type { ReviewResult } from "../result.ts";
import { reviewWorkflow } from "../review.ts";
import { NOT_FOR_APPROVAL } from "../wording.ts";
import type { FixResult } from "./fix.ts";
import { fixWorkflow, whyLeft, withFixRequest } from "./fix.ts";
import { withWorkingTree } from "./stored-round.ts";

/** Why a loop ended. `reason` is a sentence for a person. */
const stopSchema = z.object({
  stopped: z.enum(["approved", "empty", "incomplete", "returned", "needs-person", "no-fix", "max-rounds"]),
  reason: z.string(),
});
export type Stop = z.infer<typeof stopSchema>;

/** The last round is never followed by fixes, since nothing would review them. */
function nextMove(round: ReviewResult, isLast: boolean): Stop | "review" | "fix" {
  if (round.round === null) return { stopped: "empty", reason: "There is nothing to review." };
  if (!round.complete) return { stopped: "incomplete", reason: `Round ${round.round} is incomplete.` };
  if (round.approved) return { stopped: "approved", reason: "Two rounds in a row were clean." };
  const findings = blockers(round);
  for (const finding of findings.toSorted(
    (a, b) => Number(b.history === "returned") - Number(a.history === "returned"),
  )) {
    const why = whyLeft(finding, round, false);
    const stopped = finding.history === "returned" ? "returned" : "needs-person";
    if (why) return { stopped, reason: `${finding.finding_id} is not fixed, because ${why}.` };
  }
  if (!round.clean && findings.length === 0) {
    return { stopped: "needs-person", reason: "The change breaks the build or the tests, and no finding says how." };
  }
  if (round.clean && !looksForBugs(round.plan)) return { stopped: "needs-person", reason: NOT_FOR_APPROVAL };
  if (isLast) return { stopped: "max-rounds", reason: "It reached --max-rounds without approval." };
  return round.clean ? "review" : "fix";
}

const loopRoundSchema = z.object({
  round: z.number(),
  clean: z.boolean(),
  finding_ids: z.array(z.string()).describe("The findings that kept it from being clean."),
  fixes: z.array(fixReportSchema),
});
type LoopRound = z.infer<typeof loopRoundSchema>;

export const loopSchema = stopSchema.extend({ rounds: z.array(loopRoundSchema) });

/** The last round, and how the loop came to it. */
export type LoopResult = ReviewResult & { loop: z.infer<typeof loopSchema> };

/** It is JSON data. */
export interface LoopTask {
  choices: ReviewChoices;
  maxRounds: number;
  commit: boolean;
  keepTest?: boolean | undefined;
}

/** One run holds every round and fix, so its limits bound the whole loop, and it pauses and resumes like any other. */
export const loopWorkflow: Workflow<LoopTask, LoopResult> = {
  name: "review-loop",
  roles: [reviewWorkflow, fixWorkflow].flatMap(({ roles = [] }) => roles),
  tools: reviewWorkflow.tools,
  async run(run, task) {
    const rounds: LoopRound[] = [];
    for (let pass = 1; ; pass++) {
      const round = await reviewAgain(run, task, pass);
      const fixes: FixReport[] = [];
      const finding_ids = blockers(round).map(({ finding_id }) => finding_id);
      if (round.round !== null) rounds.push({ round: round.round, clean: round.clean, finding_ids, fixes });
      const end = (stop: Stop): LoopResult => ({ ...round, loop: { ...stop, rounds } });
      const move = nextMove(round, pass >= task.maxRounds);
      if (move === "review") continue;
      if (move !== "fix") return end(move);

      const fixed = await fixBlockers(run, task, pass);
      fixes.push(...fixed.fixes);
      for (const { what, why } of fixed.not_checked) run.notes.notChecked(what, why);
      if (!fixed.complete)
        return end({ stopped: "incomplete", reason: `The fixes of round ${round.round} are incomplete.` });
      if (fixes.length > 0 && fixes.every(({ status }) => status === "failed" || status === "left")) {
        return end({ stopped: "no-fix", reason: `No fix for round ${round.round} could be applied.` });
      }
    }
  },
};

async function reviewAgain(run: Run, { choices }: LoopTask, pass: number): Promise<ReviewResult> {
  const plan = () => withPreparedReview({ ...choices, signal: run.signal }, (request) => adopt(run, request));
  const { options, commit, identity } = await run.step(`plan/${pass}`, plan);
  // So that giving the command again on this tree takes this round up.
  await run.identify(identity);
  return reviewWorkflow.run(run.part(`pass-${pass}`, commit), options);
}

/** Lesser findings are left alone: each fix makes a new tree, which needs two more rounds. */
async function fixBlockers(run: Run, task: LoopTask, pass: number): Promise<FixResult> {
  const snapshot = () =>
    withFixRequest({ ...task.choices, commit: task.commit, keepTest: task.keepTest }, (request) => adopt(run, request));
  const { options, commit } = await run.step(`snapshot/${pass}`, snapshot);
  const round = { ...options.round, findings: blockers(options.round) };
  return fixWorkflow.run(run.part(`fix-${pass}`, commit), { ...options, round });
}

/** Keeps what a run of its own would have been started with. */
async function adopt<Options>(run: Run, { options, commit = run.commit, identity, extraObjects }: RunRequest<Options>) {
  await run.workspace.objects.prepare(extraObjects);
  return { options, commit, identity };
}

export interface LoopOptions extends ReviewOptions, OptionsOf<typeof loopOptions> {}

/**
 * Reviews and fixes in turn, until the change is approved or needs a person. A loop whose rounds could not see its fixes
 * is refused before any job is paid for.
 */
export async function reviewLoop(options: LoopOptions = {}): Promise<RunEnd<LoopResult>> {
  const { maxRounds = DEFAULT_MAX_ROUNDS, commit = false, keepTest, signal, onProgress: _, ...given } = options;
  const named = scopeText(given.scope);
  const isCommittedOnly = /^\s*branch/i.test(named ?? "");
  const scope = isCommittedOnly && !commit ? named?.replace(/branch/i, "all") : named;
  return withPreparedReview({ ...given, scope, signal }, async (request) => {
    const { repository } = request;
    const snapshot = await withWorkingTree({ repository, rounds: request.options.rounds }, async (tree) => tree.commit);
    if (keepTest) requireTests(request.options.plan.commands, request.options.test_timeout);
    if (commit) await requireCommittable(repository.git, repository.head, snapshot);
    if (isCommittedOnly && snapshot !== repository.head) {
      throw new SignalboxError(
        "--loop works on the working tree, whose changes --scope branch leaves out. Commit them, or use --scope all.",
      );
    }
    const choices = { ...given, scope, cwd: join(repository.root, repository.prefix) };
    // Each round gives its own warnings.
    return startRun(
      loopWorkflow,
      { ...request, warnings: [], options: { choices, maxRounds, commit, keepTest } },
      options,
    );
  });
}
