import { fixViews, probeViews } from "../report/review-loop.ts";
import { fixWorkflow } from "../review/loop/fix.ts";
import { probeWorkflow } from "../review/loop/probe.ts";
import { withReport } from "./with-report.ts";

export const resumableFix = withReport(fixWorkflow, fixViews, ({ fixes }) =>
  fixes.some(({ status }) => status === "left" || status === "failed"),
);

export const resumableProbe = withReport(probeWorkflow, probeViews, ({ status }) => status === "fails");
