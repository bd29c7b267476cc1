import type { Command } from "commander";
import { DEFAULT_MAX_ROUNDS, DEFAULT_TEST_TIMEOUT, type ReviewChoices } from "../../review/options.ts";
import { workingFolder } from "../output.ts";
import { addReportOptions } from "../reports.ts";
import { addRunOptions, numberFrom, type RunFlags } from "../run-flags.ts";
import { addReviewLoopCommands } from "./review-loop.ts";

const EXAMPLES = `
Examples:
  signalbox review --plan                    what would be read, and the number of jobs
  signalbox review                           this branch, with what is not committed yet
  signalbox review --scope 'branch[develop]' --spec 42
  signalbox review --directions security tests --lanes '1[opus-high]'
  signalbox review --loop                    fix and review again, until it is approved or needs you
  signalbox review --pr 7 --post`;

export type ReviewFlags = ReviewChoices &
  RunFlags & { plan?: boolean; loop?: boolean; maxRounds?: number; commit?: boolean };

export function addReviewCommand(program: Command): void {
  const review = program.command("review").description("find what a change breaks, and prove it by running it");
  addReportOptions(addRunOptions(addChoices(review)))
    .addHelpText("after", EXAMPLES)
    .action(async (given: ReviewFlags, command: Command) => {
      const flags = { ...given, cwd: workingFolder(command) };
      if (flags.plan) return (await import("../review-plan-run.ts")).printReviewPlan(flags);
      return (await import("../review-start.ts")).runReview(flags);
    });
  addReviewLoopCommands(review);
}

function addChoices(command: Command): Command {
  return command
    .optionsGroup("What to review:")
    .option(
      "--scope <scope>",
      "branch, wip or all, with a base as in 'branch[develop]' (default: all if there are uncommitted changes, else branch)",
    )
    .option("--pr <n>", "a pull request, by the rules of its base", numberFrom(1, true))
    .option("--repo <owner/name>", "the repository on GitHub")
    .option("--paths <paths...>", "only these files, folders or git pathspecs")
    .option("--spec <spec>", "what the change should do: a file, an issue's number or text")
    .optionsGroup("How:")
    .option("--plan", "print the plan and the number of jobs, and call no agent")
    .option(
      "--depth <depth>",
      "standard, with one broad reader, or full, with readers for each direction (default: standard; full with --directions or --lanes)",
    )
    .option(
      "--directions <names...>",
      "exactly these: code-style, correctness, critical, special-focus, data-integrity, contracts, tests, security",
    )
    .option("--focus <subject>", "add the special-focus direction, on this subject")
    .option("--lanes <n>", "readers for each direction, with a model or an effort as in '2[opus-medium]' (default: 2)")
    .option(
      "--chunks <mode>",
      "layers, languages or 'NAME=GLOB; NAME=GLOB', with files and lines as in 'layers[30:200]'",
    )
    .option(
      "--refute-level <severity>",
      "the least that gets a refuter: blocker, major, minor, nit, info or none (default: major)",
    )
    .option("--fail-on <severity>", "the least that exits 2, or never (default: major)", (text) => text.toLowerCase())
    .optionsGroup("Afterwards:")
    .option("--post", "publish the round as a review of --pr")
    .option("--loop", "fix and review in turn, until the change is approved or needs a person")
    .option("--max-rounds <n>", `the most rounds of a loop (default: ${DEFAULT_MAX_ROUNDS})`, numberFrom(1, true))
    .option("--commit", "commit each fix of a loop")
    .optionsGroup("Build and tests:")
    .option("--setup-command <line>", "installs dependencies, in place of the config's")
    .option("--build-command <line>", "in place of the configured or detected one; empty for none")
    .option("--test-command <line>", "likewise")
    .option("--setup-network", "let the set-up download")
    .option(
      "--test-timeout <seconds>",
      `skip a build or tests that take longer; 0 skips both (default: ${DEFAULT_TEST_TIMEOUT})`,
      numberFrom(0),
    )
    .option("--expect-base-red", "go on although the base does not build, or fails its tests")
    .optionsGroup("Records:")
    .option("--out <dir>", "keep the rounds here (default: plans/SLUG/reviews)")
    .option("--slug <name>", "the SLUG (default: the spec's plan, pr-N or the branch)");
}
