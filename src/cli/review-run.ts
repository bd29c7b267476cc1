import { reviewViews } from "../report/review.ts";
import { needsAttention } from "../review/conclude.ts";
import type { ReviewChoices } from "../review/options.ts";
import { withPreparedReview } from "../review/plan/prepare.ts";
import type { ReviewResult } from "../review/result.ts";
import { reviewWorkflow } from "../review/round/workflow.ts";
import type { RunResult } from "../runs/workflow.ts";
import { launch } from "./launch.ts";
import { exitCodeFor, type OutputFlags, printResult } from "./output.ts";
import type { RunFlags } from "./run-flags.ts";

export const resumableReview = {
  workflow: reviewWorkflow,
  report(result: RunResult<ReviewResult>, flags: OutputFlags): number {
    printResult(result, reviewViews, flags);
    return exitCodeFor(result, needsAttention(result), flags);
  },
};

export function runReview(flags: ReviewChoices & RunFlags): Promise<void> {
  return withPreparedReview(flags, (request) => launch(resumableReview, request, flags));
}
