import { looksForBugs, needsAttention } from "../conclude.ts";
import type { Finding } from "../finding.ts";
import type { ReviewResult, RoundFacts } from "../result.ts";
import { roundNumbers, withRoundsLock, writeRound } from "../rounds.ts";
import { turnDown } from "./claims.ts";
import type { Round } from "./context.ts";
import { trustedRounds } from "./earlier.ts";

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
function withDecision(finding: Finding, stored: Finding[]): Finding {
  const same = stored.find(
    ({ file, claim, raised_by }) => file === finding.file && claim === finding.claim && raised_by === finding.raised_by,
  );
  if (!same || finding.disposition === "duplicate-of") return finding;
  if (same.disposition !== "rejected-with-reason") return { ...finding, fix_applied: same.fix_applied };
  return { ...turnDown(finding, same.disposition, same.reason ?? ""), escalation: null };
}
