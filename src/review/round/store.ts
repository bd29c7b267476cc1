import { UNCONFINED_WARNING } from "../../runs/drive.ts";
import type { Run } from "../../runs/run.ts";
import { count } from "../../text/terminal.ts";
import { looksForBugs, needsAttention } from "../conclude.ts";
import type { ReviewFinding } from "../finding.ts";
import type { PreparedReview } from "../plan/prepared.ts";
import type { ReviewResult } from "../result.ts";
import { REVIEW_VERSION, type RoundFacts } from "../result.ts";
import { roundNumbers, withRoundsLock, writeRound } from "../rounds.ts";
import type { Round } from "./context.ts";
import { trustedRounds } from "./earlier.ts";
import { isTraceable } from "./recall.ts";

/**
 * Writes the round under the next free number. A run that is resumed finds its own round by the run's id and replaces it,
 * so this needs no journal.
 */
export function storeRound(round: Round, facts: RoundFacts): Promise<ReviewResult> {
  const { rounds } = round.prepared;
  return withRoundsLock(rounds, async () => {
    const all = await trustedRounds(round);
    const own = all.find(({ run_id, run_part }) => run_id === facts.run_id && run_part === facts.run_part);
    const number = own?.round ?? ((await roundNumbers(rounds)).at(-1) ?? 0) + 1;
    const previous = all.find((one) => one.round === number - 1);
    return writeRound(rounds, {
      ...facts,
      round: number,
      findings: facts.findings.map((finding) => withDecision(finding, own?.findings ?? [])),
      follows_clean_round: previous !== undefined && isCleanTwin(previous, facts),
    });
  });
}

/** The earlier round is held to this one's `fail_on` too, so a lenient round cannot help a strict one to approve. */
function isCleanTwin(previous: ReviewResult, now: RoundFacts): boolean {
  const rangeOf = ({ tree, base_commit, plan }: RoundFacts) => JSON.stringify([tree, base_commit, plan.paths]);
  return (
    previous.clean &&
    looksForBugs(previous.plan) &&
    !needsAttention({ ...previous, fail_on: now.fail_on }) &&
    rangeOf(previous) === rangeOf(now)
  );
}

/** What a person did about a finding while the round was incomplete outlasts its resumption. */
function withDecision(finding: ReviewFinding, stored: ReviewFinding[]): ReviewFinding {
  const same = stored.find(
    ({ file, claim, raised_by }) => file === finding.file && claim === finding.claim && raised_by === finding.raised_by,
  );
  if (!same || finding.disposition === "duplicate-of") return finding;
  if (same.disposition !== "rejected-with-reason") return { ...finding, fix_applied: same.fix_applied };
  return { ...finding, disposition: same.disposition, reason: same.reason, proof: null, route: null, escalation: null };
}

const NOT_RUN = { status: "skipped", detail: "there is nothing to review", output: null } as const;

/** Passes on to the run what planning left out. */
export function noteOmissions({ notes }: Run, prepared: PreparedReview): void {
  for (const { what, why } of prepared.not_checked) notes.notChecked(what, why);
  for (const { what, why } of prepared.skipped) notes.skipped(what, why);
  for (const warning of prepared.warnings) notes.warn(warning);
  const untraceable = prepared.ledger.filter((entry) => !isTraceable(entry)).length;
  if (untraceable > 0) {
    notes.warn(
      `The ledger has ${count(untraceable, "entry", "entries")} with no file and no claim, which nothing can match.`,
    );
  }
}

/** The facts of a round that has no number yet. With nothing established, it had nothing to review. */
export async function factsOf(
  run: Run,
  prepared: PreparedReview,
  established: Partial<RoundFacts> = {},
): Promise<RoundFacts> {
  const { plan, rounds, base_commit, head_commit, branch_commit, tree, pull_request: pull, fail_on } = prepared;
  const date = await run.step("date", async () => new Date().toISOString().slice(0, 10));
  const { findings = [], head_health } = established;
  const ranCode =
    findings.some(({ probe }) => probe) || Object.values(head_health ?? {}).some(({ status }) => status !== "skipped");
  if (ranCode && !run.workspace.sandboxed) run.notes.warn(UNCONFINED_WARNING);
  return {
    ...run.notes.outcome(),
    version: REVIEW_VERSION,
    run_id: run.id,
    ...(run.partName && { run_part: run.partName }),
    round: null,
    slug: rounds.slug,
    date,
    base_commit,
    head_commit,
    branch_commit,
    tree,
    pull_request: pull && { repo: pull.repository, number: pull.number },
    plan,
    fail_on,
    findings,
    resolved: [],
    coverage_gaps: [],
    lane_notes: [],
    base_health: { build: NOT_RUN, tests: NOT_RUN },
    head_health: { build: NOT_RUN, tests: NOT_RUN },
    definition_of_done: [],
    intentional_deviations: [],
    follows_clean_round: false,
    handoff_json: "",
    handoff_md: "",
    ...established,
  };
}
