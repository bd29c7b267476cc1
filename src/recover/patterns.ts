import { CATEGORIES, type Category } from "../project/context-index/categories.ts";
import type { StoredRecord } from "../project/context-index/recovery-record.ts";
import { groupBy } from "../system/collections.ts";
import type { RecoveryPattern } from "./result.ts";

const OFTEN = 3;

const RECOMMENDATIONS: Record<Category, string> = {
  MISSING_CONTEXT: "Make these files default context in the plan template.",
  AMBIGUOUS_SPEC: "Have spec review reject criteria that no test could check.",
  CONSTRAINT_CONFLICT: "Say in the constitution which rule wins, or how an exception is granted.",
  NOVEL_PROBLEM: "Add a golden sample before planning work in a new area.",
  TOOL_FAILURE: "Put the set-up in one script, and declare infra_requirements so that the preflight checks it.",
  BUDGET_EXHAUSTION: "Plan smaller tasks.",
};

export function patternsIn(records: Pick<StoredRecord, "category" | "cause">[]): RecoveryPattern[] {
  return CATEGORIES.flatMap((category) => {
    const own = records.filter((record) => record.category === category);
    if (own.length < OFTEN) return [];
    const causes = [...groupBy(own, ({ cause }) => cause)]
      .flatMap(([cause, { length }]) => (cause ? [{ cause, count: length }] : []))
      .sort((a, b) => b.count - a.count);
    return [{ category, count: own.length, causes, recommendation: RECOMMENDATIONS[category] }];
  });
}

export function describePattern({ category, count, causes, recommendation }: RecoveryPattern): string[] {
  return [
    `Pattern detected: ${category} has occurred ${count} times.`,
    ...causes.slice(0, 5).map((one) => `- ${one.cause} (${one.count === 1 ? "once" : `${one.count} times`})`),
    `Recommendation: ${recommendation}`,
  ];
}
