import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import spawn from "cross-spawn";
import { recheck } from "../recheck/recheck.ts";
import { type Decision, type IssueResult, needsAttention, type RecheckResult } from "../recheck/result.ts";
import { optionLabels, recheckViews, signalsText } from "../report/recheck.ts";
import { messageOf, SignalboxError } from "../system/errors.ts";
import { redact } from "../text/redact.ts";
import { splitWords } from "../text/words.ts";
import { exitCodeFor, type OutputFlags, printWarning } from "./output.ts";
import { createProgressBar } from "./progress-bar.ts";
import { printReport } from "./reports.ts";

export interface RecheckFlags extends OutputFlags {
  issue?: string[];
  all?: boolean;
  label?: string[];
  from?: string;
  repo?: string;
  since?: string;
  at?: string;
  fromDev?: boolean;
  updateIter?: "1" | "2";
  decide?: Decision;
  triageCommand?: string;
  comment?: boolean;
}

/** Runs `recheck` with a progress bar and, where a person is there to answer, a prompt for each decision. */
export async function runRecheck(cwd: string, issues: string[], flags: RecheckFlags): Promise<void> {
  const { all, repo, since, at, fromDev, decide, comment, triageCommand } = flags;
  const bar = createProgressBar();
  const shown = new Set<number | null>();
  const canAsk = process.stdin.isTTY && process.stdout.isTTY && flags.format === "text" && flags.from !== "-";
  const choose = (issue: IssueResult, mode: RecheckResult["mode"]) => {
    bar.clear();
    shown.add(issue.issue_number);
    return askDecision(issue, mode);
  };
  const result = await recheck({
    ...{ cwd, issues, all, repo, since, at, fromDev, decide, comment },
    labels: flags.label,
    from: flags.from === "-" ? { name: "standard input", content: await buffer(process.stdin) } : flags.from,
    afterUpdate: flags.updateIter === "2",
    choose: canAsk ? choose : undefined,
    triage: triageCommand === undefined ? undefined : triageWith(triageCommand, cwd, bar.clear),
    onProgress: bar.show,
    onWait(message) {
      bar.clear();
      printWarning(message);
    },
  }).finally(bar.clear);
  await printReport("recheck", result, recheckViews(shown), flags);
  process.exitCode = exitCodeFor(result, needsAttention(result), flags);
}

async function askDecision(issue: IssueResult, mode: RecheckResult["mode"]): Promise<Decision> {
  const { isCancel, select } = await import("@clack/prompts");
  process.stdout.write(`${redact(signalsText(issue))}\n\n`);
  const labels = optionLabels(issue, mode);
  const options = issue.options.map((value) => ({ value, label: labels[value][0] }));
  const answer = await select<Decision>({ message: "The code has moved on. What now?", options });
  return isCancel(answer) ? "abort" : answer;
}

/** The command keeps the terminal, since it may be an editor. Its output goes to stderr, away from our result. */
function triageWith(command: string, cwd: string, before: () => void): (issueNumber: number) => Promise<void> {
  const [program, ...args] = splitWords(command) ?? [];
  if (!program)
    throw new SignalboxError("--triage-command is empty or has an unclosed quote. Write it as 'PROGRAM ARG…'.");
  return async (number) => {
    before();
    const child = spawn(program, [...args, String(number)], { cwd, stdio: ["inherit", process.stderr, "inherit"] });
    const [code] = await once(child, "close").catch((error) => {
      throw new SignalboxError(`Cannot start the triage command (${messageOf(error)}). Check --triage-command.`);
    });
    if (code !== 0)
      throw new SignalboxError(`The triage command failed (exit ${code}). Mend it, or edit issue #${number} yourself.`);
  };
}
