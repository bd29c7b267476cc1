import type { RunOptions } from "../runs/start.ts";
import type { Unfinished } from "../runs/workflow.ts";
import type { Helpers } from "./context.ts";
import { ownOptions, type RecoverOptions } from "./options.ts";
import { runRecovery } from "./recover.ts";
import type { RecoverResult } from "./result.ts";

/**
 * Finds out why an agent is stuck and, once that is confirmed, corrects it and keeps the lesson. A model is used only
 * when `agent` or `agentCommand` names one, and only then can the result be an unfinished run.
 */
export async function recover(
  options: RecoverOptions & RunOptions & Pick<Helpers, "dialogue" | "inform">,
): Promise<RecoverResult | Unfinished> {
  const { dialogue, inform, signal } = options;
  if (!options.agent && !options.agentCommand) return runRecovery(options, { dialogue, inform, signal });
  const { recoverRequest, recoverWorkflow } = await import("./agent/workflow.ts");
  const { startRun } = await import("../runs/start.ts");
  const end = await startRun(recoverWorkflow({ dialogue, inform }), await recoverRequest(ownOptions(options)), options);
  return end.status === "finished" ? end.result : end;
}
