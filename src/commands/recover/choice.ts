import { taskIdIn } from "../../project/context-index/plan.ts";
import { listBlockers, listTranscripts } from "../../recover/candidates.ts";
import type { Dialogue, RecoverOptions } from "../../recover/options.ts";
import { blockerLine, blockersReport, transcriptLine, transcriptsReport } from "../../recover/report.ts";
import { SignalboxError } from "../../system/errors.ts";
import { print } from "../../terminal/print.ts";
import type { RecoverFlags } from "./flags.ts";

/** What is stuck, when the flags do not say. With nobody to ask, it prints the candidates and gives the exit code. */
export async function chooseSubject(
  flags: RecoverFlags,
  dialogue: Dialogue | undefined,
): Promise<RecoverOptions | number> {
  if (flags.list) return chooseTranscript(flags, dialogue);
  const { task, blocker, report, problem, transcript } = flags;
  if (task !== undefined || blocker || report || problem || transcript) return {};

  const list = await listBlockers(flags);
  if (!dialogue) {
    if (list.blockers.length === 0) {
      throw new SignalboxError(
        "There is no recent blocker. Say what is stuck with --task N or --transcript FILE; --list finds transcripts.",
      );
    }
    const result = { ...list, diagnosis: null, record: null, heuristic: null };
    return print({ report: blockersReport, needsAttention: () => true }, result, flags);
  }
  const choices = list.blockers.map((one) => ({ value: one.path, label: blockerLine(one) }));
  const chosen =
    choices.length > 0 &&
    (await dialogue.choose("Which blocker?", [...choices, { value: "", label: "Something else" }]));
  if (chosen) return { blocker: chosen };
  const said = await dialogue.ask(
    "Which task is stuck? Give its number, describe the problem, or press Enter for recent transcripts.",
  );
  if (!said) return chooseTranscript(flags, dialogue);
  if (/^(task\s*)?\d\S*$/i.test(said)) return { task: said };
  return {
    task: /\btask/i.test(said) ? (taskIdIn(said.replace(/^\W*\d+/, "")) ?? undefined) : undefined,
    problem: said,
  };
}

async function chooseTranscript(flags: RecoverFlags, dialogue: Dialogue | undefined): Promise<RecoverOptions | number> {
  const list = await listTranscripts(flags);
  if (dialogue && list.transcripts.length > 0) {
    const choices = list.transcripts.map((one) => ({ value: one.path, label: transcriptLine(one) }));
    return { transcript: await dialogue.choose("Which transcript?", choices) };
  }
  return print({ report: transcriptsReport }, list, flags);
}
