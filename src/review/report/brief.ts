import { redact } from "../../text/redact.ts";
import { brokenByChange } from "../conclude.ts";
import { isOpen, placeOf, type ReviewFinding } from "../finding.ts";
import type { ReviewResult } from "../result.ts";
import { describeVerdict } from "../wording.ts";
import { isLeading, lastLines } from "./finding.ts";

/** All that an agent has to pass on to its user, and no more. An empty list is left out, apart from `findings`. */
export function briefOf(result: ReviewResult & { loop?: unknown; posted?: unknown }): object {
  const { run_id, round, complete, clean, approved, recommendation, loop, posted, head_health } = result;
  const open = result.findings.filter(isOpen);
  const lists = {
    broken: brokenByChange(result).map((stage) => {
      const { detail, output } = head_health[stage];
      return { stage, command: detail, output: lastLines(redact(output ?? "")) };
    }),
    escalations: result.escalations,
    lesser: open.filter((one) => !isLeading(one, result.fail_on)).map(inOneLine),
    resolved: result.resolved.map(({ finding_id, round, claim, how }) => ({ finding_id, round, claim, how })),
    definition_of_done: result.definition_of_done,
    permanent_checks: result.permanent_checks,
    intentional_deviations: result.intentional_deviations,
    coverage_gaps: result.coverage_gaps,
    not_checked: result.not_checked,
    warnings: result.warnings,
  };
  return {
    verdict: describeVerdict(result),
    ...{ run_id, round, complete, clean, approved, recommendation, loop, posted },
    build_test: result.build_test,
    findings: open.filter((one) => isLeading(one, result.fail_on)).map(inShort),
    ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)),
    handoff_md: result.handoff_md,
    handoff_json: result.handoff_json,
  };
}

function inShort(finding: ReviewFinding) {
  const { finding_id, claim, trigger, fix, disposition, proof, route, history, reason } = finding;
  const missing = disposition === "unverified" && { reason };
  return { finding_id, place: placeOf(finding), claim, trigger, fix, disposition, proof, route, history, ...missing };
}

function inOneLine(finding: ReviewFinding): string {
  const age = finding.origin === "preexisting" ? " (there before this change)" : "";
  return `${finding.finding_id} ${placeOf(finding)}${age}: ${finding.claim}`;
}
