import type { Command } from "commander";
import type { CheckOptions } from "../../check/check.ts";
import { SignalboxError } from "../../system/errors.ts";
import { addFailOnOption, collect, exitCodeFor, workingFolder } from "../output.ts";
import { addReportOptions, printReport } from "../reports.ts";
import { addRunOptions, type RunFlags } from "../run-flags.ts";

interface CheckFlags extends RunFlags {
  judge?: boolean;
  since?: string;
  at?: string;
  specs?: boolean;
  ignore?: string[];
  fix?: boolean;
}

const EXAMPLES = `
Examples:
  signalbox check                       all docs and specs
  signalbox check --since origin/main   only what this branch made stale
  signalbox check README.md --fix       rewrite the certain renames in one doc`;

export function addCheckCommand(program: Command): void {
  const command = program
    .command("check")
    .description("find the docs and specs that the code has left behind")
    .argument("[paths...]", "only the docs here, and the specs anchored here")
    .option("--since <rev>", "only drift caused after this revision")
    .option("--at <rev>", "check this revision in place of the working tree")
    .option("--specs", "check .shadowrepo/ alone")
    .option("--ignore <glob>", "leave out matching docs (repeatable)", collect)
    .option("--fix", "rewrite the renames in docs that are certain")
    .option("--judge", "have an agent read each spec whose code changed, and keep those that may be broken")
    .addHelpText("after", EXAMPLES);
  addRunOptions(addFailOnOption(addReportOptions(command))).action(async (paths: string[], flags: CheckFlags) => {
    const { since, at, specs: specsOnly, ignore, fix } = flags;
    const options = { cwd: workingFolder(command), paths, since, at, specsOnly, ignore, fix };
    if (flags.judge) return judge(options, flags);
    if (flags.agent || flags.agentCommand || flags.model || flags.detach) {
      throw new SignalboxError("check asks an agent only with --judge. Add it, or leave out the agent's flags.");
    }
    const [{ check }, { checkViews }] = await Promise.all([
      import("../../check/check.ts"),
      import("../../report/check.ts"),
    ]);
    const result = await check(options);
    await printReport("check", result, checkViews, flags);
    process.exitCode = exitCodeFor(result, result.docs.length + (result.specs?.drifts.length ?? 0) > 0, flags);
  });
}

async function judge(options: CheckOptions, flags: RunFlags): Promise<void> {
  const [{ prepareJudging }, { resumableJudge }, { launch }] = await Promise.all([
    import("../../check/judge.ts"),
    import("../specs-runs.ts"),
    import("../launch.ts"),
  ]);
  await prepareJudging(options, (request) => launch(resumableJudge, request, flags));
}
