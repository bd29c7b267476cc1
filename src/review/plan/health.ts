import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { ProjectCommand, ProjectCommands } from "../../findings/commands.ts";
import { runCommands, setUpOnce, withDependencies } from "../../findings/prepare.ts";
import { excerpt } from "../../findings/run-probe.ts";
import type { Checkout } from "../../runs/checkout.ts";
import { digest } from "../../runs/keys.ts";
import type { Run } from "../../runs/run.ts";
import { readStored, writeStored } from "../../runs/stored.ts";
import type { Workspace } from "../../runs/workspace.ts";
import { SignalboxError } from "../../system/errors.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";
import { stateFolder } from "../../system/state-folder.ts";
import { truncate } from "../../text/terminal.ts";
import type { Health } from "../result.ts";
import type { PreparedReview } from "./prepared.ts";

type Check = Health["build"];

const COMMAND_NOT_FOUND = 127;
const NOT_INSTALLED = "needs a program that is not installed";
const TOO_SLOW = "is too slow";

const skipped = (detail: string): Check => ({ status: "skipped", detail, output: null });
const noCommand = (stage: string) => skipped(`no ${stage} command is configured or detected`);

/** Builds and tests the base. A red one stops the review, unless that was expected. */
export async function checkBaseHealth(run: Run, prepared: PreparedReview): Promise<Health> {
  const { base_commands, base_commit, test_timeout } = prepared;
  // Throwing inside the step keeps a red base out of the journal, so that it is tried again once it is mended.
  const measure = async () => {
    const health = await baseHealth(run.workspace, prepared);
    const refusal = redBaseError(prepared, health);
    if (refusal) throw refusal;
    return health;
  };
  const input = [base_commit, base_commands, test_timeout, prepared.expect_base_red];
  const health =
    (await unrunnable(run, base_commands, test_timeout)) ?? (await run.step("base health", measure, { input }));
  noteRedBase(health, run.notes);
  return health;
}

/** Builds and tests the head, or a fix. */
export async function checkHealth(run: Run, prepared: PreparedReview, commit: string): Promise<Health> {
  const { plan, test_timeout } = prepared;
  const measure = () => buildAndTest(run.workspace, plan.commands, commit, test_timeout);
  const input = [commit, plan.commands, test_timeout];
  const health = (await unrunnable(run, plan.commands, test_timeout)) ?? (await run.step("health", measure, { input }));
  for (const stage of ["build", "tests"] as const) {
    // What ran at the base and cannot with the change may be hanging, or calling a program that is not there.
    const { status, detail } = health[stage];
    const isCutShort = status === "skipped" && (detail.includes(TOO_SLOW) || detail.endsWith(NOT_INSTALLED));
    if (isCutShort && (await checkBaseHealth(run, prepared))[stage].status === "passed") {
      run.notes.notChecked(`the ${stage}`, `the base passes, but with the change ${detail}`);
    }
  }
  return health;
}

/** The answer when nothing is to be run, or can be. Else null. */
export async function unrunnable(
  { workspace, notes }: { workspace: Workspace; notes: OutcomeNotes },
  { build, test }: ProjectCommands,
  timeoutSeconds: number,
): Promise<Health | null> {
  const because = (why: string) => ({
    build: build.length > 0 ? skipped(why) : noCommand("build"),
    tests: test.length > 0 ? skipped(why) : noCommand("test"),
  });
  if (timeoutSeconds === 0 || build.length + test.length === 0) return because("the test timeout is 0");
  const problem = await workspace.sandboxProblem();
  if (problem) notes.notChecked("the build and the tests", problem);
  return problem ? because("there is no sandbox") : null;
}

/** Cached by commit. What failed may pass once a dependency is installed, so it is reused only where it was expected. */
export async function baseHealth(
  workspace: Workspace,
  prepared: PreparedReview,
  onStart?: () => void,
): Promise<Health> {
  const { base_commands, base_commit, test_timeout, config } = prepared;
  const key = digest([workspace.root, base_commit, base_commands, test_timeout, workspace.sandboxed, config.checkout]);
  const file = join(stateFolder(), "cache", "base-health", `${key}.json`);
  const cached = await readStored<Health>(file).catch(() => null);
  if (cached && (prepared.expect_base_red || !failureIn(cached))) return cached;
  onStart?.();
  const health = await buildAndTest(workspace, base_commands, base_commit, test_timeout);
  if (!Object.values(health).some(({ detail }) => detail.endsWith(NOT_INSTALLED))) await writeStored(file, health);
  return health;
}

function failureIn({ build, tests }: Health): (Check & { what: string }) | null {
  if (build.status === "failed") return { ...build, what: "does not build" };
  return tests.status === "failed" ? { ...tests, what: "fails its tests" } : null;
}

export function redBaseError(
  { plan, base_commit, expect_base_red }: PreparedReview,
  health: Health,
): SignalboxError | null {
  const failure = expect_base_red ? null : failureIn(health);
  if (!failure) return null;
  const lines = (failure.output ?? "").split("\n").flatMap((line) => line.trim() || []);
  const telling =
    lines.find((line) => /\b(?:not ok|FAIL(?:ED)?|[A-Za-z]*Error|error|panic)\b/.test(line)) ?? lines.at(-1);
  return new SignalboxError(
    `The base is red: ${plan.base} at ${base_commit.slice(0, 7)} ${failure.what} (${failure.detail}${telling ? `: ${truncate(telling, 200)}` : ""}). ` +
      "Mend it, set the right commands in signalbox.yaml, or pass --expect-base-red.",
  );
}

export function noteRedBase(health: Health, notes: OutcomeNotes): void {
  const failure = failureIn(health);
  if (failure)
    notes.warn(
      `The base ${failure.what} (${failure.detail}). That is waived by --expect-base-red, and not held against the change.`,
    );
}

async function buildAndTest(
  workspace: Workspace,
  commands: ProjectCommands,
  commit: string,
  timeoutSeconds: number,
): Promise<Health> {
  const setUp = (await setUpOnce(workspace, commands, commit))?.ending;
  const after = setUp && setUp.status !== "passed" ? `, after the set-up \`${setUp.command}\` did not pass` : "";
  const check = async (checkout: Checkout, list: ProjectCommand[]): Promise<Check> => {
    const { status, command, code, output } = await runCommands(workspace, checkout, list, { timeoutSeconds });
    if (status === "timeout")
      return skipped(`\`${command}\` ${TOO_SLOW}: it took over ${timeoutSeconds} s. Raise --test-timeout`);
    if (code === COMMAND_NOT_FOUND && list.every(({ source }) => source === "detected"))
      return skipped(`\`${command}\` ${NOT_INSTALLED}`);
    return {
      status,
      detail: command + after,
      output: status === "failed" ? excerpt(stripVTControlCharacters(output)) : null,
    };
  };
  const both = async (checkout: Checkout): Promise<Health> => {
    const build = commands.build.length > 0 ? await check(checkout, commands.build) : null;
    if (commands.test.length === 0) return { build: build ?? noCommand("build"), tests: noCommand("test") };
    if (build && build.status !== "passed")
      return { build, tests: skipped(`the build ${build.status === "failed" ? "failed" : "was skipped"}`) };
    return { build: build ?? noCommand("build"), tests: await check(checkout, commands.test) };
  };
  return workspace.withCheckout(commit, both, withDependencies(workspace, commands));
}
