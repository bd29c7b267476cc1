import { checkCitation } from "../../findings/citation.ts";
import { sight } from "../../findings/fix/verify.ts";
import { isOpen, type ReviewFinding } from "../finding.ts";
import type { ReviewResult } from "../result.ts";
import { readRounds } from "../rounds.ts";
import { type Claim, placeAt, quotable } from "./claims.ts";
import type { Round } from "./context.ts";
import { pathNow, type Recorded } from "./recall.ts";

/** A finding of an earlier round that this one has to account for. */
export interface Earlier extends Recorded {
  round: number;
  finding: ReviewFinding;
  /** False for one that was resolved after a fix, and is kept only in case it returns. */
  isOutstanding: boolean;
  /** Its fix was applied, and the files have changed since. */
  wasFixed: boolean;
  /** Its round was complete, and refuted what this one would. */
  isJudged: boolean;
  /** This round's paths leave it in. */
  isInScope: boolean;
  base: string;
}

/** The rounds that count. A pull request could commit a record of its own, so for one no committed round does. */
export async function trustedRounds({ prepared, head }: Round): Promise<ReviewResult[]> {
  const { rounds, pull_request } = prepared;
  const isCommitted = ({ round }: ReviewResult) => head.entries.has(`${rounds.path}/round-${round}/review.json`);
  return (await readRounds(rounds)).filter((one) => !(pull_request && isCommitted(one)));
}

export function readEarlier(round: Round): Promise<Earlier[]> {
  const { plan, tree } = round.prepared;
  return round.run.step("earlier", async () => {
    const all = await trustedRounds(round);
    const keyOf = (one: { round: number | null; finding_id: string }) => `${one.round} ${one.finding_id}`;
    // Two fixes that undo each other lead back to the same tree, so the rounds between count too.
    const hasChangedSince = (stored: ReviewResult) =>
      [...all.slice(all.indexOf(stored)), { tree }].some((later) => later.tree !== stored.tree);
    const resolved = new Set(all.flatMap((one) => one.resolved.map(keyOf)));
    const continued = new Set(
      all.flatMap(({ findings }) => findings.flatMap((one) => takenOverBy(one, findings))).map(keyOf),
    );
    return all.flatMap((stored) =>
      stored.findings.filter(isOpen).flatMap((finding): Earlier[] => {
        const { finding_id, file, line, claim, fingerprint } = finding;
        const key = keyOf({ round: stored.round, finding_id });
        const wasFixed = finding.history === "returned" || (finding.fix_applied && hasChangedSince(stored));
        if (continued.has(key) || (resolved.has(key) && !wasFixed)) return [];
        const isInScope =
          plan.paths.length === 0 || String(plan.paths) === String(stored.plan.paths) || round.change.has(file);
        const record = { file, line, claim, fingerprint, commit: stored.branch_commit, base: stored.base_commit };
        const isJudged = stored.complete && stored.plan.refute_level === plan.refute_level;
        const state = { isOutstanding: !resolved.has(key), wasFixed, isJudged, isInScope };
        return [{ ...record, ...state, round: stored.round ?? 0, finding }];
      }),
    );
  });
}

/** A claim that was debunked takes nothing over: the earlier finding stays outstanding until a round resolves it. */
function takenOverBy({ continues, duplicate_of, disposition }: ReviewFinding, all: ReviewFinding[]) {
  const fate = all.find(({ finding_id }) => finding_id === duplicate_of)?.disposition ?? disposition;
  return continues && fate !== "debunked" ? [continues] : [];
}

/** What an earlier finding's probe does now. `carried` is the finding again, when it still fails. */
export interface Retrial {
  earlier: Earlier;
  passes: boolean;
  carried: Claim | null;
}

/** By what the probe does at the base. */
const ORIGINS = { fails: "preexisting", passes: "introduced", inconclusive: "unknown" } as const;

/** Fresh lanes may miss what was proved before, so each proof that is outstanding is run again. */
export async function retry(round: Round, earlier: Earlier): Promise<Retrial> {
  const { finding } = earlier;
  const { probe, probe_result } = finding;
  const untried = { earlier, passes: false, carried: null };
  if (!earlier.isOutstanding || !earlier.isInScope || finding.proof !== "executed" || !probe || !probe_result)
    return untried;
  const problem = await round.run.workspace.sandboxProblem();
  if (problem) {
    round.run.notes.notChecked(`the probe of ${finding.finding_id}, from round ${earlier.round}`, problem);
    return untried;
  }
  const look = (commit: string) => sight(round.run, probe, round.prepared.plan.commands, commit);
  const now = await look(round.head.commit);
  if (now.status !== "fails") return { ...untried, passes: now.status === "passes" };

  const origin = earlier.base === round.base.commit ? finding.origin : ORIGINS[(await look(round.base.commit)).status];

  const file = await pathNow(round, finding.file, earlier.commit);
  const carried: Claim = {
    ...finding,
    stage: "judged",
    finding_id: "",
    source: "earlier-round",
    raised_by: undefined,
    file,
    origin,
    reason: `Its probe from round ${earlier.round} still fails.`,
    merged_from: [],
    probe_result: { ...probe_result, output: now.output },
    history: null,
    continues: { round: earlier.round, finding_id: finding.finding_id },
    fix_applied: false,
  };
  const place = await checkCitation(carried, quotable(round));
  const unplaced = { ...carried, line: null, end_line: null, excerpt: null };
  return { ...untried, carried: "invented" in place ? unplaced : await placeAt(round, carried, place) };
}
