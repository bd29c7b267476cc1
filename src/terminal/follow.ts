import { constants } from "node:os";
import { unfinishedReport } from "../report/runs.ts";
import type { RunControls } from "../runs/drive.ts";
import type { RunEvent } from "../runs/progress.ts";
import type { RunEnd, RunResult } from "../runs/workflow.ts";
import type { Outcome } from "../system/outcome.ts";
import { EXIT, type OutputFlags, print, type View } from "./print.ts";
import { createProgressDisplay } from "./progress.ts";

export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * Shows a run's progress, prints how it ends, and gives the exit code. Once the run has started, the first Ctrl-C lets
 * it stop in order, and a second ends the process.
 */
export async function follow<Result extends Outcome>(
  view: Partial<View<NoInfer<Result>>>,
  flags: OutputFlags,
  drive: (controls: RunControls) => Promise<RunEnd<Result>>,
  finish = (result: RunResult<Result>) => print(view, result, flags),
): Promise<number> {
  const display = createProgressDisplay();
  const interruption = new AbortController();
  let signalCode: number | undefined;
  const stop = (name: NodeJS.Signals) => {
    signalCode = 128 + constants.signals[name];
    if (interruption.signal.aborted) process.exit(signalCode);
    interruption.abort();
  };
  const onProgress = (event: RunEvent) => {
    if (event.type === "started") for (const name of STOP_SIGNALS) process.off(name, stop).on(name, stop);
    display.show(event);
  };
  const end = await drive({ signal: interruption.signal, onProgress }).finally(() => {
    for (const name of STOP_SIGNALS) process.off(name, stop);
    display.close();
  });
  if (end.status === "finished") return finish(end.result);
  const exitCode = await printEnd(view, end, flags);
  // Only a run that was detached is still running now, as it was asked to.
  return end.status === "running" ? EXIT.clean : (signalCode ?? exitCode);
}

export async function printEnd<Result extends Outcome>(
  view: Partial<View<NoInfer<Result>>>,
  end: RunEnd<Result>,
  flags: OutputFlags,
): Promise<number> {
  if (end.status === "finished") return print(view, end.result, flags);
  // A run with no result yet has no findings for SARIF or a page to show.
  const format = flags.format === "json" || flags.format === "markdown" ? flags.format : "text";
  if (end.result_so_far && format !== "json") {
    await print(view, { ...(end.result_so_far as RunResult<Result>), warnings: [] }, { format });
  }
  await print({ report: unfinishedReport }, end, { format });
  return end.status === "waiting" ? EXIT.waitingForHost : EXIT.incomplete;
}
