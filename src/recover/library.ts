import type { AgentOptions } from "../runs/options.ts";
import type { RunEvent } from "../runs/progress.ts";
import type { Unfinished } from "../runs/workflow.ts";
import type { StepEvent } from "../system/progress.ts";
import type { Helpers, RecoverPhase } from "./context.ts";
import { ownOptions, type RecoverOptions } from "./options.ts";
import { runRecovery } from "./recover.ts";
import type { RecoverResult } from "./result.ts";

export interface RecoverControls extends Pick<Helpers, "dialogue" | "inform" | "signal"> {
  /** Gets a run's events too, when there is a model. */
  onProgress?(event: StepEvent<RecoverPhase> | RunEvent): void;
}

/**
 * Finds out why an agent is stuck and, once that is confirmed, corrects it and keeps the lesson. A model is used only
 * when `agent` or `agentCommand` names one, and only then can the result be an unfinished run.
 */
export function recover(
  options: RecoverOptions & RecoverControls & { agent?: undefined; agentCommand?: undefined },
): Promise<RecoverResult>;
export function recover(options: RecoverOptions & RecoverControls & AgentOptions): Promise<RecoverResult | Unfinished>;
export async function recover(
  options: RecoverOptions & RecoverControls & AgentOptions,
): Promise<RecoverResult | Unfinished> {
  const { dialogue, inform, signal, onProgress } = options;
  if (!options.agent && !options.agentCommand) return runRecovery(options, { dialogue, inform, signal, onProgress });
  const { recoverRequest, recoverWorkflow } = await import("./agent/workflow.ts");
  const { startRun } = await import("../runs/start.ts");
  const end = await startRun(
    recoverWorkflow({ dialogue, inform, onProgress }),
    await recoverRequest(ownOptions(options)),
    options,
  );
  return end.status === "finished" ? end.result : end;
}
