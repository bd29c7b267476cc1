import type { Command } from "commander";
import { addFormatOptions, exitCodeFor, type OutputFlags, printResult, workingFolder } from "../output.ts";

export function addSpecsCommands(program: Command): void {
  const specs = program.command("specs").description("work with the specs in .shadowrepo/");
  const accept = specs
    .command("accept")
    .description("record that you read these specs and they still hold")
    .argument("<ids...>", "the ids that `check` printed")
    .addHelpText("after", "\nExample:\n  signalbox specs accept billing/constraint/whole-cents");
  addFormatOptions(accept).action(async (ids: string[], flags: OutputFlags) => {
    const [{ acceptSpecs }, { acceptViews }] = await Promise.all([
      import("../../specs/accept.ts"),
      import("../../report/specs.ts"),
    ]);
    const result = await acceptSpecs({ cwd: workingFolder(accept), ids });
    printResult(result, acceptViews, flags);
    process.exitCode = exitCodeFor(result, false, flags);
  });
}
