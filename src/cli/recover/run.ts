import { buffer } from "node:stream/consumers";
import { textOf } from "../../project/context-index/folder.ts";
import { commandWords } from "../../recover/decide.ts";
import { NoPlanError } from "../../recover/evidence/detect.ts";
import { recover } from "../../recover/library.ts";
import { ownOptions, type RecoverOptions } from "../../recover/options.ts";
import type { RecoverResult } from "../../recover/result.ts";
import { SignalboxError } from "../../system/errors.ts";
import { printWarning } from "../output.ts";
import { agentOptionsOf } from "../run-flags.ts";
import { chooseSubject } from "./choice.ts";
import type { TerminalDialogue } from "./dialogue.ts";
import { dispatchTo } from "./dispatch.ts";
import type { RecoverFlags } from "./flags.ts";
import { inform, report } from "./report.ts";

export async function runRecover(cwd: string, flags: RecoverFlags): Promise<void> {
  const dispatch = commandWords(flags.dispatch, "--dispatch");
  const usesAgent = !!(flags.agent || flags.agentCommand);
  const endsElsewhere = flags.agent === "host" || flags.detach;
  if (flags.detach && !usesAgent)
    throw new SignalboxError("--detach is for a run with a model. Add --agent, or leave it out.");
  if (dispatch && endsElsewhere)
    throw new SignalboxError("--dispatch cannot wait for --agent host or --detach. Leave one out.");
  const canAsk = process.stdin.isTTY && process.stderr.isTTY && flags.format === "text" && !endsElsewhere;
  const dialogue = canAsk ? (await import("./dialogue.ts")).createDialogue() : undefined;
  const subject = await chooseSubject(cwd, flags, dialogue);
  if (!subject) return;
  const piped = flags.report === "-" && { report: undefined, reportText: await pipedReport() };
  const infra = flags.infra && process.env.ADEV_NO_INFRA !== "1";
  const options = ownOptions({ ...flags, ...subject, ...piped, cwd, infra });

  const finish = async (result: RecoverResult) => {
    const code = report(result, flags, dialogue?.hasReviewed && result.diagnosis?.decided_by !== "user");
    if (dispatch && !result.resume && result.diagnosis)
      printWarning("Nothing was dispatched, since the task is not ready to resume.");
    return dispatch && result.resume ? (await dispatchTo(dispatch, result.resume.prompt, cwd, flags)) || code : code;
  };
  if (usesAgent && !dialogue) {
    const { launch } = await import("../launch.ts");
    const { recoverRequest, recoverWorkflow } = await import("../../recover/agent/workflow.ts");
    return launch({ workflow: recoverWorkflow({ inform }), report: finish }, await recoverRequest(options), flags);
  }
  process.exitCode = await finish(await attend(options, flags, dialogue));
}

async function pipedReport(): Promise<string> {
  const text = process.stdin.isTTY ? "" : textOf("--report -", await buffer(process.stdin));
  if (!text.trim()) throw new SignalboxError("--report - got no text. Pipe the report in, or name its file.");
  return text;
}

/** A run's live progress line would draw over the questions, so here each job gets a plain line. */
async function attend(
  options: RecoverOptions,
  flags: RecoverFlags,
  dialogue: TerminalDialogue | undefined,
): Promise<RecoverResult> {
  try {
    const onProgress = ({ type, message }: { type: string; message: string }) => type === "step" || inform(message);
    const result = await recover({ ...options, ...agentOptionsOf(flags), dialogue, inform, onProgress });
    if ("diagnosis" in result) return result;
    throw new SignalboxError(`The run has not finished: ${result.not_checked[0]?.why}.`);
  } catch (error) {
    const plan = error instanceof NoPlanError && (await dialogue?.ask("No plan was found. What is its path?"));
    if (!plan) throw error;
    return attend({ ...options, plan }, flags, dialogue);
  }
}
