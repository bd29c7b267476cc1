import { z } from "zod";
import type { commandOptions } from "../../findings/commands.ts";
import {
  FIX_ROLES,
  type FixManner,
  type FixSource,
  fixAll,
  type fixOptions,
  fixReportSchema,
  mannerOf,
} from "../../findings/fix/fix-all.ts";
import { requireCommittable } from "../../findings/fix/request.ts";
import type { Git } from "../../git/git.ts";
import { findCommit } from "../../git/repository.ts";
import { RunObjects } from "../../runs/run-objects.ts";
import { type RunOptions, type RunRequest, startRun } from "../../runs/start.ts";
import { storedRuns } from "../../runs/store.ts";
import type { RunEnd, Workflow } from "../../runs/workflow.ts";
import { unique } from "../../system/collections.ts";
import { SignalboxError } from "../../system/errors.ts";
import type { OptionsOf } from "../../system/options.ts";
import { outcomeSchema } from "../../system/outcome-schema.ts";
import { isOpen, type ReviewFinding, stands } from "../finding.ts";
import type { Rounds } from "../rounds.ts";
import {
  amendFinding,
  commandsFor,
  notOpen,
  openRound,
  type RoundOptions,
  requireFinding,
  type StoredRound,
  withWorkingTree,
} from "./stored-round.ts";

export interface FixOptions
  extends Omit<RoundOptions, "round">,
    OptionsOf<typeof fixOptions & typeof commandOptions>,
    RunOptions {
  /** By default, every standing finding that is confirmed and not routed to a person. */
  ids?: string[] | undefined;
}

export const fixResultSchema = outcomeSchema.extend({
  round: z.number(),
  fixes: z.array(fixReportSchema),
});
export type FixResult = z.infer<typeof fixResultSchema>;

/** It is JSON data. */
export interface FixTask extends FixManner {
  rounds: Rounds;
  round: StoredRound;
  /** Those that a person named, or null. */
  ids: string[] | null;
}

export const fixWorkflow: Workflow<FixTask, FixResult> = {
  name: "review-fix",
  roles: FIX_ROLES,
  async run(run, task) {
    const { rounds, round, ids } = task;
    const source: FixSource<ReviewFinding> = {
      findings: round.findings.filter((one) => (ids ? ids.includes(one.finding_id) : stands(one) && !one.fix_applied)),
      reviewed: { git: await gitWithReviewed(run.git, run.root, round), commit: round.head_commit },
      records: rounds.path,
      whyLeft: (finding) => whyLeft(finding, round, ids !== null),
      onApplied: ({ finding_id: id }) =>
        amendFinding(rounds, { round: round.round, id }, () => ({ fix_applied: true })),
    };
    const fixes = await fixAll(run, source, task);
    return { ...run.notes.outcome(), round: round.round, fixes };
  },
};

/** Naming a finding is a person's decision on it, which outranks all but the oscillation guard. */
export function whyLeft(finding: ReviewFinding, { plan }: Pick<StoredRound, "plan">, isNamed: boolean): string | null {
  if (finding.history === "returned") return "it came back after a fix, so a person must take over";
  if (isNamed) return null;
  const branch = finding.introduced_in?.branch;
  if (finding.route === "human") return "it is routed to a person";
  if (finding.disposition !== "confirmed") return "it is unverified";
  return branch && branch !== plan.branch ? `it was written on ${branch}, and belongs there` : null;
}

/** git that can read what a round reviewed. Uncommitted changes were kept only by the round's run. */
async function gitWithReviewed(
  git: Git,
  root: string,
  round: Pick<StoredRound, "head_commit" | "run_id" | "round">,
): Promise<Git> {
  if (await findCommit(git, round.head_commit)) return git;
  const stored = (await storedRuns()).find(({ id }) => id === round.run_id);
  const theirs = stored && new RunObjects(root, stored.folder).git;
  if (theirs && (await findCommit(theirs, round.head_commit))) return theirs;
  throw new SignalboxError(
    `The files that round ${round.round} reviewed are no longer kept, so later edits cannot be told. Run \`signalbox review\` again.`,
  );
}

export async function withFixRequest<T>(
  options: FixOptions,
  use: (request: RunRequest<FixTask>) => Promise<T>,
): Promise<T> {
  const opened = await openRound({ ...options, round: undefined });
  const { repository, rounds, round } = opened;
  const named = (options.ids ?? []).map((id) => requireFinding(round, id));
  const closed = named.find((finding) => !isOpen(finding));
  if (closed) throw notOpen(closed);
  const ids = named.length > 0 ? unique(named.map(({ finding_id }) => finding_id)) : null;
  const task = { rounds, round, ids, ...mannerOf(commandsFor(opened, options), options) };
  return withWorkingTree(opened, async (request) => {
    if (task.commit) await requireCommittable(repository.git, repository.head, request.commit);
    return use({ ...request, options: task, identity: [task, request.commit] });
  });
}

/** Fixes findings of the latest round in checkouts, and puts each fix that passes its checks in the working tree. */
export function fixFindings(options: FixOptions = {}): Promise<RunEnd<FixResult>> {
  return withFixRequest(options, (request) => startRun(fixWorkflow, request, options));
}
