import type { ReviewChoices } from "../review/options.ts";
import { withPreparedReview } from "../review/plan/prepare.ts";
import { launch } from "./launch.ts";
import { resumableReview } from "./review-run.ts";
import type { RunFlags } from "./run-flags.ts";

export function runReview(flags: ReviewChoices & RunFlags): Promise<void> {
  return withPreparedReview(flags, (request) => launch(resumableReview, request, flags));
}
