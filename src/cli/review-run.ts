import { loopViews, postedRoundViews } from "../report/review-loop.ts";
import { needsAttention } from "../review/conclude.ts";
import { loopWorkflow } from "../review/loop/loop.ts";
import { reviewWorkflow } from "../review/round/workflow.ts";
import { printReport } from "./reports.ts";
import { withReport } from "./with-report.ts";

export const resumableReview = withReport(reviewWorkflow, postedRoundViews, needsAttention, (...args) =>
  printReport("review", ...args),
);

export const resumableLoop = withReport(loopWorkflow, loopViews, needsAttention, (...args) =>
  printReport("review", ...args),
);
