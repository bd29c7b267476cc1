import { resolve } from "node:path";
import type { Command } from "commander";
import {
  addFailOnOption,
  addFormatOptions,
  exitCodeFor,
  type OutputFlags,
  printResult,
  workingFolder,
} from "../output.ts";
import { addReportOptions, printReport, render } from "../reports.ts";
import { addRunOptions, type RunFlags } from "../run-flags.ts";

export function addSpecsCommands(program: Command): void {
  const specs = program
    .command("specs")
    .description("work with the specs in .shadowrepo/")
    .addHelpText("after", "\nExamples:\n  signalbox specs build\n  signalbox specs show src/money.ts");
  for (const add of [addBuild, addUpdate, addAccept, addShow, addRender]) add(specs);
}

function addBuild(specs: Command): void {
  const command = specs
    .command("build")
    .description("have an agent write this repository's specs")
    .option("--force", "replace the specs that exist")
    .addHelpText("after", "\nExample:\n  signalbox specs build --max-cost 5");
  addRunOptions(addFailOnOption(addFormatOptions(command))).action(async (flags: RunFlags & { force?: boolean }) => {
    const [{ prepareBuild }, { resumableBuild }, { launch }] = await Promise.all([
      import("../../specs/build.ts"),
      import("../specs-runs.ts"),
      import("../launch.ts"),
    ]);
    await prepareBuild({ cwd: workingFolder(command), force: flags.force }, (request) =>
      launch(resumableBuild, request, flags),
    );
  });
}

function addUpdate(specs: Command): void {
  const command = specs
    .command("update")
    .description("mend moved anchors, and have an agent revise changed specs and cover new files")
    .addHelpText(
      "after",
      "\nExamples:\n  signalbox specs update\n  signalbox specs update --max-jobs 0   only what needs no model",
    );
  addRunOptions(addFailOnOption(addFormatOptions(command))).action(async (flags: RunFlags) => {
    const [{ prepareUpdate }, { resumableUpdate }, { launch }] = await Promise.all([
      import("../../specs/update.ts"),
      import("../specs-runs.ts"),
      import("../launch.ts"),
    ]);
    await prepareUpdate({ cwd: workingFolder(command) }, (request) => launch(resumableUpdate, request, flags));
  });
}

function addAccept(specs: Command): void {
  const command = specs
    .command("accept")
    .description("record that you read these specs and they still hold")
    .argument("<ids...>", "the ids that `check` printed")
    .addHelpText("after", "\nExample:\n  signalbox specs accept billing/constraint/whole-cents");
  addFormatOptions(command).action(async (ids: string[], flags: OutputFlags) => {
    const [{ acceptSpecs }, { acceptViews }] = await Promise.all([
      import("../../specs/accept.ts"),
      import("../../report/specs.ts"),
    ]);
    const result = await acceptSpecs({ cwd: workingFolder(command), ids });
    printResult(result, acceptViews, flags);
    process.exitCode = exitCodeFor(result, false, flags);
  });
}

function addShow(specs: Command): void {
  const command = specs
    .command("show")
    .description("print the specs that govern a file")
    .argument("<file>", "a file or a folder")
    .addHelpText("after", "\nExample:\n  signalbox specs show src/money.ts");
  addFormatOptions(command).action(async (path: string, flags: OutputFlags) => {
    const [{ showSpecs }, { showViews }] = await Promise.all([
      import("../../specs/show.ts"),
      import("../../report/specs.ts"),
    ]);
    const result = await showSpecs({ cwd: workingFolder(command), path });
    printResult(result, showViews, flags);
    process.exitCode = exitCodeFor(result, false, flags);
  });
}

function addRender(specs: Command): void {
  const command = specs
    .command("render")
    .description("write a guide from the specs, with no model: Markdown, or a page with coverage and drift")
    .argument("[feature]", "only this feature and those below it")
    .option("-o, --output <file>", "write to this file in place of stdout")
    .addHelpText(
      "after",
      "\nExamples:\n  signalbox specs render billing -o docs/billing.md\n  signalbox specs render -o specs.html",
    );
  addReportOptions(command, ["html"]).action(
    async (feature: string | undefined, flags: OutputFlags & { output?: string }) => {
      const [{ renderSpecs, saveGuide }, { renderViews }, { PAGE_MARK }] = await Promise.all([
        import("../../specs/render.ts"),
        import("../../report/specs.ts"),
        import("../../project/file-roles.ts"),
      ]);
      const [cwd, { output }] = [workingFolder(command), flags];
      const savesPage = output !== undefined && (flags.format === "html" || /\.html$/i.test(output));
      const result = await renderSpecs({ cwd, feature, output: savesPage ? undefined : output });
      if (savesPage)
        await saveGuide(resolve(cwd, output), await render("specs", result, renderViews, "html"), PAGE_MARK);
      const format = savesPage && flags.format === "html" ? "text" : flags.format;
      await printReport("specs", { ...result, target_path: output ?? null }, renderViews, { ...flags, format });
      process.exitCode = exitCodeFor(result, false, flags);
    },
  );
}
