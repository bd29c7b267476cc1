import { z } from "zod";
import type { Outcome } from "../system/outcome.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { runFieldsSchema } from "./result.ts";
import type { Run } from "./run.ts";
import type { PendingJob } from "./store.ts";
import { pendingJobSchema } from "./store.ts";
import type { Tool } from "./tool.ts";

/** A command's work with models, as an ordinary async function. `Options` and `Result` are JSON data. */
export interface Workflow<Options, Result extends Outcome> {
  /** Lower-case words with hyphens. The first is that of its command. It starts each run's id. */
  name: string;
  run(run: Run, options: Options): Promise<Result>;
  /** The names of its roles, so that a misspelt one in `--model ROLE=NAME` is an error. */
  roles?: string[];
  /** Every tool that its jobs offer. */
  tools?: Tool[];
}

export type RunResult<Result> = Result & z.infer<typeof runFieldsSchema>;

/** What a run that has no result yet prints. */
export const unfinishedSchema = outcomeSchema.extend({
  run_id: z.string(),
  status: z.enum(["running", "waiting", "interrupted"]),
  pending: z.array(pendingJobSchema),
  result_so_far: outcomeSchema
    .extend(runFieldsSchema.shape)
    .optional()
    .describe("From an interrupted scan: its report as far as it came, in the shape of its result."),
});
export type Unfinished = z.infer<typeof unfinishedSchema>;

export type RunEnd<Result> = { status: "finished"; result: RunResult<Result> } | Unfinished;

export function unfinished(runId: string, status: Unfinished["status"], pending: PendingJob[] = []): Unfinished {
  const why = {
    running: `it is still running. Run \`signalbox runs wait ${runId}\``,
    waiting: `it waits for the answers to its pending jobs. Submit them, then run \`signalbox resume ${runId}\``,
    interrupted: `it was interrupted. Run \`signalbox resume ${runId}\``,
  }[status];
  const not_checked = [{ what: `run ${runId}`, why }];
  return { run_id: runId, status, pending, complete: false, not_checked, skipped: [], warnings: [] };
}
