import type { Outcome } from "../system/outcome.ts";

export interface Signal {
  kind: "git-drift" | "symbol-missing" | "path-missing" | "code-changed" | "fix-landed" | "dep-resolved";
  description: string;
  evidence: string[];
  /** The bare identifier, the path as the repository had it, or the `path:line` that a scan cited. */
  name: string | null;
  /** The commit that did it. Null where there is none, or the change is not committed yet. */
  commit: string | null;
  renamed_to: string | null;
}

export type Decision = "proceed" | "update" | "close" | "abort";

export interface IssueResult {
  /** Null for a Markdown file that gives none. */
  issue_number: number | null;
  title: string;
  class: "clean" | "informative" | "ambiguous";
  blocking: boolean;
  /** False when one of this issue's checks could not run, so that `clean` proves nothing. */
  complete: boolean;
  /** The commit at which the issue is taken to have been true. Null for one older than the repository. */
  base_commit: string | null;
  signals: Signal[];
  /** Whether this is the pass after an update, which offers no second one. */
  after_update: boolean;
  /** What may be decided. Empty unless the issue is ambiguous and was asked about by itself. */
  options: Decision[];
  decision: Decision | null;
  /** What was written to GitHub. */
  comment: "created" | "updated" | "unchanged" | null;
  closed: boolean;
}

export interface RecheckResult extends Outcome {
  mode: "standalone" | "pipeline" | "sweep";

  /** The base branch and its commit, when the issues were judged against it and not the working tree. */
  judged_against: { branch: string; commit: string } | null;
  /** Most stale first in a sweep. */
  results: IssueResult[];
}

export function signal(
  kind: Signal["kind"],
  description: string,
  evidence: string[],
  more: Partial<Signal> = {},
): Signal {
  return { kind, description, evidence, name: null, commit: null, renamed_to: null, ...more };
}

export function classOf(signals: Signal[]): IssueResult["class"] {
  if (signals.length === 0) return "clean";
  return signals.every(({ kind }) => kind === "git-drift") ? "informative" : "ambiguous";
}

/** Whether the work that this check guards should stop. */
export function needsAttention({ results }: RecheckResult): boolean {
  return results.some(({ blocking, decision }) => blocking && decision !== "proceed");
}
