import { type Command, Option } from "commander";
import { addFailOnOption, collect, workingFolder } from "../output.ts";
import type { RecheckFlags } from "../recheck-terminal.ts";
import { addReportOptions } from "../reports.ts";

const EXAMPLES = `
Examples:
  signalbox recheck 42                    is issue 42 still true?
  signalbox recheck --all --label bug     sweep the backlog, most stale first
  gh issue list --json number,title,body,createdAt | signalbox recheck --from -`;

export function addRecheckCommand(program: Command): void {
  const command = program
    .command("recheck")
    .description("tell whether an issue is still true of the code")
    .argument("[issues...]", "N, '#N' or an issue's URL")
    .option("--issue <n>", "the same as giving N", collect)
    .option("--all", "every open issue")
    .option("--label <name>", "with --all, only issues that have this label (repeatable)", collect)
    .option("--from <file>", "read the issues from gh's JSON or a Markdown file, or - for stdin; no network")
    .option("--repo <owner/name>", "the repository on GitHub")
    .option("--since <rev>", "the revision at which the issues were true, in place of their dates")
    .option("--at <rev>", "check this revision in place of the working tree")
    .option("--from-dev", "pipeline mode: short output, and the option to update the issue")
    .addOption(new Option("--update-iter <n>", "2 for the pass after an update").choices(["1", "2"]))
    .addOption(new Option("--decide <what>", "for an ambiguous issue").choices(["proceed", "update", "close", "abort"]))
    .option("--triage-command <command>", "run with the issue's number for --decide update")
    .option("--comment", "keep one comment with the evidence on each ambiguous issue")
    .addHelpText("after", EXAMPLES);
  addFailOnOption(addReportOptions(command, ["html", "github"])).action(
    async (issues: string[], flags: RecheckFlags) => {
      const { runRecheck } = await import("../recheck-terminal.ts");
      await runRecheck(workingFolder(command), [...issues, ...(flags.issue ?? [])], flags);
    },
  );
}
