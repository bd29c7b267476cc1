import { judgeWorkflow } from "../check/judge.ts";
import type { CheckResult } from "../check/result.ts";
import { checkViews } from "../report/check.ts";
import { buildViews, updateViews } from "../report/specs.ts";
import type { RunResult } from "../runs/workflow.ts";
import { buildWorkflow } from "../specs/build.ts";
import { updateWorkflow } from "../specs/update.ts";
import { exitCodeFor, type OutputFlags } from "./output.ts";
import { printReport } from "./reports.ts";
import { withReport } from "./with-report.ts";

export const resumableJudge = {
  workflow: judgeWorkflow,
  async report(result: RunResult<CheckResult>, flags: OutputFlags) {
    await printReport("check", result, checkViews, flags);
    return exitCodeFor(result, result.docs.length + (result.specs?.drifts.length ?? 0) > 0, flags);
  },
};

export const resumableBuild = withReport(buildWorkflow, buildViews, ({ gates }) =>
  gates.some(({ level, passed }) => level === "enforced" && !passed),
);

export const resumableUpdate = withReport(updateWorkflow, updateViews, ({ unresolved }) => unresolved.length > 0);
