import { defineTool } from "../runs/tool.ts";
import type { Workspace } from "../runs/workspace.ts";
import { onError } from "../system/errors.ts";
import { UnsafePathError } from "../system/safe-path.ts";
import { codeBlock } from "../text/markdown.ts";
import { joinWords } from "../text/words.ts";
import { buildCheckout, warmBuildCache } from "./build.ts";
import { squeeze } from "./citation.ts";
import type { ProjectCommands } from "./commands.ts";
import { type Ending, endingOf, runCommands, withDependencies } from "./prepare.ts";
import { addProbeFiles, applyEdits, BadProbeError, flawOf, type Probe, probeSchema } from "./probe.ts";

import { fixtureTrial, hasHit, isRuleProbe, RULE_ENVIRONMENT } from "./rule-probe.ts";

export type Origin = "introduced" | "preexisting" | "unknown";

/** Where a probe runs. It is JSON data. */
export interface ProbeSetting {
  head: string;
  /** Null when there is no change to blame, as in a scan. */
  base: string | null;
  commands: ProjectCommands;
  /** The file that the claim is about. */
  file: string | null;
}

export interface ProbeResult {
  /** `passes` means that the command succeeds at the head. `inconclusive` is anything else short of proof. */
  status: "proved" | "passes" | "inconclusive";
  why: string;
  origin: Origin;
  /** What the deciding run printed: for a proof, the failure at the head. */
  output: string;
  /** For a proof, what the command printed with its fix. */
  fixed_output?: string;
}

/** One run of a probe's command. */
export interface Observation extends Ending {
  /** It failed as the probe expects. */
  showsDefect: boolean;
  /** Null when nothing was built. */
  build: Ending | null;
}

const SHOWN_OUTPUT = 6000;

/** Runs the command once, in a fresh checkout of `commit`. Throws `BadProbeError` for a probe that cannot be set up. */
export async function observe(
  workspace: Workspace,
  probe: Probe,
  commands: ProjectCommands,
  { commit, fixed = false, onlyNew = false }: { commit: string; fixed?: boolean; onlyNew?: boolean },
): Promise<Observation> {
  await warmBuildCache(workspace, commands, commit);
  const checkout = await workspace.checkout(commit, withDependencies(workspace, commands));
  try {
    if (fixed) await applyEdits(checkout, probe.fix);
    const rebuild = () => (commands.build.length > 0 ? runCommands(workspace, checkout, commands.build) : null);
    const build = probe.build ? await (fixed ? rebuild() : buildCheckout(workspace, checkout, commands)) : null;
    await addProbeFiles(checkout, probe, onlyNew);
    const result = await workspace.exec(checkout, probe.command, {
      timeoutSeconds: probe.hang_seconds ?? workspace.probeTimeout,
      env: RULE_ENVIRONMENT,
    });
    const ending = endingOf(joinWords(probe.command), result, checkout);
    const printsExpected = ending.status === "failed" && squeeze(ending.output).includes(squeeze(probe.expect));
    return {
      ...ending,
      build,
      showsDefect: probe.hang_seconds === null ? printsExpected : ending.status === "timeout",
    };
  } catch (error) {
    throw error instanceof UnsafePathError ? new BadProbeError(error.message.replace(/^The|\.$/g, "").trim()) : error;
  } finally {
    workspace.discard(checkout);
  }
}

/** A proof fails as expected twice at the head, and passes with its fix. The base then tells where the defect came from. */
export async function runProbe(workspace: Workspace, probe: Probe, setting: ProbeSetting): Promise<ProbeResult> {
  const flaw = flawOf(probe, setting.file);
  if (flaw) return inconclusive(flaw);
  const tryIt = async () => (await failedFixture(workspace, probe, setting)) ?? runTrials(workspace, probe, setting);
  return tryIt().catch(onError(BadProbeError, ({ message }) => inconclusive(message)));
}

