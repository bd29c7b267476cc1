import type { Category } from "../../project/context-index/categories.ts";
import { clarify } from "./ambiguous-spec.ts";
import { splitTask } from "./budget-exhaustion.ts";
import { settleConflict } from "./constraint-conflict.ts";
import { supplyContext } from "./missing-context.ts";
import { writeGuide } from "./novel-problem.ts";
import type { Corrector } from "./proposal.ts";
import { fixTool } from "./tool-failure.ts";

export const correctors: Record<Category, Corrector> = {
  MISSING_CONTEXT: supplyContext,
  AMBIGUOUS_SPEC: clarify,
  CONSTRAINT_CONFLICT: settleConflict,
  NOVEL_PROBLEM: writeGuide,
  TOOL_FAILURE: fixTool,
  BUDGET_EXHAUSTION: splitTask,
};
