import type { Category } from "../project/context-index/categories.ts";
import type { Heuristic } from "../project/context-index/heuristic-file.ts";
import type { NewHeuristic } from "../project/context-index/heuristic-store.ts";
import type { LessonText, Proposal, Situation } from "./corrections/proposal.ts";
import type { Verdict } from "./diagnosis/verdict.ts";
import type { Evidence } from "./evidence/gather.ts";

export interface Draft {
  answer: string | null;
  fixCommand: string[] | null;
  lesson: LessonText | null;
}

/** A model, for the three things that rules cannot do. Where it fails, it says so in the notes and adds nothing. */
export interface Advisor {
  diagnose(evidence: Evidence, byRules: Verdict): Promise<Verdict>;
  draft(category: Category, situation: Situation, proposal: Proposal): Promise<Draft | null>;
  /** Those of `others` that say the opposite of the new entry. */
  contradictions(evidence: Evidence, entry: NewHeuristic, others: Heuristic[]): Promise<Heuristic[]>;
  /** Makes the changes once, however often the run is resumed. */
  once<T>(facts: { category: Category; isPending: boolean }, changes: () => Promise<T>): Promise<T>;
}
