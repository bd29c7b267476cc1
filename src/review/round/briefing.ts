import type { Health } from "../../findings/health.ts";
import { checkBaseHealth } from "../plan/health.ts";
import { type AffectedDoc, findAffectedDocs } from "./affected-docs.ts";
import type { Round } from "./context.ts";
import { type Earlier, readEarlier } from "./earlier.ts";
import { runGates } from "./gates.ts";
import { findNeighbours, type Neighbours } from "./neighbours.ts";

/** A round, with what is found out for its jobs with no model. */
export interface BriefedRound extends Round {
  baseHealth: Health;
  neighbours: Neighbours[];
  affectedDocs: AffectedDoc[];
  /** What the project's own gates report. */
  gateReport: string | null;
  earlier: Earlier[];
  canRunCode: boolean;
}

/** Throws if the base is red. */
export async function brief(round: Round): Promise<BriefedRound> {
  const { run, prepared } = round;
  const [baseHealth, neighbours, affectedDocs, gateReport, earlier, noSandbox] = await run.all([
    checkBaseHealth(run, prepared),
    run.step("neighbours", () => findNeighbours(round)),
    run.step("affected docs", () => findAffectedDocs(round)),
    runGates(round),
    readEarlier(round),
    run.workspace.sandboxProblem(),
  ]);
  return { ...round, baseHealth, neighbours, affectedDocs, gateReport, earlier, canRunCode: !noSandbox };
}
