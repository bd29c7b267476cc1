import { tryProbe } from "../../findings/run-probe.ts";
import { withCommitFiles } from "../../git/commit-files.ts";
import type { Run } from "../../runs/run.ts";
import type { Workflow } from "../../runs/workflow.ts";
import { groupBy } from "../../system/collections.ts";
import { SignalboxError } from "../../system/errors.ts";
import { conclude } from "../conclude.ts";
import type { Finding } from "../finding.ts";
import { checkBaseHealth, checkHealth } from "../plan/health.ts";
import type { PreparedReview } from "../plan/prepared.ts";
import { type PostedRound, postInRun } from "../pull-request/post-in-run.ts";
import type { ReviewResult } from "../result.ts";
import { readChange } from "./change.ts";
import type { Round } from "./context.ts";
import { findResolved, linkToEarlier, mergeCarried, withHistory } from "./deltas.ts";
import { walkDirection } from "./direction.ts";
import { routed } from "./dispositions.ts";
import { type Earlier, readEarlier, retry } from "./earlier.ts";
import { factsOf, missingStandards, noteOmissions } from "./facts.ts";
import { gatesSection, runGates } from "./gates.ts";
import { coverageGaps } from "./lane.ts";

import { findNeighbours } from "./neighbours.ts";
import { numbered } from "./numbering.ts";
import { screen } from "./screen.ts";
import { consolidate } from "./station.ts";
import { storeRound } from "./store.ts";

export const reviewWorkflow: Workflow<PreparedReview, PostedRound> = {
  name: "review",
  roles: ["lane", "grouper", "matcher", "refuter", "station"],
  tools: [tryProbe],
  async run(run, prepared) {
    noteOmissions(run, prepared);
    if (prepared.plan.files.length === 0) return conclude(await factsOf(run, prepared));
    await requireMeans(run, prepared);
    const round = await withCommitFiles(run.git, prepared.head_commit, (head) =>
      withCommitFiles(run.git, prepared.base_commit, async (base) => {
        const change = await readChange(run.git, base, head, prepared.plan.files);
        return playRound({ run, prepared, head, base, change });
      }),
    );
    return prepared.post ? postInRun(run, round) : round;
  },
};

/** Throws before any job is paid for, if the round could not be finished. */
async function requireMeans(run: Run, { plan }: PreparedReview): Promise<void> {
  await run.requireAgent();
  const problem = plan.refute_level && (await run.workspace.sandboxProblem());
  if (problem) throw new SignalboxError(`${problem} With --refute-level none, no probe is run.`);
}

async function playRound(round: Round): Promise<ReviewResult> {
  const { run, prepared } = round;
  run.phase("base");
  const [base_health, neighbours, gateReport, earlier, noSandbox] = await run.all([
    checkBaseHealth(run, prepared),
    run.step("neighbours", () => findNeighbours(round)),
    runGates(round),
    readEarlier(round),
    run.workspace.sandboxProblem(),
  ]);

  run.phase("lanes");
  const briefing = { neighbours, gates: gatesSection(gateReport), canRunCode: !noSandbox };
  const directions = [...groupBy(prepared.lanes, ({ direction }) => direction)];
  const [walked, head_health, leftovers, retrials] = await run.all([
    run.all(directions.map(([direction, lanes]) => walkDirection(round, direction, lanes, briefing))),
    checkHealth(run, prepared, prepared.head_commit),
    // The drift engine loads while the lanes start.
    import("./leftovers/find.ts").then(({ findLeftovers }) => findLeftovers(round)),
    run.all(earlier.map((one) => retry(round, one))),
  ]);

  run.phase("consolidate");
  const foundByCode = [
    ...leftovers,
    ...missingStandards(prepared),
    ...retrials.flatMap(({ carried }) => carried ?? []),
  ];
  const claims = await gather(round, [...walked.flatMap(({ findings }) => findings), ...foundByCode], earlier);
  const station = await consolidate(round, claims, { health: head_health, gates: briefing.gates });
  const findings = numbered(withHistory(station.findings, earlier)).map((one) => routed(one, prepared.plan));

  const readings = walked.flatMap((one) => one.readings);
  const laneNotes = readings.flatMap(({ lane, notes }) => (notes ? { lane: lane.id, notes } : []));
  const established = {
    ...station,
    findings,
    resolved: await findResolved(round, findings, retrials),
    coverage_gaps: coverageGaps(readings),
    lane_notes: gateReport ? [{ lane: "acdsl", notes: gateReport }, ...laneNotes] : laneNotes,
    base_health,
    head_health,
  };
  return storeRound(round, await factsOf(run, prepared, established));
}

/** Brings what code found in line with the lanes' claims, which have been screened already. */
async function gather(round: Round, findings: Finding[], earlier: Earlier[]): Promise<Finding[]> {
  const prepare = async (one: Finding) =>
    linkToEarlier(round, one.source === "lane" ? one : await screen(round, one), earlier);
  return numbered(mergeCarried(await round.run.all(numbered(findings).map(prepare))));
}
