export const CATEGORIES = [
  "MISSING_CONTEXT",
  "AMBIGUOUS_SPEC",
  "CONSTRAINT_CONFLICT",
  "NOVEL_PROBLEM",
  "TOOL_FAILURE",
  "BUDGET_EXHAUSTION",
] as const;

export type Category = (typeof CATEGORIES)[number];

/** The one category that a text names, however it is spelled. A template's list of all six names none. */
export function categoryIn(text: string | null): Category | null {
  const spelled = (text ?? "").toUpperCase().replace(/[\s-]+/g, "_");
  const [first, second] = CATEGORIES.filter((category) => spelled.includes(category));
  return first && !second ? first : null;
}

export const RECOVERY_OUTCOMES = ["resolved", "escalated", "deferred"] as const;
export type RecoveryOutcome = (typeof RECOVERY_OUTCOMES)[number];
