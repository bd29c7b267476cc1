import { z } from "zod";
import type { Run } from "../../runs/run.ts";
import type { ProjectCommands } from "../commands.ts";
import { compareFailures } from "../failures.ts";
import { type Ending, runCommands, withDependencies } from "../prepare.ts";
import { BadProbeError, type Probe } from "../probe.ts";
import { excerpt, observe } from "../run-probe.ts";

export interface Checks {
  commands: ProjectCommands;
  /** The seconds that a build or the tests may take. By default, the run's `jobTimeout`. */
  timeoutSeconds?: number | undefined;
  /** Each must pass: the finding's own, and those of the findings that were fixed before it. */
  probes: { finding_id: string; probe: Probe }[];
}

/** Why a fix may not be applied. With `isUnknown`, nothing speaks against it, but it could not be checked. */
export interface Objection {
  why: string;
  output?: string;
  isUnknown?: boolean;
}

export const sightingSchema = z.object({
  status: z
    .enum(["fails", "passes", "inconclusive"])
    .describe("`fails` is the failure that the probe expects. Any other is `inconclusive`."),
  output: z.string(),
});
export type Sighting = z.infer<typeof sightingSchema>;

/** Runs a probe once at a commit, without its own fix. */
export function sight(run: Run, probe: Probe, commands: ProjectCommands, commit: string): Promise<Sighting> {
  const look = async (): Promise<Sighting> => {
    try {
      const { showsDefect, status, output, build } = await observe(run.workspace, probe, commands, { commit });
      const failedBuild = build && build.status !== "passed" ? `${build.output}\n` : "";
      return {
        status: showsDefect ? "fails" : status === "passed" ? "passes" : "inconclusive",
        output: excerpt(failedBuild + output, probe.expect),
      };
    } catch (error) {
      if (error instanceof BadProbeError) return { status: "inconclusive", output: error.message };
      throw error;
    }
  };
  return run.step("probe", look, { input: [probe, commands, commit] });
}

/** Null when every probe passes at `after`, and the build and the tests are no worse there than at `before`. */
export async function objectionTo(run: Run, checks: Checks, before: string, after: string): Promise<Objection | null> {
  for (const { finding_id, probe } of checks.probes) {
    const { status, output } = await sight(run, probe, checks.commands, after);
    if (status !== "passes") return { why: `the probe of ${finding_id} fails with it`, output };
  }
  const now = await buildAndTest(run, checks, after);
  if (now.every(({ status }) => status === "passed")) return null;
  const old = await buildAndTest(run, checks, before);
  return now.map((ending, index) => compare(old[index] ?? ending, ending)).find(Boolean) ?? null;
}

function compare(before: Ending, after: Ending): Objection | null {
  if (after.status === "passed") return null;
  const command = `\`${after.command}\``;
  const output = excerpt(after.output);
  if (before.status === "timeout") {
    return {
      why: `${command} is too slow to compare. Raise --test-timeout, or give a quicker command`,
      isUnknown: true,
    };
  }
  if (after.status === "timeout") return { why: `${command} times out with it`, output };
  if (before.status === "passed") return { why: `${command} fails with it`, output };
  const comparison = compareFailures(before.output, after.output);
  if (comparison === "no-worse") return null;
  if (comparison === "worse") return { why: `${command} has new failures with it`, output };
  return {
    why: `${command} fails with and without it, in ways that cannot be compared. Make it pass first`,
    isUnknown: true,
  };
}

/** Every command runs, so that one which failed already cannot hide a later one that the fix breaks. */
export function buildAndTest(run: Run, { commands, timeoutSeconds }: Checks, commit: string): Promise<Ending[]> {
  const { workspace } = run;
  const all = [...commands.build, ...commands.test];
  const runAll = () =>
    workspace.withCheckout(
      commit,
      async (checkout) => {
        const endings: Ending[] = [];
        for (const command of all) endings.push(await runCommands(workspace, checkout, [command], { timeoutSeconds }));
        return endings;
      },
      withDependencies(workspace, commands),
    );
  return all.length === 0 ? Promise.resolve([]) : run.step("build and test", runAll, { input: [commit, commands] });
}
