import { reviewPlanViews } from "../report/review-plan.ts";
import type { ReviewChoices } from "../review/options.ts";
import { planReview } from "../review/plan/preview.ts";
import { SignalboxError } from "../system/errors.ts";
import { exitCodeFor, printResult, requirePlain } from "./output.ts";
import { agentOptionsOf, type RunFlags } from "./run-flags.ts";

export async function printReviewPlan(flags: ReviewChoices & RunFlags): Promise<void> {
  requirePlain(flags);
  const announce = (message: string) => process.stderr.write(`signalbox: ${message}\n`);
  const plan = await planReview({ ...flags, ...agentOptionsOf(flags), announce });
  printResult(plan, reviewPlanViews, flags);
  if (plan.refusal) throw new SignalboxError(plan.refusal);
  process.exitCode = exitCodeFor(plan, false, flags);
}
