import type { Command } from "commander";
import {
  addFailOnOption,
  addFormatOptions,
  collect,
  exitCodeFor,
  type OutputFlags,
  printResult,
  workingFolder,
} from "../output.ts";

interface CheckFlags extends OutputFlags {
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
    .addHelpText("after", EXAMPLES);
  addFailOnOption(addFormatOptions(command)).action(async (paths: string[], flags: CheckFlags) => {
    const [{ check }, { checkViews }] = await Promise.all([
      import("../../check/check.ts"),
      import("../../report/check.ts"),
    ]);
    const { since, at, specs: specsOnly, ignore, fix } = flags;
    const result = await check({ cwd: workingFolder(command), paths, since, at, specsOnly, ignore, fix });
    printResult(result, checkViews, flags);
    process.exitCode = exitCodeFor(result, result.docs.length + (result.specs?.drifts.length ?? 0) > 0, flags);
  });
}
