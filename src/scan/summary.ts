import { passesConfidenceFilter } from "./aggregate.ts";
import type { Harvest, Scan } from "./context.ts";
import { issueFor } from "./filing/issue.ts";
import { byPriority, inList, isCandidate, type ScanFinding } from "./finding.ts";
import type { Handoff, ScanIssue, ScanResult } from "./result.ts";

/** Where the work on a harvest ended. */
export interface Ending {
  findings: ScanFinding[];
  duplicatesChecked: boolean;
  opened: ScanIssue[];
  handoffs: Handoff[];
}

/** The findings that nothing set aside, each with its issue, most severe first. */
function issuesOf(scan: Scan, findings: ScanFinding[]): ScanIssue[] {
  return findings
    .filter(isCandidate)
    .sort(byPriority)
    .map((finding) => ({ ...finding, ...issueFor(scan, finding), url: null }));
}

/** `filed` holds the address of each issue, by finding id. */
export function openedOf(scan: Scan, findings: ScanFinding[], filed: Map<string, { url: string }>): ScanIssue[] {
  return issuesOf(scan, findings).flatMap((issue) => {
    const url = filed.get(issue.finding_id)?.url;
    return url === undefined ? [] : { ...issue, url };
  });
}

export function summarise(scan: Scan, harvest: Harvest, ending: Ending, phases: ScanResult["phases"]): ScanResult {
  const { run, brief } = scan;
  const { opened, handoffs } = ending;
  const findings = ending.findings.toSorted(byPriority);
  const unfiled = issuesOf(scan, findings).filter(({ issue_number }) => issue_number === null);
  const would_open = brief.save ? [] : unfiled;
  const fresh = [...would_open, ...opened];
  const duplicates = findings.filter((finding) => inList("duplicates", finding));
  const rated = (level: ScanFinding["severity"]) => fresh.filter(({ severity }) => severity === level).length;
  const { index, count } = brief.selection.shard ?? { index: 1, count: 1 };
  return {
    codename: brief.codename,
    live: brief.live,
    commit: run.commit,
    base_branch: brief.target.branch,
    remote: brief.target.remote,
    behind: brief.target.behind,
    repository: brief.slug,
    consent: brief.consent,
    phases,
    areas: harvest.areas,
    reused_jobs: harvest.reused_jobs,
    open_questions: harvest.open_questions,
    duplicates_checked: ending.duplicatesChecked,
    funnel: {
      raw_findings: findings.length,
      after_confidence_filter: findings.filter(passedAggregation).length,
      duplicates_skipped: duplicates.length,
      promoted_regressions: fresh.filter(({ regression_of }) => regression_of !== null).length,
      issues_opened: opened.length,
      ship_handoffs: handoffs.length,
    },
    severities: { blocker: rated("blocker"), major: rated("major"), minor: rated("minor") },
    would_open,
    opened,
    duplicates,
    review_only: findings.filter((finding) => inList("review_only", finding)),
    dropped: findings.filter((finding) => inList("dropped", finding)),
    handoffs,
    saved: brief.save ? { file: brief.save, shard: `${index}/${count}`, candidates: unfiled.length } : null,
    ...run.notes.outcome(),
  };
}

function passedAggregation(finding: ScanFinding): boolean {
  return passesConfidenceFilter(finding) && !["citation", "repeat", "out_of_scope"].includes(finding.reason ?? "");
}
