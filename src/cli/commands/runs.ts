import type { Command } from "commander";
import { addFormatOptions, type OutputFlags, printResult } from "../output.ts";
import { addReportOptions } from "../reports.ts";
import { addRunOptions, numberFrom, type RunFlags } from "../run-flags.ts";

export function addRunsCommands(program: Command): void {
  const runs = program
    .command("runs")
    .description("list, read, wait for and remove the runs that ask a model")
    .addHelpText("after", "\nExamples:\n  signalbox runs\n  signalbox runs show review-20260302-4f1c9a");

  addFormatOptions(runs.command("list", { isDefault: true }))
    .description("list runs, newest first")
    .addHelpText("after", "\nExample:\n  signalbox runs list --json")
    .action(async (flags: OutputFlags) => {
      const [{ listRuns }, { listViews }] = await Promise.all([import("../../runs/inspect.ts"), loadViews()]);
      printResult(await listRuns(), listViews, flags);
    });

  addFormatOptions(runs.command("show <run> [job]"))
    .description("list a run's jobs, or print one job's prompts and raw answers")
    .addHelpText("after", "\nExample:\n  signalbox runs show review-20260302-4f1c9a")
    .action(async (runId: string, jobId: string | undefined, flags: OutputFlags) => {
      const [{ showRun }, views] = await Promise.all([import("../../runs/inspect.ts"), loadViews()]);
      printResult(await showRun(runId, jobId), jobId ? views.transcriptViews : views.detailViews, flags);
    });

  addReportOptions(runs.command("wait <run>"))
    .description("wait for a run, then print its result and exit as it did")
    .addHelpText("after", "\nExample:\n  signalbox runs wait review-20260302-4f1c9a --timeout 100")
    .option("--timeout <seconds>", "exit 3 if it is still running after this long", numberFrom(0))
    .action(async (runId: string, flags: { timeout?: number }, command: Command) => {
      await (await import("../launch.ts")).wait(runId, flags.timeout, chosenFormat(command));
    });

  addFormatOptions(runs.command("clean [run...]"))
    .description("remove old runs, or the ones named")
    .addHelpText("after", "\nExample:\n  signalbox runs clean --older-than 7 --dry-run")
    .option("--older-than <days>", "runs last touched longer ago than this", numberFrom(0), 14)
    .option("--all", "every run that is not running, those that wait for their host too")
    .option("--dry-run", "only say which")
    .action(async (runIds: string[], flags: OutputFlags & { olderThan: number; all?: boolean; dryRun?: boolean }) => {
      const [{ cleanRuns }, { cleanViews }] = await Promise.all([import("../../runs/clean.ts"), loadViews()]);
      const olderThanDays = flags.all ? 0 : flags.olderThan;
      printResult(await cleanRuns({ runIds, olderThanDays, dryRun: flags.dryRun }), cleanViews, flags);
    });

  addRunOptions(addReportOptions(program.command("resume <run>")))
    .description("go on with a run; flags replace those that it was started with")
    .addHelpText("after", "\nExample:\n  signalbox resume review-20260302-4f1c9a --max-cost 40")
    .action(async (runId: string, flags: RunFlags, command: Command) => {
      await (await import("../launch.ts")).resume(runId, flags, chosenFormat(command));
    });
}

function loadViews() {
  return import("../../report/runs.ts");
}

/** Without a format flag, a run prints in the format that it was started with. */
function chosenFormat(command: Command): Partial<OutputFlags> {
  const { format, reportFile } = command.opts<OutputFlags>();
  return { ...(command.getOptionValueSource("format") !== "default" && { format }), ...(reportFile && { reportFile }) };
}
