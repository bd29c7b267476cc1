import { CATEGORIES, type Category } from "../../project/context-index/categories.ts";
import type { Confidence } from "../../project/context-index/heuristic-file.ts";
import type { Evidence } from "../evidence/gather.ts";
import type { Diagnosis } from "../result.ts";
import type { StallKind } from "../transcript/summary.ts";
import type { FoundAnswer } from "./missing-passage.ts";
import type { Sign } from "./rules.ts";

export interface Assessment {
  category: Category | null;
  confidence: Confidence;
  signs: Sign[];
  decidedBy: Diagnosis["decided_by"];
  /** The passage that a model found to hold what was missing. */
  answer?: FoundAnswer | undefined;
  /** Why a model holds that nothing is stuck, whatever the rules saw. */
  dismissal?: string | undefined;
}

/** These rest on how a message is worded, which a model reads better. The others are counted. */
const READ_FROM_WORDS: StallKind[] = [
  "unsupported_claim",
  "contradicted_claim",
  "rejected_fix",
  "repeated_complaint",
  "unanswered_question",
];

/** Nothing is stuck when all that was looked at says so: a transcript with no stall, a report that says DONE. */
export function isStuck({ transcript, accounts, preflight }: Evidence): boolean {
  if (preflight?.passed === false || transcript?.summary.stalls.length) return true;
  return accounts.length > 0 ? accounts.some(({ status }) => status !== "DONE") : !transcript;
}

/** Nothing says that the work is stuck, or nothing but the rules' reading of a message. */
export function mayBeSound(evidence: Evidence): boolean {
  const { transcript } = evidence;
  const stalls = transcript?.summary.stalls.filter(({ kind }) => !READ_FROM_WORDS.includes(kind)) ?? [];
  return !isStuck({
    ...evidence,
    transcript: transcript && { ...transcript, summary: { ...transcript.summary, stalls } },
  });
}

/** The category with the most weight. Confidence needs both weight and a lead over the next category. */
export function weigh(signs: Sign[]): Assessment {
  const [first, second] = CATEGORIES.map((category) => ({ category, weight: weightOf(signs, category) })).sort(
    (a, b) => b.weight - a.weight,
  );
  if (!first?.weight) return { category: null, confidence: "low", signs, decidedBy: "rules" };
  const lead = first.weight - (second?.weight ?? 0);
  const medium = first.weight >= 2.5 && lead >= 1 ? "medium" : "low";
  return {
    category: first.category,
    confidence: first.weight >= 4 && lead >= 2 ? "high" : medium,
    signs,
    decidedBy: "rules",
  };
}

/** The user's word settles the category. The confidence still says how far the evidence bears it out. */
export function overruled(assessment: Assessment, category: Category): Assessment {
  if (category === assessment.category) return assessment;
  const was = assessment.category ? `; the evidence pointed to ${assessment.category}` : "";
  const signs = [{ category, weight: 0, text: `The user chose ${category}${was}.` }, ...assessment.signs];
  return { category, confidence: weightOf(signs, category) >= 2.5 ? "medium" : "low", signs, decidedBy: "user" };
}

/** The signs for the assessment, then those against it that a reader should know of. */
export function evidenceLines({ category, signs }: Assessment, wording: (sign: Sign) => string): string[] {
  const own = signs.filter((sign) => sign.category === category);
  const others = signs.filter(
    (sign) => sign.category !== category && sign.weight > 0 && weightOf(signs, sign.category) >= 1.5,
  );
  if (!category) return ["Nothing in the evidence says why the work stopped."];
  return [...own.map(wording), ...others.map((sign) => `Points to ${sign.category} instead: ${wording(sign)}`)];
}

function weightOf(signs: Sign[], category: Category): number {
  const sum = signs.reduce((all, sign) => (sign.category === category ? all + sign.weight : all), 0);
  return Math.round(sum * 100) / 100;
}
