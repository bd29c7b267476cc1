import { judgeWorkflow } from "../check/judge.ts";
import { checkViews } from "../report/check.ts";
import { buildViews, updateViews } from "../report/specs.ts";
import type { RunResult, Workflow } from "../runs/workflow.ts";
import { buildWorkflow } from "../specs/build.ts";
import { updateWorkflow } from "../specs/update.ts";
import type { Outcome } from "../system/outcome.ts";
import { exitCodeFor, type OutputFlags, printResult, type Views } from "./output.ts";

function resumable<Options, Result extends Outcome>(
  workflow: Workflow<Options, Result>,
  views: Views<Result>,
  needsAttention: (result: Result) => boolean,
) {
  return {
    workflow,
    report(result: RunResult<Result>, flags: OutputFlags) {
      printResult(result, views, flags);
      return exitCodeFor(result, needsAttention(result), flags);
    },
  };
}

export const resumableJudge = resumable(
  judgeWorkflow,
  checkViews,
  ({ docs, specs }) => docs.length + (specs?.drifts.length ?? 0) > 0,
);

export const resumableBuild = resumable(buildWorkflow, buildViews, ({ gates }) =>
  gates.some(({ level, passed }) => level === "enforced" && !passed),
);

export const resumableUpdate = resumable(updateWorkflow, updateViews, ({ unresolved }) => unresolved.length > 0);
