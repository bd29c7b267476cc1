import type { Category, RecoveryOutcome } from "../project/context-index/categories.ts";
import type { Confidence } from "../project/context-index/heuristic-file.ts";
import type { Outcome } from "../system/outcome.ts";
import type { PreflightReport } from "./preflight/report.ts";
import type { TranscriptSummary } from "./transcript/session.ts";

export interface RecoverResult extends Outcome {
  /**
   * `unconfirmed`: nothing was written. `pending`: the correction waits for what `needs` lists.
   * `blocked`: the preflight or the tool fix failed. `ready`: the agent can resume.
   */
  status: "not_stuck" | "unconfirmed" | "pending" | "blocked" | "ready";
  task: { id: string; title: string; plan: string; specialist: string | null; depends_on: string[] } | null;
  evidence: EvidenceSummary;
  transcript: TranscriptSummary | null;
  /** Null when neither spec nor plan declares infrastructure. */
  preflight: PreflightReport | null;
  diagnosis: Diagnosis | null;
  correction: Correction | null;
  /** The questions that are still open, each with the flag that answers it. */
  needs: { flag: string; question: string }[];
  /** `command` is null for work with neither a plan nor a transcript. */
  resume: { command: string | null; prompt: string } | null;
  /** The path of the recovery record. */
  record: string | null;
  outcome: RecoveryOutcome | null;
  patterns: RecoveryPattern[];
  heuristic: { id: string; scope: string; confidence: Confidence; contradicts: string[] } | null;
}

export interface EvidenceSummary {
  packet: "found" | "reconstructed" | "missing";
  /** Blockers and reports, each with the status that it states. */
  reports: { source: string; status: string | null }[];
  spec: string | null;
  error_output: boolean;
  /** Null outside a git repository. */
  changed_files: string[] | null;
}

export interface Diagnosis {
  /** Null when no evidence points to any category. */
  category: Category | null;
  confidence: Confidence;
  evidence: string[];
  action: string;
  decided_by: "rules" | "agent" | "user";
}

/** What is proposed or, once confirmed, was done. */
export interface Correction {
  /** What the user has to see to decide, such as the two sides of a conflict. */
  details: string[];
  /** What the resumed agent is told. Null while that waits for an answer. */
  guidance: string | null;
  edit: { path: string; text: string; applied: boolean } | null;
  /** `verified` is null until the failed command has run again. */
  fix: {
    command: string | null;
    verify_command: string | null;
    folder: string;
    ran: boolean;
    verified: boolean | null;
  } | null;
  /** What was done, a sentence each. */
  done: string[];
  /** The files that the correction wrote. */
  files: string[];
}

/** A category that the records name three times or more. */
export interface RecoveryPattern {
  category: Category;
  count: number;
  causes: { cause: string; count: number }[];
  recommendation: string;
}
