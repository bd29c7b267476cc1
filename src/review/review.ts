import { tryProbe } from "../findings/run-probe.ts";
import { withCommitFiles } from "../git/commit-files.ts";
import type { Run } from "../runs/run.ts";
import { startRun } from "../runs/start.ts";
import type { RunEnd, Workflow } from "../runs/workflow.ts";
import { SignalboxError } from "../system/errors.ts";
import { conclude } from "./conclude.ts";
import type { ReviewOptions } from "./options.ts";
import { checkHealth } from "./plan/health.ts";
import { withPreparedReview } from "./plan/prepare.ts";
import type { PreparedReview } from "./plan/prepared.ts";
import { type PostedRound, postInRun } from "./pull-request/post.ts";
import type { ReviewResult } from "./result.ts";
import { type BriefedRound, brief } from "./round/briefing.ts";
import { readChange } from "./round/change.ts";
import { type Claim, checkClaims, forDisplay, missingStandards, withIds } from "./round/claims.ts";
import { compare } from "./round/compare.ts";
import type { Round } from "./round/context.ts";
import { retry } from "./round/earlier.ts";
import { findResolved, recallVerdicts, withHistory } from "./round/history.ts";
import { askLanes, coverageGaps } from "./round/lane.ts";
import { mergeClaims } from "./round/merge.ts";
import { prove } from "./round/prove.ts";
import { routed } from "./round/rulings.ts";
import { rule } from "./round/station.ts";
import { factsOf, noteOmissions, storeRound } from "./round/store.ts";

/** Reviews a change in one round, and stores it. A round that was interrupted on the same tree is resumed. */
export function review(options: ReviewOptions = {}): Promise<RunEnd<PostedRound>> {
  return withPreparedReview(options, (request) => startRun(reviewWorkflow, request, options));
}

export const reviewWorkflow: Workflow<PreparedReview, PostedRound> = {
  name: "review",
  roles: ["lane", "grouper", "matcher", "refuter", "station"],
  tools: [tryProbe, compare],
  async run(run, prepared) {
    noteOmissions(run, prepared);
    if (prepared.plan.files.length === 0) return conclude(await factsOf(run, prepared));
    await requireMeans(run, prepared);
    const result = await withCommitFiles(run.git, prepared.head_commit, (head) =>
      withCommitFiles(run.git, prepared.base_commit, async (base) => {
        const change = await readChange(run.git, base, head, prepared.plan.files);
        return playRound({ run, prepared, head, base, change });
      }),
    );
    return prepared.post ? postInRun(run, result) : result;
  },
};

async function playRound(opened: Round): Promise<ReviewResult> {
  const { run, prepared } = opened;
  run.phase("base");
  const round = await brief(opened);

  run.phase("lanes");
  // A host sees no job until this process ends. So the lanes go out first, and the next `resume` builds while they read.
  if (await isFirstCallOfHost(run)) await askLanes(round);
  const [{ claims, readings, retrials }, head_health] = await run.all([
    findDefects(round),
    checkHealth(run, prepared, prepared.head_commit),
  ]);

  run.phase("consolidate");
  const ruled = await rule(round, claims, head_health);
  const findings = forDisplay(withHistory(ruled.findings, round.earlier).map((one) => routed(one, prepared.plan)));
  const notes = [
    { lane: "acdsl", notes: round.gateReport ?? "" },
    ...readings.map(({ lane, notes }) => ({ lane: lane.id, notes })),
  ];
  const facts = await factsOf(run, prepared, {
    ...ruled,
    findings,
    resolved: await findResolved(round, findings, retrials),
    coverage_gaps: coverageGaps(readings),
    lane_notes: notes.filter((one) => one.notes),
    base_health: round.baseHealth,
    head_health,
  });
  return storeRound(round, facts);
}

/** Read once, merge, then prove. */
async function findDefects(round: BriefedRound) {
  const { run, prepared, earlier } = round;
  const [readings, retrials, leftovers] = await run.all([
    askLanes(round),
    run.all(earlier.map((one) => retry(round, one))),
    searchLeftovers(round),
  ]);
  const said = withIds(await checkClaims(round, readings));
  const merged = await mergeClaims(run, said);
  const foundByCode = [
    ...leftovers,
    ...missingStandards(prepared),
    ...retrials.flatMap(({ carried }) => carried ?? []),
  ];
  const recalled = await recallVerdicts(round, withIds([...merged, ...foundByCode]));
  return { claims: await prove(round, recalled), readings, retrials };
}

/** The drift engine loads while the lanes start. */
async function searchLeftovers(round: Round): Promise<Claim[]> {
  const { findLeftovers } = await import("./round/leftovers/find.ts");
  return (await findLeftovers(round)).map((found) => ({ ...found, stage: "judged" }));
}

/** Throws before any job is paid for, if the round could not be finished. */
async function requireMeans(run: Run, { plan }: PreparedReview): Promise<void> {
  await run.requireAgent();
  const problem = plan.refute_level && (await run.workspace.sandboxProblem());
  if (problem) throw new SignalboxError(`${problem} With --refute-level none, no probe is run.`);
}

async function isFirstCallOfHost(run: Run): Promise<boolean> {
  let isFirst = false;
  if (run.agentFor("lane").backend === "host") await run.step("hand out", async () => (isFirst = true));
  return isFirst;
}
