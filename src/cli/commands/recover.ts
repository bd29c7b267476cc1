import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import {
  CATEGORIES,
  type Category,
  categoryIn,
  RECOVERY_OUTCOMES,
  type RecoveryOutcome,
} from "../../project/context-index/categories.ts";
import { addFailOnOption, addFormatOptions, printResult, workingFolder } from "../output.ts";
import type { RecoverFlags } from "../recover/flags.ts";
import { addRunOptions, numberFrom } from "../run-flags.ts";

const EXAMPLES = `
Examples:
  signalbox recover --list
  signalbox recover --task 3 --report report.md
  signalbox recover --task 3 --report report.md --yes --dispatch 'claude -p'`;

export function addRecoverCommand(program: Command): void {
  const recover = program
    .command("recover")
    .description("find out why an agent is stuck, unblock it, and keep the lesson")
    .optionsGroup("What is stuck (by default, a choice among recent blockers):")
    .option("--task <id>", "a task of the active plan")
    .option("--plan <path>", "the plan, if not the active one")
    .option("--blocker <path>", "a blocker file")
    .option("--report <file>", "the subagent's last report, or - for stdin")
    .option("--problem <text>", "what went wrong, in your own words")
    .option("--transcript <file>", "a Claude Code or Codex transcript")
    .addOption(
      new Option("--list", "this repository's recent transcripts, stalled ones first").conflicts([
        "transcript",
        "task",
        "blocker",
      ]),
    )
    .option("--days <n>", "how far back blockers and transcripts are listed (default: 7)", numberFrom(0))
    .optionsGroup("Answers, for use without a terminal:")
    .option("--yes", "confirm the diagnosis, and let the spec's probes run")
    .option("--category <category>", `confirm this cause instead: ${CATEGORIES.join(", ")}`, category)
    .option("--answer <text>", "the clarification, decision, guide or split")
    .option("--apply-edit", "confirm the edit to the spec or plan")
    .option("--run-fix", "confirm running the tool fix, and then the command that failed")
    .option("--fix-command <command>", "the tool fix, in place of the suggested one")
    .option("--verify-command <command>", "the command that shows whether the fix worked")
    .option("--create-index", "create .context-index/ to keep the record and the lesson")
    .optionsGroup("Options:")
    .option("--dispatch <command>", "start this program with the prompt, on stdin or as its {prompt} argument")
    .option("--no-infra", "skip the preflight (the user's decision, never an agent's)")
    .option("--timeout <seconds>", "for a probe whose system sets none (default: 10)", numberFrom(0.001))
    .addHelpText("after", EXAMPLES)
    .action(async (flags: RecoverFlags, command: Command) => {
      const { runRecover } = await import("../recover/run.ts");
      await runRecover(workingFolder(command), flags);
    });
  addRunOptions(addFailOnOption(addFormatOptions(recover)));
  for (const option of recover.options) {
    if (option.long === "--agent")
      option.description = "claude, codex, api, command or host (default: none, rules alone)";
    if (option.long === "--no-sandbox") option.hideHelp();
  }

  addFormatOptions(recover.command("outcome"))
    .description("say how a recovery turned out")
    .argument("<record>", "the record's path or name")
    .addArgument(new Argument("<outcome>").choices(RECOVERY_OUTCOMES))
    .addHelpText("after", "\nExample:\n  signalbox recover outcome 2026-05-01-sum-lines resolved")
    .action(async (record: string, outcome: RecoveryOutcome, _flags: unknown, command: Command) => {
      const { setRecoveryOutcome } = await import("../../recover/record.ts");
      const { outcomeViews } = await import("../../report/recover.ts");
      // `recover` has the same format flags, and takes them wherever they stand.
      printResult(await setRecoveryOutcome(record, outcome, workingFolder(command)), outcomeViews, recover.opts());
    });
}

function category(text: string): Category {
  const named = categoryIn(text);
  if (named?.length !== text.trim().length) throw new InvalidArgumentError(`Choose one of ${CATEGORIES.join(", ")}.`);
  return named;
}
