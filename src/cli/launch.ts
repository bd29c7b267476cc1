import { constants } from "node:os";
import { unfinishedViews } from "../report/runs.ts";
import { openAgent } from "../runs/dispatcher.ts";
import type { RunControls } from "../runs/drive.ts";
import { waitForRun } from "../runs/inspect.ts";
import { requireKnownRoles, resumedSettings } from "../runs/settings.ts";
import { locked, prepareRun, type RunRequest, resumeRun, startRun } from "../runs/start.ts";
import { requireRun, type StoredRun, saveRun } from "../runs/store.ts";
import { type RunEnd, type RunResult, unfinished } from "../runs/workflow.ts";
import type { Outcome } from "../system/outcome.ts";
import { detach, followLog } from "./detach.ts";
import { EXIT, type OutputFlags, printResult } from "./output.ts";
import { createProgressDisplay } from "./progress.ts";
import { loadResumable, type Resumable } from "./resumable.ts";
import { agentOptionsOf, type RunFlags } from "./run-flags.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Starts a workflow from its command, with progress, Ctrl-C and `--detach`. Prints how it ends, and sets the exit code. */
export async function launch<Options, Result extends Outcome>(
  resumable: Resumable<Options, Result>,
  request: RunRequest<Options>,
  flags: RunFlags,
): Promise<void> {
  const options = { ...agentOptionsOf(flags), presentation: flags };
  if (!flags.detach)
    return attend(resumable, flags, (controls) => startRun(resumable.workflow, request, { ...options, ...controls }));
  const { run, warnings } = await prepareRun(resumable.workflow, request, options);
  await runInBackground(run, flags, warnings);
}

/** `chosen` holds the output flags that were given now. The others are as when the run was started. */
export async function resume(runId: string, flags: RunFlags, chosen: Partial<OutputFlags>): Promise<void> {
  const run = await requireRun(runId);
  const resumable = await loadResumable(run.record.workflow);
  const output = outputFlagsOf(run, chosen);
  const options = agentOptionsOf(flags);
  if (!flags.detach || run.record.status === "complete") {
    return attend(resumable, output, (controls) => resumeRun(resumable.workflow, runId, { ...options, ...controls }));
  }
  requireKnownRoles(options, resumable.workflow.roles);
  const settings = await resumedSettings(run.record.settings, options, run.record.root);
  await locked(run, () => saveRun(run, { settings }));
  await runInBackground(run, output, []);
}

export async function wait(
  runId: string,
  timeoutSeconds: number | undefined,
  chosen: Partial<OutputFlags>,
): Promise<void> {
  const run = await requireRun(runId);
  const resumable = await loadResumable(run.record.workflow);
  const end = await waitForRun(runId, { timeoutSeconds, onPoll: followLog(run) });
  process.exitCode = await printEnd(resumable, end, outputFlagsOf(run, chosen));
}

function outputFlagsOf({ record }: StoredRun, chosen: Partial<OutputFlags>): OutputFlags {
  return { format: "text", ...(record.presentation as Partial<OutputFlags> | null), ...chosen };
}

async function runInBackground(run: StoredRun, flags: OutputFlags, warnings: string[]): Promise<void> {
  // Nobody would be there to read that there is no agent.
  await openAgent(run.record.settings);
  await detach(run);
  printResult({ ...unfinished(run.id, "running"), warnings }, unfinishedViews, plainFormat(flags));
}

async function attend<Options, Result extends Outcome>(
  resumable: Resumable<Options, Result>,
  flags: OutputFlags,
  drive: (controls: RunControls) => Promise<RunEnd<Result>>,
): Promise<void> {
  const display = createProgressDisplay();
  const { value, signalCode } = await interruptibly((signal) => drive({ signal, onProgress: display.show })).finally(
    display.close,
  );
  const exitCode = await printEnd(resumable, value, flags);
  process.exitCode = value.status === "interrupted" ? signalCode : exitCode;
}

/** The first Ctrl-C aborts the signal, so that the work can end in order. A second one ends the process. */
async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<{ value: T; signalCode?: number }> {
  const controller = new AbortController();
  let signalCode: number | undefined;
  const stop = (name: NodeJS.Signals) => {
    signalCode = 128 + constants.signals[name];
    if (controller.signal.aborted) process.exit(signalCode);
    controller.abort();
  };
  for (const name of STOP_SIGNALS) process.on(name, stop);
  try {
    const value = await work(controller.signal);
    return { value, signalCode };
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, stop);
  }
}

async function printEnd<Options, Result extends Outcome>(
  resumable: Resumable<Options, Result>,
  end: RunEnd<Result>,
  flags: OutputFlags,
): Promise<number> {
  if (end.status === "finished") return resumable.report(end.result, flags);
  const plain = plainFormat(flags);
  if (end.result_so_far && plain.format !== "json") {
    await resumable.report({ ...(end.result_so_far as RunResult<Result>), warnings: [] }, plain);
  }
  printResult(end, unfinishedViews, plain);
  return end.status === "waiting" ? EXIT.waitingForHost : EXIT.incomplete;
}

/** A run with no result yet has no findings for SARIF or HTML to show. */
function plainFormat({ format }: OutputFlags): OutputFlags {
  return { format: format === "json" || format === "markdown" ? format : "text" };
}
