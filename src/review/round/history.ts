import { isAtLeast, isOpen, type ReviewFinding } from "../finding.ts";
import type { RoundFacts } from "../result.ts";
import type { BriefedRound } from "./briefing.ts";
import type { Claim } from "./claims.ts";
import type { Round } from "./context.ts";
import { kindOf } from "./directions.ts";
import type { Earlier, Retrial } from "./earlier.ts";
import { type Link, mergeLinked } from "./merge.ts";
import { describeRecord, pathNow, recall, screen } from "./recall.ts";

const isOf = ({ continues }: ReviewFinding, { round, finding }: Earlier) =>
  continues?.round === round && continues.finding_id === finding.finding_id;

/** Holds each claim against the ledger and the earlier rounds, so that no refuter gets one that is settled. */
export async function recallVerdicts(round: BriefedRound, claims: Claim[]): Promise<Claim[]> {
  const recallOne = async (one: Claim) => linkToEarlier(round, await screen(round, one), claims, round.earlier);
  return mergeCarried(await round.run.all(claims.map(recallOne)));
}

/** Notes which earlier finding an open one is again. One whose code is unchanged keeps the verdict that it had. */
async function linkToEarlier(round: Round, finding: Claim, claims: Claim[], all: Earlier[]): Promise<Claim> {
  if (!isOpen(finding) || finding.continues) return finding;
  // What code found is worded the same each time, and needs no matcher.
  const isKin = (one: Earlier) =>
    finding.source === "lane" || (one.file === finding.file && one.claim === finding.claim);
  const candidates = all.filter(isKin).reverse();
  const same =
    finding.source === "lane"
      ? (aloneAtItsPlace(finding, claims, candidates) ??
        (await recall(round, "earlier", finding, candidates, describeRecord, isWorthAMatcher(round, finding))))
      : candidates[0];
  if (!same) return finding;
  const continues = { round: same.round, finding_id: same.finding.finding_id };
  // A proof is kept only by running its probe again, and what an unverified claim lacked may be at hand by now.
  const isKept = same.finding.proof === "read" && same.finding.excerpt?.text === finding.excerpt?.text;
  if (finding.source !== "lane" || !isKept || !isUnchanged(same, finding)) return { ...finding, continues };
  const { severity, disposition, reason, proof, origin, route, escalation, permanent_check } = same.finding;
  const verdict = { severity, disposition, reason, proof, origin, route, escalation, permanent_check };
  return { ...finding, ...verdict, stage: "judged", source: "earlier-round", continues };
}

/**
 * A standard lane is shown the open findings and repeats them word for word, so what it words otherwise is nearly always
 * new. A job to make sure pays only for a claim that would cost a refuter or fail the round.
 */
function isWorthAMatcher({ prepared: { plan, fail_on } }: Round, { severity }: Claim): boolean {
  return plan.depth !== "standard" || [plan.refute_level, fail_on].some((level) => level && isAtLeast(severity, level));
}

/** It quotes the same code as a finding that was judged and not fixed, and claims no worse. */
function isUnchanged({ finding: then, isJudged, isOutstanding, wasFixed }: Earlier, now: Claim): boolean {
  const isGraver = !isAtLeast(then.severity, now.severity) && then.claim !== now.claim;
  return isJudged && isOutstanding && !wasFixed && !isGraver && isSameCode(then, now);
}

function isSameCode(a: ReviewFinding, b: ReviewFinding): boolean {
  const keyOf = ({ file, fingerprint, direction }: ReviewFinding) =>
    JSON.stringify([file, fingerprint?.definition, fingerprint?.code, kindOf(direction)]);
  return keyOf(a) === keyOf(b);
}

/** Where each round has one claim on the same code, they are the same claim in other words. */
function aloneAtItsPlace(finding: Claim, claims: Claim[], all: Earlier[]): Earlier | null {
  const [only, ...more] = all.filter((one) => isSameCode(one.finding, finding));
  const isAlone = claims.filter((one) => isOpen(one) && one.source === "lane" && isSameCode(one, finding)).length === 1;
  return only && more.length === 0 && isAlone && isUnchanged(only, finding) ? only : null;
}

/** Adds each proof that still fails. Where a lane has found that defect again, the two become one finding. */
function mergeCarried(findings: Claim[]): Claim[] {
  const links = findings
    .filter(({ source }) => source === "earlier-round")
    .flatMap(({ finding_id, continues }): Link[] => {
      const isAgain = (one: Claim) =>
        one.source === "lane" &&
        one.continues?.round === continues?.round &&
        one.continues?.finding_id === continues?.finding_id;
      return findings.filter(isAgain).map((one) => [finding_id, one.finding_id]);
    });
  return mergeLinked(findings, links);
}

/** Says of each open finding whether it is new, carried, or back after its fix. */
export function withHistory(findings: Claim[], all: Earlier[]): Claim[] {
  return findings.map((finding) => {
    if (!isOpen(finding)) return finding;
    const members = [finding, ...findings.filter(({ duplicate_of }) => duplicate_of === finding.finding_id)];
    const forebears = all.filter((earlier) => members.some((one) => isOf(one, earlier)));
    const hasReturned = finding.disposition === "confirmed" && forebears.some(({ wasFixed }) => wasFixed);
    return { ...finding, history: hasReturned ? "returned" : forebears.length > 0 ? "carried" : "new" };
  });
}

/** The outstanding findings that this round no longer has. Silence counts only from a complete round that looked. */
export async function findResolved(
  round: Round,
  findings: ReviewFinding[],
  retrials: Retrial[],
): Promise<RoundFacts["resolved"]> {
  const { run, prepared } = round;
  const { complete } = run.notes.outcome();
  const resolved: RoundFacts["resolved"] = [];
  for (const { earlier, passes } of retrials) {
    const { finding_id, file, claim, direction, source } = earlier.finding;
    const again = findings.filter((one) => isOf(one, earlier));
    const survivors = again.map((one) => findings.find(({ finding_id: id }) => id === one.duplicate_of) ?? one);
    const wasSought =
      source === "leftover" ||
      source === "standards" ||
      prepared.plan.directions.some(({ name }) => name === direction);
    if (!earlier.isOutstanding || survivors.some(isOpen)) continue;
    if (!passes && !(complete && earlier.isInScope && wasSought)) continue;

    const paths = [file, await pathNow(round, file, earlier.commit)];
    const range = `${earlier.commit}..${prepared.branch_commit}`;
    const lastChange = async () =>
      (await run.git.ask(["rev-list", "-1", "--end-of-options", range, "--", ...paths])) || null;
    const fixing_commit = await run.step("fixing-commit", lastChange, { input: [range, paths] });
    const how = passes ? "its probe passes" : again.length > 0 ? "turned down in this round" : "not found again";
    resolved.push({ finding_id, round: earlier.round, file, claim, fixing_commit, how });
  }
  return resolved;
}
