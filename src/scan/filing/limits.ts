import type { ScanBrief } from "../context.ts";
import { byPriority, type Claim, isCandidate, setAside } from "../finding.ts";

/** Filing a vulnerability in a public repository would disclose it. */
export function holdSecurity(findings: Claim[], { publishSecurity }: ScanBrief, isPublic: boolean): Claim[] {
  const why = "the repository is public. Report it privately, or pass --publish-security";
  return findings.map((finding) =>
    isPublic && !publishSecurity && isCandidate(finding) && finding.type === "security"
      ? setAside(finding, "security_held", why)
      : finding,
  );
}

export function overLimit(finding: Claim, { maxIssues }: ScanBrief): Claim {
  return setAside(finding, "max_issues", `the scan reached --max-issues ${maxIssues}. The next one files it`);
}

/** What a live scan would leave for the next one. */
export function applyMaxIssues(findings: Claim[], brief: ScanBrief): Claim[] {
  const left = new Set<Claim>(findings.filter(isCandidate).sort(byPriority).slice(brief.maxIssues));
  return findings.map((finding) => (left.has(finding) ? overLimit(finding, brief) : finding));
}
