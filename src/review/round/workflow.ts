import { tryProbe } from "../../findings/run-probe.ts";
import { withCommitFiles } from "../../git/commit-files.ts";
import type { Run } from "../../runs/run.ts";
import type { Workflow } from "../../runs/workflow.ts";
import { SignalboxError } from "../../system/errors.ts";
import { conclude } from "../conclude.ts";
import type { Finding } from "../finding.ts";
import { checkBaseHealth, checkHealth } from "../plan/health.ts";
import type { PreparedReview } from "../plan/prepared.ts";
import { type PostedRound, postInRun } from "../pull-request/post-in-run.ts";
import type { ReviewResult } from "../result.ts";
import { readChange } from "./change.ts";
import { checkClaim } from "./claims.ts";
import { compare } from "./compare.ts";
import type { Round } from "./context.ts";
import { findResolved, linkToEarlier, mergeCarried, withHistory } from "./deltas.ts";
import { routed } from "./dispositions.ts";
import { type Earlier, readEarlier, retry } from "./earlier.ts";
import { factsOf, missingStandards, noteOmissions } from "./facts.ts";
import { gatesSection, runGates } from "./gates.ts";
import { groupClaims } from "./grouper.ts";
import { coverageGaps, walkLanes } from "./lane.ts";
import { findNeighbours } from "./neighbours.ts";
import { numbered } from "./numbering.ts";
import { screen } from "./screen.ts";
import { consolidate } from "./station.ts";
import { storeRound } from "./store.ts";
import { verify } from "./verify.ts";

export const reviewWorkflow: Workflow<PreparedReview, PostedRound> = {
  name: "review",
  roles: ["lane", "grouper", "matcher", "refuter", "station"],
  tools: [tryProbe, compare],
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
  const briefing = { neighbours, gates: gatesSection(gateReport), canRunCode: !noSandbox, earlier };
  const handsOutFirst = await isFirstCallOfHost(run);
  const reading = walkLanes(round, briefing);
  // A host sees no job until this process ends. So the lanes go out first, and the next `resume` builds while they read.
  if (handsOutFirst) await reading;
  const retrying = run.all(earlier.map((one) => retry(round, one)));
  const judge = async () => {
    // The drift engine loads while the lanes start.
    const leftovers = import("./leftovers/find.ts").then(({ findLeftovers }) => findLeftovers(round));
    const [readings, retrials, left] = await run.all([reading, retrying, leftovers]);
    const said = readings.flatMap(({ lane, findings }) => findings.map((one) => checkClaim(round, lane, one)));
    const merged = await groupClaims(run, numbered(await Promise.all(said)));
    const foundByCode = [...left, ...missingStandards(prepared), ...retrials.flatMap(({ carried }) => carried ?? [])];
    const gathered = await gather(round, [...merged, ...foundByCode], earlier);
    return run.all(gathered.map((one) => verify(round, one, gathered, briefing)));
  };
  const [claims, head_health, readings, retrials] = await run.all([
    judge(),
    checkHealth(run, prepared, prepared.head_commit),
    reading,
    retrying,
  ]);

  run.phase("consolidate");
  const station = await consolidate(round, numbered(claims), { ...briefing, health: head_health });
  const findings = numbered(withHistory(station.findings, earlier)).map((one) => routed(one, prepared.plan));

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

async function isFirstCallOfHost(run: Run): Promise<boolean> {
  let isFirst = false;
  if (run.agentFor("lane").backend === "host") await run.step("hand out", async () => (isFirst = true));
  return isFirst;
}

/** Holds each claim against the ledger and the earlier rounds, so that no refuter gets one that is settled. */
async function gather(round: Round, findings: Finding[], earlier: Earlier[]): Promise<Finding[]> {
  const claims = numbered(findings);
  const prepare = async (one: Finding) => linkToEarlier(round, await screen(round, one), claims, earlier);
  return numbered(mergeCarried(await round.run.all(claims.map(prepare))));
}
