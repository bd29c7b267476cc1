import { Argument, type Command } from "commander";
import type { Route } from "../../review/finding.ts";
import type { FixChoices } from "../../review/loop/fix.ts";
import type { RoundOptions } from "../../review/loop/stored-round.ts";
import { addFormatOptions, printResult, workingFolder } from "../output.ts";
import { addRunOptions, numberFrom, type RunFlags } from "../run-flags.ts";

type Flags = RoundOptions & FixChoices & RunFlags & { reason: string; defer?: boolean; repo?: string };

/** `review` has many of these flags too, and takes them wherever they stand. */
function flagsOf(command: Command): Flags {
  return { ...command.optsWithGlobals<Flags>(), cwd: workingFolder(command) };
}

function addRoundsOptions(command: Command): Command {
  return addFormatOptions(command)
    .option("--out <dir>", "the rounds are kept here")
    .option("--slug <name>", "the rounds are kept in plans/NAME/reviews (default: by the branch)")
    .option("--pr <n>", "the rounds are those of this pull request", numberFrom(1, true));
}

function addRoundOptions(command: Command): Command {
  return addRoundsOptions(command).option("--round <n>", "an earlier round than the latest", numberFrom(1, true));
}

const loadViews = () => import("../../report/review-loop.ts");
const loadRuns = () => Promise.all([import("../launch.ts"), import("../review-loop-run.ts")]);

/** The commands that act on a stored round. */
export function addReviewLoopCommands(review: Command): void {
  addRoundOptions(review.command("reject <id>"))
    .description("turn a finding down, so that no later round raises it")
    .addHelpText(
      "after",
      "\nExample:\n  signalbox review reject critical-MAJ-2 --reason 'callers never pass an empty list'",
    )
    .requiredOption("--reason <text>", "why; later rounds read it")
    .option("--defer", "it is real but not for this change, so scan may still file it")
    .action(async (id: string, _flags, command: Command) => {
      const [{ rejectFinding }, { decisionViews }] = await Promise.all([
        import("../../review/loop/gate.ts"),
        loadViews(),
      ]);
      printResult(await rejectFinding(id, flagsOf(command)), decisionViews, flagsOf(command));
    });

  addRoundOptions(review.command("route <id>"))
    .addArgument(new Argument("<route>", "human, auto-fix or runner-fix"))
    .description("say who mends a finding")
    .addHelpText("after", "\nExample:\n  signalbox review route critical-MAJ-2 human")
    .action(async (id: string, route: Route, _flags, command: Command) => {
      const [{ routeFinding }, { decisionViews }] = await Promise.all([
        import("../../review/loop/gate.ts"),
        loadViews(),
      ]);
      printResult(await routeFinding(id, route, flagsOf(command)), decisionViews, flagsOf(command));
    });

  addRunOptions(addRoundsOptions(review.command("fix [id...]")))
    .description("fix findings of the latest round, and apply each fix that passes its probe and the tests")
    .addHelpText("after", "\nExamples:\n  signalbox review fix\n  signalbox review fix critical-MAJ-2 --commit")
    .option("--commit", "commit each fix")
    .option("--test-command <line>", "in place of the round's; likewise --build-command and --setup-command")
    .option("--test-timeout <seconds>", "the time that a build or the tests may take", numberFrom(0.001))
    .option("--setup-network", "let the set-up download")
    .action(async (ids: string[], _flags, command: Command) => {
      const [{ withFixRequest }, [{ launch }, { resumableFix }]] = await Promise.all([
        import("../../review/loop/fix.ts"),
        loadRuns(),
      ]);
      const flags = flagsOf(command);
      await withFixRequest({ ...flags, ids }, (request) => launch(resumableFix, request, flags));
    });

  addRoundOptions(review.command("probe <id>"))
    .description("run a finding's stored probe on the working tree; exits 2 while it shows the defect")
    .addHelpText("after", "\nExample:\n  signalbox review probe critical-MAJ-2")
    .option("--setup-network", "let the set-up download")
    .option("--no-sandbox", "run it unconfined")
    .action(async (id: string, _flags, command: Command) => {
      const [{ withProbeRequest }, [{ launch }, { resumableProbe }]] = await Promise.all([
        import("../../review/loop/probe.ts"),
        loadRuns(),
      ]);
      const flags = flagsOf(command);
      await withProbeRequest(id, flags, (request) => launch(resumableProbe, request, flags));
    });

  addFormatOptions(review.command("post <file>"))
    .description("publish a review.json on its pull request")
    .addHelpText("after", "\nExample:\n  signalbox review post review/review.json --pr 7")
    .option("--pr <n>", "the pull request; a file about another one is refused", numberFrom(1, true))
    .option("--repo <owner/name>", "the repository on GitHub")
    .action(async (file: string, _flags, command: Command) => {
      const [{ postReview }, { postViews }] = await Promise.all([
        import("../../review/pull-request/post.ts"),
        loadViews(),
      ]);
      printResult(await postReview(file, flagsOf(command)), postViews, flagsOf(command));
    });
}
