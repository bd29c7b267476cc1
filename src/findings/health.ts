import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import type { Checkout } from "../runs/checkout.ts";
import { digest } from "../runs/keys.ts";
import { readStored, writeAtomically, writeStored } from "../runs/stored.ts";
import type { Workspace } from "../runs/workspace.ts";
import { cacheFolder } from "../system/state-folder.ts";
import { redact } from "../text/redact.ts";
import { buildCheckout, warmBuildCache } from "./build.ts";
import { BuildCache } from "./build-cache.ts";
import type { ProjectCommand, ProjectCommands } from "./commands.ts";
import { type Cause, findCause } from "./failures.ts";
import { type Ending, runCommands, setUpOnce, withDependencies } from "./prepare.ts";
import { excerpt } from "./run-probe.ts";

const checkSchema = z.object({
  status: z.enum(["passed", "failed", "skipped"]),
  detail: z.string().describe("The command, or why it was skipped."),
  output: z.string().nullable().describe("The end of what a failure printed."),
});
export type Check = z.infer<typeof checkSchema>;

export const healthSchema = z.object({ build: checkSchema, tests: checkSchema });
export type Health = z.infer<typeof healthSchema>;

/** How a commit's build and tests end. */
export interface Examined {
  health: Health;
  /** Of the first command that did not pass. */
  cause: (Cause & { log: string }) | null;
}

export interface ExamineOptions {
  timeoutSeconds: number;
  /** Whether an earlier result for the same files will do. By default, only if nothing went wrong in it. */
  accepts?(earlier: Examined): boolean;
  onStart?: (() => void) | undefined;
}

const COMMAND_NOT_FOUND = 127;
export const NOT_INSTALLED = "needs a program that is not installed";
export const TOO_SLOW = "is too slow";

export const skipped = (detail: string): Check => ({ status: "skipped", detail, output: null });
export const noCommand = (stage: string) => skipped(`no ${stage} command is configured or detected`);

/** Builds and tests a commit. The result is cached by its tree, so a commit, amend or rebase that changes no file is free. */
export async function examineCommit(
  workspace: Workspace,
  commands: ProjectCommands,
  commit: string,
  { timeoutSeconds, accepts = ({ cause }) => !cause, onStart }: ExamineOptions,
): Promise<Examined> {
  const tree = await workspace.objects.git.run(["rev-parse", `${commit}^{tree}`]);
  const file = cacheFolder("health", digest([workspace.circumstances, tree, commands, timeoutSeconds]).slice(0, 20));
  const earlier = await readStored<Examined>(`${file}.json`).catch(() => null);
  if (earlier && accepts(earlier)) return earlier;
  onStart?.();
  await warmBuildCache(workspace, commands, commit);
  const { health, failure } = await buildAndTest(workspace, commands, commit, timeoutSeconds);
  const log = `${file}.log`;
  if (failure) await writeAtomically(log, redact(`$ ${failure.command}\n${stripVTControlCharacters(failure.output)}`));
  const examined = { health, cause: failure && { ...findCause(redact(failure.output)), log } };
  await writeStored(`${file}.json`, examined);
  return examined;
}

async function buildAndTest(workspace: Workspace, commands: ProjectCommands, commit: string, timeoutSeconds: number) {
  const setUp = (await setUpOnce(workspace, commands, commit))?.ending;
  const after = setUp && setUp.status !== "passed" ? `, after the set-up \`${setUp.command}\` did not pass` : "";
  const checkOf = ({ status, command, code, output }: Ending, list: ProjectCommand[]): Check => {
    if (status === "timeout")
      return skipped(`\`${command}\` ${TOO_SLOW}: it took over ${timeoutSeconds} s. Raise --test-timeout`);
    if (code === COMMAND_NOT_FOUND && list.every(({ source }) => source === "detected"))
      return skipped(`\`${command}\` ${NOT_INSTALLED}`);
    const shown = status === "failed" ? excerpt(stripVTControlCharacters(output)) : null;
    return { status, detail: command + after, output: shown };
  };
  const both = async (checkout: Checkout) => {
    const built = await buildCheckout(workspace, checkout, commands, timeoutSeconds);
    const build = built ? checkOf(built, commands.build) : noCommand("build");
    const canTest = commands.test.length > 0 && (!built || built.status === "passed");
    const tested = canTest ? await runCommands(workspace, checkout, commands.test, { timeoutSeconds }) : null;
    await new BuildCache(workspace, commands).keep(checkout);
    const untested =
      commands.test.length === 0
        ? noCommand("test")
        : skipped(`the build ${build.status === "failed" ? "failed" : "was skipped"}`);
    const failed = [built, tested].find((ending) => ending && ending.status !== "passed");
    // What a set-up that failed printed comes first, since the rest may follow from it.
    const failure = failed ? { ...failed, output: `${after && `${setUp?.output}\n`}${failed.output}` } : null;
    return { health: { build, tests: tested ? checkOf(tested, commands.test) : untested }, failure };
  };
  return workspace.withCheckout(commit, both, withDependencies(workspace, commands));
}
