import { z } from "zod";
import type { CommandOptions, ProjectCommands } from "../../findings/commands.ts";
import { sight, sightingSchema } from "../../findings/fix/verify.ts";
import type { Probe } from "../../findings/probe.ts";
import { type RunOptions, startRun } from "../../runs/start.ts";
import type { RunEnd, Workflow } from "../../runs/workflow.ts";
import { SignalboxError } from "../../system/errors.ts";
import { outcomeSchema } from "../../system/outcome-schema.ts";
import { commandsFor, openRound, type RoundOptions, requireFinding, withWorkingTree } from "./stored-round.ts";

export interface ProbeOptions extends RoundOptions, CommandOptions, Pick<RunOptions, "sandbox" | "signal"> {}

export const probeRunResultSchema = outcomeSchema.extend({
  ...sightingSchema.shape,
  round: z.number(),
  finding_id: z.string(),
  command: z.array(z.string()),
});
export type ProbeRunResult = z.infer<typeof probeRunResultSchema>;

export interface ProbeTask {
  round: number;
  finding_id: string;
  probe: Probe;
  commands: ProjectCommands;
}

export const probeWorkflow: Workflow<ProbeTask, ProbeRunResult> = {
  name: "review-probe",
  async run(run, { round, finding_id, probe, commands }) {
    await run.workspace.requireSandbox();
    const sighting = await sight(run, probe, commands, run.commit);
    if (sighting.status === "inconclusive") {
      run.notes.notChecked(finding_id, "its probe fails, but not as it expects. Read its output, or review again");
    }
    return { ...run.notes.outcome(), round, finding_id, command: probe.command, ...sighting };
  },
};

/** Runs a finding's stored probe on the working tree as it is now. No model is asked. */
export async function probeFinding(id: string, options: ProbeOptions = {}): Promise<RunEnd<ProbeRunResult>> {
  const opened = await openRound(options);
  const { finding_id, probe } = requireFinding(opened.round, id);
  if (!probe) throw new SignalboxError(`${finding_id} has no probe. Those that have one are listed in review.md.`);
  const task = { round: opened.round.round, finding_id, probe, commands: commandsFor(opened, options) };
  return withWorkingTree(opened, (request) => startRun(probeWorkflow, { ...request, options: task }, options));
}
