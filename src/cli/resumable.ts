import { type RunResult, unknownWorkflowError, type Workflow } from "../runs/workflow.ts";
import type { Outcome } from "../system/outcome.ts";
import type { OutputFlags } from "./output.ts";

/** A workflow, and how its result is shown by its own command, by `resume` and by `runs wait`. */
export interface Resumable<Options = never, Result extends Outcome = Outcome> {
  workflow: Workflow<Options, Result>;
  /** Prints the result and returns the exit code. `flags` are those that the command was started with. */
  report(result: RunResult<Result>, flags: OutputFlags): number | Promise<number>;
}

/** By workflow name. A row reads: `review: async () => (await import("./review-run.ts")).resumableReview`. */
export const resumables: Record<string, () => Promise<Resumable>> = {
  "review-loop": async () => (await import("./review-run.ts")).resumableLoop,
  "review-fix": async () => (await import("./review-loop-run.ts")).resumableFix,
  "review-probe": async () => (await import("./review-loop-run.ts")).resumableProbe,
  review: async () => (await import("./review-run.ts")).resumableReview,
  scan: async () => (await import("./scan/report.ts")).resumableScan,
  recover: async () => (await import("./recover/report.ts")).resumableRecover(),
  "check-judge": async () => (await import("./specs-runs.ts")).resumableJudge,
  "specs-build": async () => (await import("./specs-runs.ts")).resumableBuild,
  "specs-update": async () => (await import("./specs-runs.ts")).resumableUpdate,
};

export function loadResumable(workflow: string): Promise<Resumable> {
  const load = Object.hasOwn(resumables, workflow) ? resumables[workflow] : undefined;
  if (!load) throw unknownWorkflowError(workflow);
  return load();
}
