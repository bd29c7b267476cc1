import { type Alert, lines } from "../report/alert.ts";
import type { Reason, ScanFinding } from "./finding.ts";
import type { ScanResult } from "./result.ts";

const HELP = "Fix it, or close its issue as not planned so that no later scan raises it.";

/**
 * Not filed by this scan, and yet a defect of the scanned commit. An alert that is missing from an upload counts as
 * fixed, so one whose issue is open must stay.
 */
const STILL_THERE: (Reason | null)[] = [
  "open",
  "twin",
  "already_promoted",
  "just_closed",
  "match_unknown",
  "security_held",
  "max_issues",
];

export function scanAlerts(result: ScanResult): Alert[] {
  const unfiled = [...result.duplicates, ...result.review_only].filter(({ reason }) => STILL_THERE.includes(reason));
  return [...result.opened, ...result.would_open, ...unfiled].map(toAlert);
}

function toAlert(finding: ScanFinding): Alert {
  const { finding_id, type, severity, file, line, end_line, suggested_fix, issue_number, regression_of } = finding;
  return {
    rule: { id: `scan/${type}`, title: `Scan finding: ${type}`, help: HELP },
    level: severity === "blocker" || severity === "major" ? "error" : "warning",
    message: lines(
      finding.description,
      finding.justification && `Why: ${finding.justification}`,
      suggested_fix && `Fix: ${suggested_fix}`,
      issue_number !== null && `Issue #${issue_number}`,
      regression_of !== null && `Possible regression of #${regression_of}`,
    ),
    place: { file, line, endLine: end_line },
    identity: [finding_id],
    properties: { finding_id, severity, proof: finding.proof, issue_number },
  };
}
