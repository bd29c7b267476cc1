import type { CommitFiles } from "../git/commit-files.ts";
import type { Config } from "../project/config-schema.ts";
import type { Consent } from "../project/keel/consent.ts";
import type { Run } from "../runs/run.ts";
import type { Omission } from "../system/outcome.ts";
import type { AnswerCache } from "./answer-cache.ts";
import type { Claim, ScanFinding } from "./finding.ts";
import type { Selection } from "./plan/jobs.ts";
import type { Policy } from "./plan/policy.ts";
import type { Target } from "./plan/target.ts";
import type { AreaSummary, OpenQuestion } from "./result.ts";

/** Everything that was settled before the run began. It is JSON data, and stored with the run. */
export interface ScanBrief {
  codename: string;
  /** When the base branch was fetched: for a merge, by the earliest shard. */
  fetchedAt: string;
  live: boolean;
  consent: Consent;
  policy: Policy;
  config: Config;
  slug: string | null;
  target: Target;
  selection: Selection;
  refute: boolean;
  setupNetwork: boolean;
  fresh: boolean;
  maxIssues: number;
  publishSecurity: boolean;
  delegate: string[] | null;
  /** An absolute path. */
  save: string | null;
  /** What the shards found, in place of a fan-out of our own. */
  merged: Harvest<ScanFinding> | null;
  notChecked: Omission[];
}

/** What the scanners of one machine, or of all shards, brought back. */
export interface Harvest<Form = Claim> {
  areas: AreaSummary[];
  reused_jobs: number;
  open_questions: OpenQuestion[];
  findings: Form[];
  skipped: Omission[];
}

/** What each phase of a scan works with. */
export interface Scan {
  run: Run;
  brief: ScanBrief;
  /** Of the scanned commit. */
  files: CommitFiles;
  cache: AnswerCache;
}
