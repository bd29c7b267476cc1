import { passesConfidenceFilter, sift } from "./aggregate.ts";
import type { Harvest, Scan } from "./context.ts";
import type { Filer } from "./filing/filer.ts";
import { pendingHandoff } from "./filing/handoff.ts";
import { issueFor } from "./filing/issue.ts";
import { asJson, byPriority, type Claim, inList, isCandidate, setAside } from "./finding.ts";
import { WHOLE } from "./options.ts";
import type { Phases } from "./phases.ts";
import type { Handoff, ScanIssue, ScanResult } from "./result.ts";

/** How far a scan has come. Its report is made from this, so one that fails or is interrupted has a report too. */
export interface Standing {
  phases: Phases;
  /** What the scanners have brought so far. Unset until the work is planned. */
  harvest?: () => Harvest;
  /** As the last whole step left them. Unset until they are aggregated. */
  findings?: Claim[];
  duplicatesChecked?: boolean;
  /** No check lies ahead of the candidates among `findings`. */
  settled?: boolean;
  filer?: Filer;
  handoffs: Handoff[];
}

/** The findings that nothing set aside, each with its issue, most severe first. */
function issuesOf(scan: Scan, findings: Claim[]): ScanIssue[] {
  return findings
    .filter(isCandidate)
    .sort(byPriority)
    .map((finding) => ({ ...asJson(finding), ...issueFor(scan, finding), url: null }));
}

export function openedBy(scan: Scan, { findings, opened }: Filer): ScanIssue[] {
  return issuesOf(scan, findings).flatMap((issue) => {
    const url = opened.get(issue.finding_id)?.url;
    return url === undefined ? [] : { ...issue, url };
  });
}

export async function reportOf(scan: Scan, harvest: Harvest, standing: Standing): Promise<ScanResult> {
  const { run, brief } = scan;
  const { filer, settled } = standing;
  // A candidate that had checks ahead of it is review-only, so that nobody takes it for one to file.
  const findings = (filer?.findings ?? standing.findings ?? (await sift(scan, harvest.findings)))
    .map((one) =>
      isCandidate(one) && !settled ? setAside(one, "unverified", "the scan stopped before it was checked") : one,
    )
    .sort(byPriority);
  const opened = filer ? openedBy(scan, filer) : [];
  // Hand-offs start in the order of the issues.
  const handoffs = opened.map((issue, index) => standing.handoffs[index] ?? pendingHandoff(scan, issue));
  const unfiled = issuesOf(scan, findings).filter(({ issue_number }) => issue_number === null);
  const would_open = brief.save ? [] : unfiled;
  const fresh = [...would_open, ...opened];
  const listed = (list: Parameters<typeof inList>[0]) => findings.filter((one) => inList(list, one)).map(asJson);
  const duplicates = listed("duplicates");
  const rated = (level: Claim["severity"]) => fresh.filter(({ severity }) => severity === level).length;
  const { index, count } = brief.selection.shard ?? WHOLE;
  return {
    codename: brief.codename,
    live: brief.live,
    commit: run.commit,
    base_branch: brief.target.branch,
    remote: brief.target.remote,
    behind: brief.target.behind,
    repository: brief.slug,
    consent: brief.consent,
    phases: standing.phases.passed,
    areas: harvest.areas,
    reused_jobs: harvest.reused_jobs,
    open_questions: harvest.open_questions,
    duplicates_checked: standing.duplicatesChecked ?? false,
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
    review_only: listed("review_only"),
    dropped: listed("dropped"),
    handoffs,
    saved: brief.save ? { file: brief.save, shard: `${index}/${count}`, candidates: unfiled.length } : null,
    ...run.notes.outcome(),
  };
}

function passedAggregation(finding: Claim): boolean {
  return passesConfidenceFilter(finding) && !["citation", "repeat", "out_of_scope"].includes(finding.reason ?? "");
}