/** A rule that cannot find the defect in its own fixture says nothing of the code, whether it passes there or fails. */
async function failedFixture(
  workspace: Workspace,
  probe: Probe,
  { head, commands }: ProbeSetting,
): Promise<ProbeResult | null> {
  const trial = fixtureTrial(probe);
  if (!trial || "flaw" in trial) return trial && inconclusive(trial.flaw);
  const seen = await observe(workspace, trial.probe, commands, { commit: head, onlyNew: true });
  return hasHit(seen, trial.fixture) ? null : inconclusive(`its verifier reports no hit on ${trial.fixture}`, seen);
}

async function runTrials(workspace: Workspace, probe: Probe, setting: ProbeSetting): Promise<ProbeResult> {
  const { head, base, commands, file } = setting;
  const at = (commit: string, fixed = false) =>
    observe(workspace, probe, commands, { commit, fixed, onlyNew: commit === head });
  const first = await at(head);
  if (first.status === "passed")
    return { ...inconclusive("the command passes on the code as it is", first), status: "passes" };
  if (!first.showsDefect) {
    const limit = `times out after ${workspace.probeTimeout} s (limits.probe_timeout)`;
    const how = first.status === "timeout" ? limit : `exits with ${first.code ?? "a signal"}`;
    return inconclusive(
      `the command ${how}, but ${probe.hang_seconds ? "does not hang" : "does not print `expect`"}`,
      first,
    );
  }
  if (file && isRuleProbe(probe) && !hasHit(first, file))
    return inconclusive(`the rule reports no hit on ${file}`, first);
  if (probe.fix.length === 0) return inconclusive("it has no `fix`, so the failure may have another cause", first);

  const runs = [at(head), at(head, true), base ? at(base).catch(onError(BadProbeError, () => null)) : null] as const;
  await Promise.allSettled(runs);
  const [second, fixed, before] = await Promise.all(runs);
  if (!second.showsDefect) return inconclusive("the command failed as expected once, but not a second time", second);
  if (fixed.status !== "passed") return inconclusive("the command still fails with `fix` applied", fixed);
  if (first.build?.status === "passed" && fixed.build?.status !== "passed")
    return inconclusive("`fix` breaks the build", fixed);
  const origin = before?.showsDefect ? "preexisting" : before?.status === "passed" ? "introduced" : "unknown";
  const atBase = { preexisting: "fails in the same way", introduced: "passes", unknown: "fails in another way" }[
    origin
  ];
  const why = `the command fails as expected twice, and passes with the fix${base ? `. Before the change it ${atBase}` : ""}`;
  return {
    status: "proved",
    why,
    origin,
    output: excerpt(first.output, probe.expect),
    fixed_output: excerpt(fixed.output),
  };
}

function inconclusive(why: string, seen?: Observation): ProbeResult {
  const failedBuild = seen?.build && seen.build.status !== "passed" ? seen.build : null;
  const build = failedBuild
    ? `The build (${failedBuild.command}) failed first:\n${excerpt(failedBuild.output)}\n\n`
    : "";
  return { status: "inconclusive", why, origin: "unknown", output: build + excerpt(seen?.output ?? "") };
}

/** The end of a long output, or the part of it around `wanted`. */
export function excerpt(output: string, wanted = ""): string {
  const text = output.trim();
  if (text.length <= SHOWN_OUTPUT) return text;
  const found = wanted ? text.indexOf(wanted) : -1;
  const last = text.length - SHOWN_OUTPUT;
  const start = found < 0 ? last : Math.min(last, Math.max(0, found - SHOWN_OUTPUT / 2));
  return `…${text.slice(start, start + SHOWN_OUTPUT)}…`;
}

export function describeProbeResult({ status, why, output }: ProbeResult): string {
  return `${status === "proved" ? "Proved" : "Not proved"}: ${why}.${output ? `\nIt printed:\n${codeBlock(output)}` : ""}`;
}

/** List this in the `tools` of a workflow that refutes. */
export const tryProbe = defineTool({
  name: "try_probe",
  description: "Runs a probe exactly as it will be run for your answer, and says whether it proves the claim.",
  input: probeSchema,
  run: async (probe, setting: ProbeSetting, workspace) =>
    describeProbeResult(await runProbe(workspace, probe, setting)),
});
