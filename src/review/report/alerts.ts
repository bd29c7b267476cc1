import { type Alert, lines } from "../../report/alert.ts";
import { brokenByChange } from "../conclude.ts";
import { isAtLeast, isOpen, type ReviewFinding, stands } from "../finding.ts";
import type { ReviewResult } from "../result.ts";
import { describeProof } from "../wording.ts";

const HELP =
  'Fix it, or turn it down with `signalbox review reject ID --reason "…"`. `signalbox review probe ID` runs its probe again.';

export function reviewAlerts(result: ReviewResult): Alert[] {
  const findings = result.findings.filter(isOpen).map((finding) => findingAlert(finding, result));
  const broken = brokenByChange(result).map((stage): Alert => {
    const { detail, output } = result.head_health[stage];
    const title = stage === "build" ? "The change breaks the build" : "The change breaks the tests";
    return {
      rule: { id: `review/broken-${stage}`, title, help: "Run the command on this branch, and mend what fails." },
      level: "error",
      message: lines(`${title}: ${detail}`, output),
      place: null,
      identity: [],
      properties: {},
    };
  });
  return [...broken, ...findings];
}

function findingAlert(finding: ReviewFinding, { fail_on }: ReviewResult): Alert {
  const { finding_id, direction, severity, file, side, claim, trigger, fix, fingerprint } = finding;
  const facts = [finding_id, describeProof(finding), !stands(finding) && "there before this change"];
  return {
    rule: { id: `review/${direction}`, title: `Review finding: ${direction}`, help: HELP },
    level: levelOf(finding, fail_on),
    message: lines(
      claim,
      side === "base" && `Removed code: ${finding.quote}`,
      trigger && `Trigger: ${trigger}`,
      fix && `Fix: ${fix}`,
      `(${facts.filter(Boolean).join(", ")})`,
    ),
    // The line of removed code is a line of the old file.
    place: side === "head" ? { file, line: finding.line, endLine: finding.end_line } : { file },
    identity: fingerprint ? [fingerprint.file, fingerprint.definition, fingerprint.code] : [file, finding.quote],
    properties: {
      finding_id,
      severity,
      disposition: finding.disposition,
      proof: finding.proof,
      origin: finding.origin,
    },
  };
}

/** An error is what makes the round fail. */
function levelOf(finding: ReviewFinding, failOn: ReviewFinding["severity"]): Alert["level"] {
  if (!stands(finding)) return "note";
  if (isAtLeast(finding.severity, failOn) || finding.history === "returned") return "error";
  return isAtLeast(finding.severity, "MINOR") ? "warning" : "note";
}
