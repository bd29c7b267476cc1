import type { Label } from "../../github/repository.ts";
import { writeScanMarker } from "../../github/scan-marker.ts";
import { unique } from "../../system/collections.ts";
import { oneLine, truncate } from "../../text/terminal.ts";
import type { Scan, ScanBrief } from "../context.ts";
import { firstSentence } from "../dedupe/rule.ts";
import type { Candidate, Claim } from "../finding.ts";
import { byPriority, isCandidate, placeOf, setAside } from "../finding.ts";
import type { IssueText } from "../result.ts";
import { renderIssueBody } from "./body.ts";

const LONGEST_SUMMARY = 160;

const LABEL_LOOKS: [prefix: string, color: string, description: string][] = [
  ["regression", "d93f0b", "Found by a scan of the codebase"],
  ["severity:blocker", "b60205", "Breaks ordinary use"],
  ["severity:major", "e99695", "A wrong result or a failure for a supported input"],
  ["severity:minor", "fef2c0", "Small or rare harm"],
  ["tier-3", "5319e7", "In a high-risk path"],
  ["type:", "c5def5", ""],
];

export function issueFor({ run, brief }: Scan, finding: Candidate): IssueText {
  const { claim, severity, type, tier, regression_of, line, end_line, probe, probe_output } = finding;
  const summary = truncate(firstSentence(oneLine(claim)).replace(/\.$/, ""), LONGEST_SUMMARY);
  const payload = {
    problem: oneLine(claim),
    location: [placeOf(finding), ...finding.paths.slice(1)].join("; "),
    severity,
    justification: finding.trigger,
    evidence: finding.quote,
    suggested_fix: finding.fix,
    source: "regression",
    regression_of,
    probe,
    probe_output,
  };
  const marker = writeScanMarker({ ...finding.fingerprint, line, end_line, commit: run.commit, run: run.id });
  const ownLabels = ["regression", `severity:${severity}`, `type:${type}`, ...(tier === 3 ? ["tier-3"] : [])];
  return {
    // A title is plain text, but a mention in it still notifies.
    title: (regression_of ? `Possible regression of #${regression_of} — ${summary}` : summary).replace(
      /@(?=\w)/g,
      "@\u200b",
    ),
    body: renderIssueBody(payload, marker),
    labels: unique([...ownLabels, ...brief.policy.labels]),
  };
}

export function labelNamed(name: string): Label {
  const [, color = "ededed", description = ""] = LABEL_LOOKS.find(([prefix]) => name.startsWith(prefix)) ?? [];
  return { name, color, description };
}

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
