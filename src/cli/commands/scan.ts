import { type Command, Option } from "commander";
import { DEFAULT_MAX_ISSUES } from "../../scan/options.ts";
import { addFailOnOption, addFormatOptions, workingFolder } from "../output.ts";
import { addReportOptions } from "../reports.ts";
import { addRunOptions, numberFrom } from "../run-flags.ts";

const EXAMPLES = `
Examples:
  signalbox scan plan                    the areas and the number of jobs, with no agent
  signalbox scan --area src              a dry run of one area
  signalbox scan --live --approve-scope filesystem,git,github
  signalbox scan --shard 1/4 --save 1.json
  signalbox scan --merge 1.json 2.json 3.json 4.json`;

const load = () => import("../scan/actions.ts");

/** `scan` takes a flag that it shares with a subcommand, wherever on the line it stands. */
function flagsOf<Flags>(command: Command): Flags & { cwd: string } {
  return { ...command.optsWithGlobals(), cwd: workingFolder(command) } as Flags & { cwd: string };
}

export function addScanCommand(program: Command): void {
  const scan = program.command("scan").description("find what is broken on the base branch, and file each bug once");
  addPlanOptions(scan)
    .optionsGroup("Findings:")
    .option("--no-refute", "skip the refuter that tries to disprove each finding")
    .option("--setup-network", "let the configured set-up download, before probes run")
    .option("--fresh", "ask again, where an earlier scan's answer would be reused")
    .option(
      "--max-issues <n>",
      `file at most this many, most severe first (default: ${DEFAULT_MAX_ISSUES})`,
      numberFrom(0, true),
    )
    .option("--publish-security", "file security findings in a public repository too")
    .option("--delegate <command>", "run this program for each opened issue")
    .option("--save <file>", "write the findings for --merge, and file nothing")
    .option("--merge <files...>", "take the findings from saved shards")
    .addHelpText("after", EXAMPLES);
  addFailOnOption(addReportOptions(addRunOptions(scan))).action(async (_flags, command: Command) =>
    (await load()).runScan(flagsOf(command)),
  );

  addFormatOptions(addPlanOptions(scan.command("plan")))
    .description("show the areas, the jobs, the contract and the consent")
    .addHelpText("after", "\nExample:\n  signalbox scan plan --live --json")
    .action(async (_flags, command: Command) => (await load()).runPlan(flagsOf(command)));

  addFormatOptions(scan.command("validate"))
    .description("check .keel/project.yaml and signalbox.yaml")
    .argument("[files...]", "these files, in place of the repository's")
    .addHelpText("after", "\nExample:\n  signalbox scan validate")
    .action(async (files: string[], _flags, command: Command) => (await load()).runValidate(files, flagsOf(command)));

  addFormatOptions(scan.command("render"))
    .description("print the issue body for a finding")
    .requiredOption("--payload <file>", "the finding as JSON, or - for stdin")
    .addHelpText("after", "\nExample:\n  signalbox scan render --payload finding.json")
    .action(async (_flags, command: Command) => (await load()).runRender(flagsOf(command)));
}

function addPlanOptions(command: Command): Command {
  const append = (value: string, earlier: string[] = []) => [...earlier, value];
  const appendList = (list: string, earlier: string[] = []) => [...earlier, ...list.split(",")];
  return command
    .optionsGroup("What to scan:")
    .addOption(new Option("--scope <scope>", "every file, or those that HEAD changed").choices(["full", "changed"]))
    .option("--since <rev>", "only the files changed between this revision and HEAD")
    .option("--area <names>", "only these areas (repeatable, or with commas)", appendList)
    .option("--paths <paths...>", "only these files, folders or globs")
    .option("--at <rev>", "an earlier commit of the base branch, in place of its head")
    .option("--shard <i/n>", "only the i-th of n shares of the jobs")
    .optionsGroup("Filing:")
    .option("--live", "file issues; this needs consent")
    .option("--dry-run", "file nothing (the default)")
    .option("--approve-scope <scopes>", "consent: filesystem,git,github", append)
    .option("--operator <name>", "who gives the consent")
    .option("--consent-mode <mode>", "explicit, standing or agent")
    .option("--repo <owner/name>", "the repository on GitHub")
    .optionsGroup("Options:");
}
