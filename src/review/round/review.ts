import { startRun } from "../../runs/start.ts";
import type { RunEnd } from "../../runs/workflow.ts";
import type { ReviewOptions } from "../options.ts";
import { withPreparedReview } from "../plan/prepare.ts";
import type { PostedRound } from "../pull-request/post-in-run.ts";
import { reviewWorkflow } from "./workflow.ts";

/** Reviews a change in one round, and stores it. A round that was interrupted on the same tree is resumed. */
export function review(options: ReviewOptions = {}): Promise<RunEnd<PostedRound>> {
  return withPreparedReview(options, (request) => startRun(reviewWorkflow, request, options));
}
