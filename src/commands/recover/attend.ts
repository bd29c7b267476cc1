import { buffer } from "node:stream/consumers";
import spawn from "cross-spawn";
import { findProject, textOf } from "../../project/context-index/folder.ts";
import { commandWords } from "../../recover/decide.ts";
import { NoPlanError } from "../../recover/evidence/detect.ts";
import { recover } from "../../recover/library.ts";
import { ownOptions } from "../../recover/options.ts";
import { endingReport, recoverReport } from "../../recover/report.ts";
import type { RecoverResult } from "../../recover/result.ts";
import { SignalboxError } from "../../system/errors.ts";
import { follow } from "../../terminal/follow.ts";
import { EXIT, fails, inform, print, printWarning, type View } from "../../terminal/print.ts";
import { oneLine } from "../../text/terminal.ts";
import type { Invocation } from "../command.ts";
import { chooseSubject } from "./choice.ts";
import type { TerminalDialogue } from "./dialogue.ts";
import type { RecoverFlags } from "./flags.ts";

export const recoverView: View<RecoverResult> = {
  report: recoverReport,
  needsAttention: ({ status }) => status !== "ready" && status !== "not_stuck",
};

/** `recover` at a terminal. Only here is anything dispatched, since `resume` may show a result many times. */
export async function attend(flags: RecoverFlags): Promise<number> {
  const dispatch = commandWords(flags.dispatch, "--dispatch");
  const endsElsewhere = flags.agent === "host" || flags.detach;
  const canAsk = process.stdin.isTTY && process.stderr.isTTY && flags.format === "text" && !endsElsewhere;
  const dialogue = canAsk ? (await import("./dialogue.ts")).createDialogue() : undefined;
  if (dialogue) announce(flags);
  const subject = await chooseSubject(flags, dialogue);
  if (typeof subject === "number") return subject;
  const piped = flags.report === "-" && { report: undefined, reportText: await pipedReport() };
  const infra = flags.infra !== false && process.env.ADEV_NO_INFRA !== "1";
  const options = { ...flags, ...subject, ...piped, infra };

  const finish = async (result: RecoverResult) => {
    if (!dialogue && flags.format === "text") announce(flags);
    const hasSeenDiagnosis = dialogue?.hasReviewed && result.diagnosis?.decided_by !== "user";
    if (hasSeenDiagnosis) process.stderr.write("\n");
    const report = hasSeenDiagnosis && process.stdout.isTTY ? endingReport : recoverReport;
    const code = await print({ ...recoverView, report }, result, flags);
    if (dispatch && !result.resume && result.diagnosis)
      printWarning("Nothing was dispatched, since the task is not ready to resume.");
    return dispatch && result.resume ? (await dispatchTo(dispatch, result.resume.prompt, flags)) || code : code;
  };
  if (dialogue || !(flags.agent || flags.agentCommand)) return finish(await converse(options, dialogue));
  const { startRun } = await import("../../runs/start.ts");
  const { recoverRequest, recoverWorkflow } = await import("../../recover/agent/workflow.ts");
  const request = await recoverRequest(ownOptions(options));
  return follow(
    recoverView,
    flags,
    (controls) => startRun(recoverWorkflow({ inform }), request, { ...flags, ...controls }),
    finish,
  );
}

/** It comes before the first question or else the report, so that a refusal stays one line. */
function announce({ task, blocker, transcript, report, problem }: RecoverFlags): void {
  const modes = [
    task !== undefined && `task ${task}`,
    blocker && `blocker ${blocker}`,
    transcript && `transcript ${transcript}`,
    report && `report ${report}`,
    problem && "described problem",
  ];
  process.stderr.write(`Starting agent recovery workflow.\nMode: ${oneLine(modes.find(Boolean) || "interactive")}\n\n`);
}

async function pipedReport(): Promise<string> {
  const text = process.stdin.isTTY ? "" : textOf("--report -", await buffer(process.stdin));
  if (!text.trim()) throw new SignalboxError("--report - got no text. Pipe the report in, or name its file.");
  return text;
}

/** A run's live progress line would draw over the questions, so here each job gets a plain line. */
async function converse(options: RecoverFlags, dialogue: TerminalDialogue | undefined): Promise<RecoverResult> {
  try {
    const onProgress = ({ type, message }: { type: string; message: string }) => type === "step" || inform(message);
    const result = await recover({ ...options, dialogue, inform, onProgress });
    if ("diagnosis" in result) return result;
    throw new SignalboxError(`The run has not finished: ${result.not_checked[0]?.why}.`);
  } catch (error) {
    const plan = error instanceof NoPlanError && (await dialogue?.ask("No plan was found. What is its path?"));
    if (!plan) throw error;
    return converse({ ...options, plan }, dialogue);
  }
}

/** The prompt takes the place of a `{prompt}` argument, which leaves the terminal to the agent, or else goes to its stdin. */
async function dispatchTo([program = "", ...args]: string[], prompt: string, flags: Invocation): Promise<number> {
  const isArgument = args.includes("{prompt}");
  const child = spawn(
    program,
    args.map((word) => (word === "{prompt}" ? prompt : word)),
    {
      cwd: (await findProject(flags.cwd)).root,
      stdio: [isArgument ? "inherit" : "pipe", flags.format === "text" ? "inherit" : process.stderr, "inherit"],
    },
  );
  child.stdin?.on("error", () => {}).end(prompt);
  const code = await new Promise<number | null>((resolve, reject) => {
    child.on("close", resolve);
    child.on("error", (cause) =>
      reject(new SignalboxError(`--dispatch could not start ${program}: ${cause.message}. The recovery is saved.`)),
    );
  });
  if (code === 0) return EXIT.clean;
  printWarning(`${program} ended with ${code === null ? "a signal" : `exit code ${code}`}.`);
  return fails(true, flags) ? EXIT.needsAttention : EXIT.clean;
}
