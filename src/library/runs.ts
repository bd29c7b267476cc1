import { judgeWorkflow } from "../check/judge.ts";
import { recoverWorkflow } from "../recover/agent/workflow.ts";
import { fixWorkflow } from "../review/loop/fix.ts";
import { loopWorkflow } from "../review/loop/loop.ts";
import { probeWorkflow } from "../review/loop/probe.ts";
import { reviewWorkflow } from "../review/round/workflow.ts";
import { callTool } from "../runs/host.ts";
import { type RunOptions, resumeRun } from "../runs/start.ts";
import { requireRun } from "../runs/store.ts";
import { type RunEnd, unknownWorkflowError, type Workflow } from "../runs/workflow.ts";
import { scanWorkflow } from "../scan/workflow.ts";
import { buildWorkflow } from "../specs/build.ts";
import { updateWorkflow } from "../specs/update.ts";
import type { Outcome } from "../system/outcome.ts";

/** All that can be resumed. The command line has a table of its own, which loads each on demand and prints its result. */
export const workflows: Workflow<never, Outcome>[] = [
  judgeWorkflow,
  buildWorkflow,
  updateWorkflow,
  reviewWorkflow,
  fixWorkflow,
  loopWorkflow,
  probeWorkflow,
  scanWorkflow,
  recoverWorkflow(),
];

/** Goes on with a run, whose result is that of the function that started it. Options replace the run's own. */
export async function resume<Result extends Outcome = Outcome>(
  runId: string,
  options: RunOptions = {},
): Promise<RunEnd<Result>> {
  return resumeRun((await workflowOf(runId)) as Workflow<never, Result>, runId, options);
}

/** Runs one of the helpers that a waiting job lists in `tools`, and returns what it says. */
export async function callHelper(
  runId: string,
  jobId: string,
  name: string,
  input: unknown,
  { signal }: { signal?: AbortSignal } = {},
): Promise<string> {
  return callTool((await workflowOf(runId)).tools ?? [], { runId, jobId, name, input }, signal);
}

async function workflowOf(runId: string): Promise<Workflow<never, Outcome>> {
  const { record } = await requireRun(runId);
  const workflow = workflows.find(({ name }) => name === record.workflow);
  if (workflow) return workflow;
  throw unknownWorkflowError(record.workflow);
}
