import type { ProjectCommands } from "../../findings/commands.ts";
import {
  type Check,
  type Examined,
  examineCommit,
  type Health,
  NOT_INSTALLED,
  noCommand,
  skipped,
  TOO_SLOW,
} from "../../findings/health.ts";
import type { Run } from "../../runs/run.ts";
import type { Workspace } from "../../runs/workspace.ts";
import { SignalboxError } from "../../system/errors.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";
import type { Checks, Subject } from "./prepared.ts";

/** Builds and tests the base. A red one stops the review, unless that was expected. */
export async function checkBaseHealth(run: Run, prepared: Subject & Checks): Promise<Health> {
  const { base_commands, base_commit, test_timeout } = prepared;
  // Throwing inside the step keeps a red base out of the journal, so that it is tried again once it is mended.
  const measure = async () => {
    const { health, refusal } = await baseHealth(run.workspace, prepared);
    if (refusal) throw new SignalboxError(refusal);
    return health;
  };
  const input = [base_commit, base_commands, test_timeout, prepared.expect_base_red];
  const health =
    (await unrunnable(run, base_commands, test_timeout)) ?? (await run.step("base health", measure, { input }));
  noteRedBase(health, run.notes);
  return health;
}

/** Builds and tests the head, or a fix. */
export async function checkHealth(run: Run, prepared: Subject & Checks, commit: string): Promise<Health> {
  const { plan, test_timeout } = prepared;
  const measure = async () =>
    (await examineCommit(run.workspace, plan.commands, commit, { timeoutSeconds: test_timeout })).health;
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

/** What failed may pass once a dependency is installed, so a failure is reused only where it was expected. */
export async function baseHealth(
  workspace: Workspace,
  prepared: Subject & Checks,
  onStart?: () => void,
): Promise<{ health: Health; refusal: string | null }> {
  const { base_commands, base_commit, test_timeout, expect_base_red } = prepared;
  const accepts = ({ health, cause }: Examined) =>
    !cause?.environment_remedy && (expect_base_red || !failureIn(health));
  const options = { timeoutSeconds: test_timeout, accepts, onStart };
  const examined = await examineCommit(workspace, base_commands, base_commit, options);
  return { health: examined.health, refusal: expect_base_red ? null : refusalFor(prepared, examined) };
}

function failureIn({ build, tests }: Health): (Check & { what: string }) | null {
  if (build.status === "failed") return { ...build, what: "does not build" };
  return tests.status === "failed" ? { ...tests, what: "fails its tests" } : null;
}

function refusalFor({ plan, base_commit }: Subject & Checks, { health, cause }: Examined): string | null {
  const failure = failureIn(health);
  if (!failure || !cause) return null;
  const base = `${plan.base} at ${base_commit.slice(0, 7)}`;
  const evidence = `(${failure.detail}${cause.line && `: ${cause.line}`}). The log is ${cause.log}.`;
  return cause.environment_remedy
    ? `The sandbox lacks something that ${base} needs ${evidence} ${cause.environment_remedy}; \`signalbox doctor\` tries the programs. Or pass --test-timeout 0.`
    : `The base is red: ${base} ${failure.what} ${evidence} Mend it, set the right commands in signalbox.yaml, or pass --expect-base-red.`;
}

export function noteRedBase(health: Health, notes: OutcomeNotes): void {
  const failure = failureIn(health);
  if (failure)
    notes.warn(
      `The base ${failure.what} (${failure.detail}). That is waived by --expect-base-red, and not held against the change.`,
    );
}
