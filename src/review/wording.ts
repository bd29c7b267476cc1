import { count } from "../text/terminal.ts";
import { brokenByChange, looksForBugs } from "./conclude.ts";
import { type ReviewFinding, stands } from "./finding.ts";
import type { ReviewPlan, ReviewResult } from "./result.ts";

/* Plain sentences that every view of a round shares. Each view escapes them. */

export const NOT_FOR_APPROVAL =
  "The round did not look for bugs, so it does not count toward approval. Add the direction critical.";

type Reviewed = Pick<ReviewResult, "plan" | "base_commit" | "head_commit" | "branch_commit">;

export function describeRange({ plan, base_commit, head_commit, branch_commit }: Reviewed): string {
  const head = head_commit === branch_commit ? head_commit.slice(0, 7) : "the working tree";
  return `${count(plan.files.length, "file")}, from ${base_commit.slice(0, 7)} (${plan.base}) to ${head}`;
}

export function describeEmpty(plan: ReviewPlan): string {
  const only = plan.excluded.length > 0 ? `, apart from ${count(plan.excluded.length, "file")} left out by rule` : "";
  const under = plan.paths.length > 0 ? ` under ${plan.paths.join(", ")}` : "";
  return `Nothing to review: the diff from ${plan.base}${under} is empty${only}.`;
}

export function describeVerdict(result: ReviewResult): string {
  const { plan, findings } = result;
  if (result.round === null) return describeEmpty(plan);
  const standing = findings.filter(stands);
  const returned = standing.filter(({ history }) => history === "returned").map(({ finding_id }) => finding_id);
  const sentences = [
    `${result.recommendation}: ${standing.length === 0 ? "no finding stands" : count(standing.length, "finding stands", "findings stand")}.`,
    ...brokenByChange(result).map(
      (stage) => `The ${stage === "build" ? "build fails" : "tests fail"} with this change.`,
    ),
    returned.length > 0 && `${returned.join(", ")} came back after a fix, so a person must take over.`,
    !result.complete && "The round is incomplete.",
    result.clean &&
      (result.approved
        ? "Approved, after two clean rounds in a row."
        : looksForBugs(plan)
          ? "The round is clean, and one more on the same tree approves it."
          : NOT_FOR_APPROVAL),
  ];
  return sentences.filter(Boolean).join(" ");
}

export function describeProof({ proof, source, disposition }: ReviewFinding): string {
  if (!proof) return disposition;
  if (proof === "executed") return "proved by a probe";
  return source === "leftover" || source === "standards" ? "found by search" : "confirmed by reading";
}

export function describeFunnel({ funnel }: ReviewResult): string {
  const { produced, confirmed, unverified, duplicates, rejected, debunked } = funnel;
  return `Funnel: ${produced} produced / ${confirmed} confirmed / ${unverified} unverified / ${duplicates} duplicates / ${rejected} rejected / ${debunked} debunked`;
}
