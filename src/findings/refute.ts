import { z } from "zod";
import { defineRole } from "../runs/role.ts";
import type { Run } from "../runs/run.ts";
import { findExecutable } from "../system/executables.ts";
import { jsonBlock } from "../text/markdown.ts";
import { fillTemplate } from "../text/template.ts";
import type { ProjectCommands } from "./commands.ts";
import { type Statement, statementOf } from "./finding.ts";
import { withDependencies } from "./prepare.ts";
import { type Probe, probeSchema } from "./probe.ts";
import refuterPrompt from "./refuter.md";
import {
  describeProbeResult,
  type Origin,
  type ProbeResult,
  type ProbeSetting,
  runProbe,
  tryProbe,
} from "./run-probe.ts";
import secondTry from "./second-try.md";

export interface RefuteOptions {
  /** The commit before the change, at which a proof is run too. Null when there is no change. */
  base: string | null;
  commands: ProjectCommands;
  /** What each severity means, by its name. */
  severities: Record<string, string>;
  /** Further Markdown sections for the prompt, such as the diff and what the change is for. */
  context?: string;
}

export interface Refutation {
  verdict: "confirmed" | "debunked" | "unverified";
  reason: string;
  /** False when no refuter answered. The claim is then unverified, and the run has noted that as not checked. */
  answered: boolean;
  /** Null unless the claim is confirmed. */
  proof: "executed" | "read" | null;
  origin: Origin;
  /** One of `severities`, or null when the refuter named none. */
  severity: string | null;
  /** The last probe that was run, and how that went. It is a proof only with `proof: "executed"`. */
  probe: Probe | null;
  probe_result: ProbeResult | null;
}

const refuter = defineRole(
  "refuter",
  z.object({
    verdict: z.enum(["confirmed", "debunked", "unverified"]),
    reason: z.string().trim().min(1),
    severity: z.string().nullable().default(null),
    probe: probeSchema.nullable().default(null),
  }),
);

const UNSETTLED = {
  answered: true,
  proof: null,
  origin: "unknown",
  severity: null,
  probe: null,
  probe_result: null,
} as const;

/** Has a fresh agent try to disprove a claim about the run's commit, and runs its probe. List `tryProbe` in the workflow. */
export async function refute(run: Run, finding: Statement, options: RefuteOptions): Promise<Refutation> {
  const claim = statementOf(finding);
  const { base, commands, severities, context = "" } = options;
  const setting = { head: run.commit, base, commands, file: claim.file };
  const prompt = fillTemplate(refuterPrompt, {
    claim: jsonBlock(claim),
    context,
    severities: describeSeverities(severities),
    project: describeProject(commands, await run.step("programs", async () => programsOnPath())),
  });

  return attempt(run, { claim, prompt, setting, severities: Object.keys(severities) }, null);
}

interface Task {
  claim: Statement;
  prompt: string;
  setting: ProbeSetting;
  severities: string[];
}

/** `failed` is the first try's probe, when this is the second. */
async function attempt(
  run: Run,
  task: Task,
  failed: { probe: Probe; probe_result: ProbeResult } | null,
): Promise<Refutation> {
  const { claim, prompt, setting } = task;
  const id = `refuter/${claim.finding_id}${failed ? "/again" : ""}`;
  const feedback =
    failed &&
    fillTemplate(secondTry, {
      probe: jsonBlock(failed.probe),
      result: describeProbeResult(failed.probe_result),
    });
  const result = await run.ask({
    id,
    role: refuter,
    prompt: feedback ? `${prompt}\n${feedback}` : prompt,
    input: { claim, ...failed },
    retries: 1,
    shell: true,
    tools: [tryProbe.offer(setting)],
    prepare: (checkout) => {
      reserveForProbe(run, setting);
      return withDependencies(run.workspace, setting.commands)(checkout);
    },
  });
  if (result.status !== "done") {
    const reason = `No refuter answered: ${result.why}.`;
    return { ...UNSETTLED, ...failed, verdict: "unverified", reason, answered: false };
  }

  const { verdict, reason, probe } = result.answer;
  const severity = task.severities.find((name) => name.toLowerCase() === result.answer.severity?.toLowerCase());
  const said: Refutation = { ...UNSETTLED, ...failed, verdict, reason, severity: severity ?? null };
  if (verdict === "debunked") return said;
  // Dropping a probe that failed must not turn the claim into one that was confirmed by reading.
  if (!probe && failed && verdict === "confirmed") return afterFailedProbe(said, failed.probe_result);
  if (!probe) return { ...said, proof: verdict === "confirmed" ? "read" : null };

  const input = [probe, setting];
  const probe_result = await run.step(`probe/${id}`, () => runProbe(run.workspace, probe, setting), { input });
  const probed = { ...said, probe, probe_result };
  if (probe_result.status === "proved") {
    return { ...probed, verdict: "confirmed", proof: "executed", origin: probe_result.origin };
  }
  return failed ? afterFailedProbe(probed, probe_result) : attempt(run, task, { probe, probe_result });
}

/** A proof takes three checkouts of the head and one of the base. A host answers after this process has ended. */
function reserveForProbe(run: Run, { head, base }: ProbeSetting): void {
  if (run.agentFor(refuter.name).backend === "host") return;
  run.workspace.reserve(head, 3);
  if (base) run.workspace.reserve(base, 1);
}

function afterFailedProbe(said: Refutation, { status, why }: ProbeResult): Refutation {
  if (status === "passes") return { ...said, verdict: "debunked", reason: `Its probe shows no defect: ${why}.` };
  return {
    ...said,
    verdict: "unverified",
    reason: `It needs a probe that works: ${why}. The refuter said: ${said.reason}`,
  };
}

export function describeSeverities(severities: Record<string, string>): string {
  return Object.entries(severities)
    .map(([name, meaning]) => `- \`${name}\`: ${meaning}`)
    .join("\n");
}

const PROGRAMS = "node tsx bun deno python3 pytest go cargo java ruby php dotnet cc make".split(" ");

function programsOnPath(): string[] {
  return PROGRAMS.filter((name) => findExecutable(name));
}

function describeProject({ build, test }: ProjectCommands, programs: string[]): string {
  const lines = (commands: typeof build) =>
    commands.map(({ line, folder }) => `\`${line}\`${folder && ` in ${folder}`}`).join(", ");
  return [
    `The project's installed dependencies, if any, are there, with their programs on PATH. So are: ${programs.join(", ")}.`,
    build.length > 0 ? `Unless \`build\` is false, we first run ${lines(build)}.` : "No build is run.",
    test.length > 0 && `The project's tests run with ${lines(test)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
