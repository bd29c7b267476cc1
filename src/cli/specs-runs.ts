import { judgeWorkflow } from "../check/judge.ts";
import { checkViews } from "../report/check.ts";
import { buildViews, updateViews } from "../report/specs.ts";
import { buildWorkflow } from "../specs/build.ts";
import { updateWorkflow } from "../specs/update.ts";
import { printReport } from "./reports.ts";
import { withReport } from "./with-report.ts";

export const resumableJudge = withReport(
  judgeWorkflow,
  checkViews,
  ({ docs, specs }) => docs.length + (specs?.drifts.length ?? 0) > 0,
  (...args) => printReport("check", ...args),
);

export const resumableBuild = withReport(buildWorkflow, buildViews, ({ gates }) =>
  gates.some(({ level, passed }) => level === "enforced" && !passed),
);

export const resumableUpdate = withReport(updateWorkflow, updateViews, ({ unresolved }) => unresolved.length > 0);
