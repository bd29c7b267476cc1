import type { QuotedCode } from "../drift/specs/brief.ts";
import type { ChangedFiles } from "../drift/specs/changed-files.ts";
import type { CommitNote } from "../git/view.ts";
import type { Outcome } from "../system/outcome.ts";

/** A reference in a doc that held when it was written and does not hold now. */
export interface DocFinding extends CommitNote {
  file: string;
  line: number;
  column: number;
  kind: "path" | "link" | "symbol" | "flag" | "env" | "script" | "value";
  /** As the doc spells it. */
  reference: string;
  /** The new name. That of a file or a folder is its path from the root. */
  renamed_to: string | null;
  /** What the doc would say in place of `reference`. */
  replacement: string | null;
  /** The file that now holds a definition which left its own. */
  moved_to: string | null;
  /** For `value`, the literal that the constant has now. */
  value: string | null;
  /** Whether `fix` rewrites it. */
  fixable: boolean;
  message: string;
}

export interface SpecDrift {
  spec_id: string;
  drift_type: "content_changed" | "anchor_orphaned" | "anchor_missing";
  severity: "high" | "medium" | "low";
  /** As the spec's anchors name them. */
  affected_files: string[];
  summary: string;
  changes: {
    /** As the anchor names it. */
    file: string;
    definition: string | null;
    commit: string | null;
    renamed_to: string | null;
    /** The file's name now, or when it was deleted. */
    current_file: string;
    /** Where the definition starts in `current_file`. Null for a whole file, and for code that has left it. */
    line: number | null;
  }[];
  /** Null unless an agent judged it. */
  judgement: Judgement | null;
}

export interface Judgement {
  verdict: "holds" | "broken" | "unclear";
  reason: string;
  /** Null only when the verdict is unclear. */
  evidence: QuotedCode | null;
}

/** ShadowRepo's check result. */
export interface SpecCheck {
  checked_at: string;
  git_range: string;
  changed_files: ChangedFiles;
  drifts: SpecDrift[];
  /** The drifts whose specs an agent found to hold. They are not in `drifts`. Null when none was asked. */
  held: SpecDrift[] | null;
  new_file_gaps: string[];
  stats: { files_changed: number; specs_affected: number; new_files_unanchored: number; orphaned_anchors: number };
}

export interface CheckResult extends Outcome {
  /** Null without `.shadowrepo/`. */
  specs: SpecCheck | null;
  docs: DocFinding[];
  /** The findings that `fix` rewrote. They are not in `docs`. */
  fixed: DocFinding[];
  /** Null when only specs were asked for. */
  docs_checked: number | null;
}

export type CheckPhase = "reading the repository" | "checking specs" | "reading docs" | "reading history";
