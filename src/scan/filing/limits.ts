import type { ScanBrief } from "../context.ts";
import { byPriority, isCandidate, type ScanFinding, setAside } from "../finding.ts";

/** Filing a vulnerability in a public repository would disclose it. */
export function holdSecurity(
  findings: ScanFinding[],
  { publishSecurity }: ScanBrief,
  isPublic: boolean,
): ScanFinding[] {
  const why = "the repository is public. Report it privately, or pass --publish-security";
  return findings.map((finding) =>
    isPublic && !publishSecurity && isCandidate(finding) && finding.type === "security"
      ? setAside(finding, "security_held", why)
      : finding,
  );
}

export function overLimit(finding: ScanFinding, { maxIssues }: ScanBrief): ScanFinding {
  return setAside(finding, "max_issues", `the scan reached --max-issues ${maxIssues}. The next one files it`);
}

/** What a live scan would leave for the next one. */
export function applyMaxIssues(findings: ScanFinding[], brief: ScanBrief): ScanFinding[] {
  const left = new Set<ScanFinding>(findings.filter(isCandidate).sort(byPriority).slice(brief.maxIssues));
  return findings.map((finding) => (left.has(finding) ? overLimit(finding, brief) : finding));
}
