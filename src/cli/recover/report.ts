import type { RecoverResult } from "../../recover/result.ts";
import { endingViews, recoverViews } from "../../report/recover.ts";
import type { RunResult } from "../../runs/workflow.ts";
import { redact } from "../../text/redact.ts";
import { oneLine } from "../../text/terminal.ts";
import { exitCodeFor, type OutputFlags, printResult } from "../output.ts";

export function inform(message: string): void {
  process.stderr.write(`signalbox: ${oneLine(redact(message))}\n`);
}

export function report(result: RecoverResult, flags: OutputFlags, hasSeenDiagnosis = false): number {
  if (hasSeenDiagnosis) process.stderr.write("\n");
  printResult(result, hasSeenDiagnosis && process.stdout.isTTY ? endingViews : recoverViews, flags);
  return exitCodeFor(result, result.status !== "ready" && result.status !== "not_stuck", flags);
}

/** For `signalbox resume`, which may show a result many times and so never dispatches. */
export async function resumableRecover() {
  const { recoverWorkflow } = await import("../../recover/agent/workflow.ts");
  return {
    workflow: recoverWorkflow({ inform }),
    report: (result: RunResult<RecoverResult>, flags: OutputFlags) => report(result, flags),
  };
}
