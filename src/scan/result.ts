import type { Phase } from "../project/keel/activity.ts";
import type { Consent, ConsentScope } from "../project/keel/consent.ts";
import type { Outcome } from "../system/outcome.ts";
import type { ScanFinding } from "./finding.ts";

export interface AreaSummary {
  name: string;
  files: number;
  lines: number;
  jobs: number;
}

/** An area whose scanner gave no answer, or left files unread. */
export interface OpenQuestion {
  area: string;
  job: string;
  why: string;
  files: string[];
}

export interface IssueText {
  title: string;
  body: string;
  labels: string[];
}

/** A finding with the issue that is, or would be, filed for it. */
export interface ScanIssue extends ScanFinding, IssueText {
  url: string | null;
}

export interface Handoff {
  issue_number: number;
  url: string | null;
  approved_mutation_scopes: ConsentScope[];
  /** `pending` is for you to hand over. `interrupted` was started and did not end, and is never started again. */
  status: "pending" | "done" | "failed" | "interrupted";
  exit_code: number | null;
  /** The end of what the delegate printed. */
  output: string | null;
}

/** Each raw finding is in exactly one of the five lists, or else saved in the shard's file. */
export interface ScanResult extends Outcome {
  codename: string;
  live: boolean;
  commit: string;
  base_branch: string;
  /** Null when the local branch is canonical. */
  remote: string | null;
  /** Commits of the scanned branch that the user's HEAD lacks. */
  behind: number;
  /** `owner/name` on GitHub. */
  repository: string | null;
  consent: Consent;
  phases: { phase: Phase; at: string }[];
  areas: AreaSummary[];
  /** Scanner jobs that an earlier scan's answer stood in for. */
  reused_jobs: number;
  open_questions: OpenQuestion[];
  /** False when existing issues could not be listed in full, and for a shard. */
  duplicates_checked: boolean;
  funnel: {
    raw_findings: number;
    after_confidence_filter: number;
    duplicates_skipped: number;
    promoted_regressions: number;
    issues_opened: number;
    ship_handoffs: number;
  };
  /** Of `would_open` and `opened`. */
  severities: Record<"blocker" | "major" | "minor", number>;
  /** In a live scan, those that a failure kept from being filed. */
  would_open: ScanIssue[];
  opened: ScanIssue[];
  duplicates: ScanFinding[];
  review_only: ScanFinding[];
  dropped: ScanFinding[];
  handoffs: Handoff[];
  /** With `save`: the file, and how many candidates it holds for the merge. */
  saved: { file: string; shard: string; candidates: number } | null;
}

/** Whether the scan found something real that nobody has filed or declined before. */
export function hasNewFindings({ would_open, opened, review_only }: ScanResult): boolean {
  const isHeld = ({ reason }: ScanFinding) => reason === "security_held" || reason === "max_issues";
  return would_open.length + opened.length > 0 || review_only.some(isHeld);
}
