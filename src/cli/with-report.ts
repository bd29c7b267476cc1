import type { RunResult, Workflow } from "../runs/workflow.ts";
import type { Outcome } from "../system/outcome.ts";
import { exitCodeFor, type OutputFlags, printResult, type Views } from "./output.ts";

/** Makes a row for the table of resumable workflows. */
export function withReport<Options, Result extends Outcome>(
  workflow: Workflow<Options, Result>,
  views: Views<Result>,
  needsAttention: (result: Result) => boolean,
  print: (result: Result, views: Views<Result>, flags: OutputFlags) => void | Promise<void> = printResult,
) {
  return {
    workflow,
    async report(result: RunResult<Result>, flags: OutputFlags) {
      await print(result, views, flags);
      return exitCodeFor(result, needsAttention(result), flags);
    },
  };
}
