import { setMaxListeners } from "node:events";
import { join } from "node:path";
import { messageOf } from "../system/errors.ts";
import { removeFolder } from "../system/folders.ts";
import type { Outcome } from "../system/outcome.ts";
import { redact } from "../text/redact.ts";
import { Budget } from "./budget.ts";
import { CLI_FILE } from "./detach.ts";
import { Dispatcher } from "./dispatcher.ts";
import type { RunParts } from "./exchange.ts";
import { RunPaused } from "./job.ts";
import { hostFolder } from "./job-files.ts";
import { Journal } from "./journal.ts";
import { type RunEvent, Tracker } from "./progress.ts";
import { Run } from "./run.ts";
import { type StoredRun, saveRun } from "./store.ts";
import { writeStored } from "./stored.ts";
import { type RunEnd, type RunResult, unfinished, type Workflow } from "./workflow.ts";
import { Workspace } from "./workspace.ts";

export interface RunControls {
  /** Interrupts the run: its agents and commands are ended, and it can be resumed. */
  signal?: AbortSignal;
  onProgress?(event: RunEvent): void;
}

export const UNCONFINED_WARNING = "Commands ran without a sandbox (--no-sandbox).";

/** Runs the workflow's function once, and stores how that ended. The caller holds the run's lock. */
export async function drive<Options, Result extends Outcome>(
  workflow: Workflow<Options, Result>,
  stored: StoredRun,
  controls: RunControls,
  warnings: string[],
): Promise<RunEnd<Result>> {
  const { id, folder, record } = stored;
  const { settings } = record;
  const interruption = new AbortController();
  const { signal } = interruption;
  setMaxListeners(0, signal);
  const journal = new Journal(folder);
  const onUnconfined = () => journal.unconfined || journal.append({ type: "unconfined" });
  const workspace = new Workspace(stored, { signal, onUnconfined });
  const budget = new Budget(id, journal, settings);
  const parts: RunParts = {
    run: stored,
    settings,
    journal,
    workspace,
    budget,
    signal,
    cli: [process.execPath, CLI_FILE],
  };
  const tracker = new Tracker(id, journal, controls.onProgress);
  const dispatcher = new Dispatcher(parts, tracker);
  const run = new Run(parts, dispatcher, tracker);
  for (const warning of warnings) run.notes.warn(warning);

  // An interrupted run replays its failures, so as to end as it would have. One that did end is resumed to mend them.
  if (record.status === "incomplete") journal.append({ type: "forgive" });
  await saveRun(stored, { status: "running", pending: [], stopped: null, error: null });

  const interrupt = () => interruption.abort(new RunPaused("The run was interrupted."));
  if (controls.signal?.aborted) interrupt();
  controls.signal?.addEventListener("abort", interrupt);
  try {
    tracker.emit("started", `run ${id} ${journal.jobs.size + journal.steps.size > 0 ? "resumed" : "started"}`);
    const result = await workflow.run(run, record.options as Options).catch((error) => {
      if (error instanceof RunPaused || signal.aborted) return null;
      throw error;
    });
    await run.settled();
    if (budget.costWarning) run.notes.warn(budget.costWarning);
    if (result && dispatcher.pending.length === 0 && !signal.aborted) {
      return { status: "finished", result: await finish(parts, run, result) };
    }
    const status = signal.aborted ? "interrupted" : "waiting";
    const pending = signal.aborted ? [] : dispatcher.pending.sort((a, b) => (a.id < b.id ? -1 : 1));
    await saveRun(stored, { status, pending });
    const soFar = run.resultSoFar && { result_so_far: { ...run.resultSoFar, run_id: id, usage: run.usage() } };
    return { ...unfinished(id, status, pending), warnings: run.notes.outcome().warnings, ...soFar };
  } catch (error) {
    interrupt();
    await run.settled();
    await saveRun(stored, { status: "failed", error: redact(messageOf(error)) });
    throw error;
  } finally {
    interrupt();
    controls.signal?.removeEventListener("abort", interrupt);
    await workspace.idle();
    await removeFolder(join(folder, "checkouts"));
  }
}

async function finish<Result extends Outcome>(parts: RunParts, run: Run, own: Result): Promise<RunResult<Result>> {
  const { notes } = run;
  notes.add(own);
  if (parts.journal.unconfined) notes.warn(UNCONFINED_WARNING);
  const outcome = notes.outcome();
  const complete = own.complete && outcome.complete;
  const result = { ...own, ...outcome, complete, run_id: run.id, usage: run.usage() };

  await writeStored(join(parts.run.folder, "result.json"), { result });
  await saveRun(parts.run, {
    status: complete ? "complete" : "incomplete",
    stopped: parts.budget.stop?.reason ?? null,
  });
  await removeFolder(hostFolder(parts.run.folder));
  if (complete) await parts.journal.redact();
  return result;
}
