import { reviewViews } from "../report/review.ts";
import { needsAttention } from "../review/conclude.ts";
import type { ReviewResult } from "../review/result.ts";
import { reviewWorkflow } from "../review/round/workflow.ts";
import type { RunResult } from "../runs/workflow.ts";
import { exitCodeFor, type OutputFlags, printResult } from "./output.ts";

export const resumableReview = {
  workflow: reviewWorkflow,
  report(result: RunResult<ReviewResult>, flags: OutputFlags): number {
    printResult(result, reviewViews, flags);
    return exitCodeFor(result, needsAttention(result), flags);
  },
};
