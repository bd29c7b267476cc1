import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import spawn from "cross-spawn";
import { recheckConflicts, recheckOptions } from "../recheck/options.ts";
import { recheck } from "../recheck/recheck.ts";
import { optionLabels, recheckReport, signalsShown } from "../recheck/report.ts";
import {
  type Decision,
  type IssueResult,
  needsAttention,
  type RecheckResult,
  recheckResultSchema,
} from "../recheck/result.ts";
import { asText } from "../report/formats/text.ts";
import { messageOf, SignalboxError } from "../system/errors.ts";
import { flag, type OptionsOf } from "../system/options.ts";
import { print, printWarning } from "../terminal/print.ts";
import { createProgressBar } from "../terminal/progress.ts";
import { redact } from "../text/redact.ts";
import { splitWords } from "../text/words.ts";
import { defineCommand, type Invocation } from "./command.ts";

const options = {
  ...recheckOptions,
  issue: flag.list("--issue <n>", "the same as giving N"),
  updateIter: flag.choice("--update-iter <n>", "the pass, where 2 follows an update", ["1", "2"]),
  triageCommand: flag.text("--triage-command <command>", "run with the issue's number for --decide update"),
};
type Flags = OptionsOf<typeof options>;

/** The command line has two flags for what the library takes as `issues` and `afterUpdate`. */
function asInLibrary<Given extends Flags>({ issue = [], updateIter, ...given }: Given) {
  return { afterUpdate: updateIter === "2", ...given, issues: [...(given.issues ?? []), ...issue] };
}

const formats = ["html", "github"] as const;

export const recheckCommand = defineCommand({
  name: "recheck",
  examples: [
    "recheck 42                    is issue 42 still true?",
    "recheck --all --label bug     sweep the backlog, most stale first",
    "gh issue list --json number,title,body,createdAt | signalbox recheck --from -",
  ],
  options,
  conflicts: (given) => recheckConflicts(asInLibrary(given)),
  results: { recheck: recheckResultSchema },
  report: (result: RecheckResult) => recheckReport(result),
  formats,
  needsAttention,
  run: recheck,
  attend,
});

export const commands = [recheckCommand];

/** Runs `recheck` with a progress bar and, where a person is there to answer, a prompt for each decision. */
async function attend(flags: Flags & Invocation): Promise<number> {
  const { cwd, from, triageCommand } = flags;
  const bar = createProgressBar();
  const shown = new Set<number | null>();
  const canAsk = process.stdin.isTTY && process.stdout.isTTY && flags.format === "text" && from !== "-";
  const choose = (issue: IssueResult, mode: RecheckResult["mode"]) => {
    bar.clear();
    shown.add(issue.issue_number);
    return askDecision(issue, mode);
  };
  const result = await recheck({
    ...asInLibrary(flags),
    from: from === "-" ? { name: "standard input", content: await buffer(process.stdin) } : from,
    choose: canAsk ? choose : undefined,
    triage: triageCommand === undefined ? undefined : triageWith(triageCommand, cwd, bar.clear),
    onProgress: bar.show,
    onWait(message) {
      bar.clear();
      printWarning(message);
    },
  }).finally(bar.clear);
  return print({ report: (redacted) => recheckReport(redacted, shown), formats, needsAttention }, result, flags);
}

async function askDecision(issue: IssueResult, mode: RecheckResult["mode"]): Promise<Decision> {
  const { isCancel, select } = await import("@clack/prompts");
  process.stdout.write(`${redact(asText(signalsShown(issue)))}\n\n`);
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
