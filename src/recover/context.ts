import type { Category } from "../project/context-index/categories.ts";
import type { Heuristic } from "../project/context-index/heuristic-file.ts";
import type { NewHeuristic } from "../project/context-index/heuristic-store.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import type { StepEvent } from "../system/progress.ts";
import type { LessonText, Proposal, Situation } from "./corrections/proposal.ts";
import type { Assessment } from "./diagnosis/assessment.ts";
import type { Evidence } from "./evidence/gather.ts";
import type { Dialogue, RecoverOptions } from "./options.ts";

export type RecoverPhase =
  "finding the stall" | "checking infrastructure" | "gathering evidence" | "diagnosing" | "correcting";

/** Who and what one recovery can call on. */
export interface Helpers {
  dialogue?: Dialogue | undefined;
  advisor?: Advisor | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((event: StepEvent<RecoverPhase>) => void) | undefined;
  /** Told what is about to happen, such as a command that will run. */
  inform?: ((message: string) => void) | undefined;
}

export interface Context extends Helpers {
  options: RecoverOptions;
  notes: OutcomeNotes;
  started: Date;
}

export interface Draft {
  answer: string | null;
  fixCommand: string[] | null;
  lesson: LessonText | null;
}

/** A model, for the three things that rules cannot do. Where it fails, it says so in the notes and adds nothing. */
export interface Advisor {
  diagnose(evidence: Evidence, byRules: Assessment): Promise<Assessment>;
  draft(category: Category, situation: Situation, proposal: Proposal): Promise<Draft | null>;
  /** Those of `others` that say the opposite of the new entry. */
  contradictions(evidence: Evidence, entry: NewHeuristic, others: Heuristic[]): Promise<Heuristic[]>;
  /** Makes the changes once, however often the run is resumed. */
  once<T>(facts: { category: Category; isPending: boolean }, changes: () => Promise<T>): Promise<T>;
}
