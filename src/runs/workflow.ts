import { SignalboxError } from "../system/errors.ts";
import type { Outcome } from "../system/outcome.ts";
import type { RunUsage } from "./progress.ts";
import type { Run } from "./run.ts";
import type { PendingJob } from "./store.ts";
import type { Tool } from "./tool.ts";

/** A command's work with models, as an ordinary async function. `Options` and `Result` are JSON data. */
export interface Workflow<Options, Result extends Outcome> {
  /** Lower-case words with hyphens. It starts each run's id, and is the key in the table of resumable workflows. */
  name: string;
  run(run: Run, options: Options): Promise<Result>;
  /** The names of its roles, so that a misspelt one in `--model ROLE=NAME` is an error. */
  roles?: string[];
  /** Every tool that its jobs offer. */
  tools?: Tool[];
}

export type RunResult<Result> = Result & { run_id: string; usage: RunUsage };

/** What a run that has no result yet prints. */
export interface Unfinished extends Outcome {
  run_id: string;
  status: "running" | "waiting" | "interrupted";
  pending: PendingJob[];
  /** From an interrupted scan: its report as far as it came, in the shape of its result. */
  result_so_far?: RunResult<Outcome>;
}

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

export function unknownWorkflowError(name: string): SignalboxError {
  return new SignalboxError(`This release of signalbox has no ${name} to resume. Use the one that started it.`);
}
