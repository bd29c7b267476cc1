import { launch } from "../../../src/cli/launch.ts";
import { addFailOnOption, addFormatOptions, exitCodeFor, printResult, workingFolder } from "../../../src/cli/output.ts";
import { commands, runProgram } from "../../../src/cli/program.ts";
import { resumables } from "../../../src/cli/resumable.ts";
import { addRunOptions } from "../../../src/cli/run-flags.ts";
import { openRepository } from "../../../src/git/repository.ts";
import { loadConfig } from "../../../src/project/config.ts";
import { blocks, notCheckedText } from "../../../src/report/outcome.ts";
import { readInside } from "../../../src/system/files.ts";
import { demo } from "./workflow.ts";

const views = {
  text: (result, paint) => blocks(`Held: ${result.held.join(", ")}`, result.output, notCheckedText(result, paint)),
  markdown: (result) => `Held: ${result.held.length}`,
};

const resumable = {
  workflow: demo,
  report(result, flags) {
    printResult(result, views, flags);
    return exitCodeFor(result, result.held.length > 0, flags);
  },
};

resumables.demo = async () => resumable;

commands.push((program) =>
  addRunOptions(addFailOnOption(addFormatOptions(program.command("demo"))))
    .option("--edit")
    .option("--shell")
    .option("--retries <n>", "", Number)
    .option("--exec <line>")
    .option("--post <file>")
    .option("--identity <key>")
    .action(async (flags, command) => {
      const repository = await openRepository(workingFolder(command));
      const warnings = [];
      const config = await loadConfig(
        (path) => readInside(repository.root, path),
        (warning) => warnings.push(warning),
      );
      const { edit, shell, retries, exec, post, identity } = flags;
      const options = { edit, shell, retries, exec, post };
      await launch(resumable, { repository, config, options, identity, warnings }, flags);
    }),
);

await runProgram(process.argv.slice(2), "0.0.0");
