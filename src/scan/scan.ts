import { tryProbe } from "../findings/run-probe.ts";
import { withCommitFiles } from "../git/commit-files.ts";
import { RunPaused } from "../runs/job.ts";
import { type RunOptions, startRun } from "../runs/start.ts";
import type { RunEnd, Workflow } from "../runs/workflow.ts";
import { messageOf, SignalboxError } from "../system/errors.ts";
import { asFullDisk } from "../system/full-disk.ts";
import { redact } from "../text/redact.ts";
import { oneLine } from "../text/terminal.ts";
import { aggregate } from "./aggregate.ts";
import { AnswerCache } from "./answer-cache.ts";
import type { Harvest, Scan, ScanBrief } from "./context.ts";
import { dedupe } from "./dedupe/dedupe.ts";
import { readRejections } from "./dedupe/rejected.ts";
import { fanOut } from "./fanout.ts";
import { Filer } from "./filing/filer.ts";
import { handOff } from "./filing/handoff.ts";
import { applyMaxIssues, holdSecurity } from "./filing/issue.ts";
import { type Claim, fromJson } from "./finding.ts";
import type { ScanOptions } from "./options.ts";
import { Phases } from "./phases.ts";
import { type JobPlan, planJobs } from "./plan/jobs.ts";
import { prepareScan } from "./preflight.ts";
import type { ScanResult } from "./result.ts";
import { saveShard } from "./shards.ts";
import { openedBy, reportOf, type Standing } from "./standing.ts";
import { requireProbeSandbox, verify } from "./verify.ts";

/** Scans the base branch for defects. With `live` and consent, it files each one that is not filed yet. */
export async function scan(
  options: ScanOptions & RunOptions & { announce?(codename: string): void } = {},
): Promise<RunEnd<ScanResult>> {
  const request = await prepareScan(options);
  options.announce?.(request.options.codename);
  return startRun(scanWorkflow, request, options);
}

export const scanWorkflow: Workflow<ScanBrief, ScanResult> = {
  name: "scan",
  roles: ["scanner", "refuter", "matcher"],
  tools: [tryProbe],
  run: (run, brief) =>
    withCommitFiles(run.git, run.commit, (files) =>
      runScan({ run, brief, files, cache: new AnswerCache(run, brief.slug ?? run.root, brief.fresh) }),
    ),
};

async function runScan(scan: Scan): Promise<ScanResult> {
  const phases = new Phases(scan.run, scan.brief.policy.activityFolder);
  const standing: Standing = { phases, handoffs: [] };
  try {
    const result = await runPhases(scan, standing);
    await phases.end();
    return result;
  } catch (error) {
    return endEarly(scan, standing, error);
  }
}

async function runPhases(scan: Scan, standing: Standing): Promise<ScanResult> {
  const { run, brief, cache } = scan;
  const { phases } = standing;
  await phases.enter("orient");
  run.notes.add({ not_checked: brief.notChecked });

  await phases.enter("preflight");
  // A damaged ledger stops the scan here, before any job is paid for.
  if (!brief.save) await readRejections(scan);
  const source = brief.merged ?? (await planWork(scan));

  await phases.enter("fanout");
  const harvest: Harvest =
    "jobs" in source ? await fanOut(scan, source, standing) : { ...source, findings: source.findings.map(fromJson) };
  run.notes.add({ skipped: harvest.skipped });
  standing.harvest = () => harvest;

  await phases.enter("aggregate");
  const findings = await aggregate(scan, harvest.findings);
  standing.findings = findings;
  if (brief.save && "jobs" in source) {
    // A shard refutes its own findings, so that the job which holds the GitHub token runs no probe.
    const verified = await verify(scan, findings);
    await saveShard(scan, brief.save, source.digest, { ...harvest, findings: verified });
    standing.findings = verified;
    standing.settled = true;
  } else {
    await dedupeAndOpen(scan, findings, standing);
  }

  await phases.enter("report");
  await cache.forgetUnused();
  return reportOf(scan, harvest, standing);
}

async function planWork(scan: Scan): Promise<JobPlan> {
  const { run, brief } = scan;
  const plan = await run.step("plan", () => planJobs(run.git, run.commit, brief.policy, brief.selection));
  for (const warning of plan.warnings) run.notes.warn(warning);
  if (plan.jobs.length === 0) return plan;
  await run.requireAgent();
  if (brief.refute) await requireProbeSandbox(scan);
  return plan;
}

async function dedupeAndOpen(scan: Scan, aggregated: Claim[], standing: Standing): Promise<void> {
  const { brief } = scan;
  await standing.phases.enter("dedupe");
  const { findings: unfiled, filed, checked } = await dedupe(scan, aggregated);
  standing.findings = unfiled;
  standing.duplicatesChecked = checked;
  // A live scan that cannot file pays for no refuter.
  standing.settled = brief.live && !checked;
  if (standing.settled) return;
  const verified = holdSecurity(await verify(scan, unfiled), brief, filed?.isPublic ?? false);
  standing.findings = brief.live ? verified : applyMaxIssues(verified, brief);
  standing.settled = true;

  await standing.phases.enter("open");
  if (!brief.live || !filed) return;
  standing.filer = new Filer(scan, filed, verified);
  const isAllFiled = await standing.filer.file();
  await handOff(scan, openedBy(scan, standing.filer), isAllFiled, standing.handoffs);
}

/** An error before the work is planned is a failed precondition. After that, the scan is incomplete and has a report. */
async function endEarly(scan: Scan, standing: Standing, error: unknown): Promise<ScanResult> {
  const { run } = scan;
  const { phases } = standing;
  const interrupted = run.signal.aborted;
  if (error instanceof RunPaused && !interrupted) throw error;
  const cause = interrupted ? "It was interrupted" : oneLine(redact(messageOf(error)));
  if (!interrupted) await phases.end(cause);
  if (!standing.harvest || asFullDisk(error)) throw error;

  const remedy = `\`signalbox resume ${run.id}\` goes on`;
  run.notes.notChecked(`the scan, from its ${phases.current} phase`, `${cause.replace(/\.$/, "")}. ${remedy}`);
  if (!interrupted && !(error instanceof SignalboxError)) {
    run.notes.warn(`signalbox failed unexpectedly. Please report this: ${(error as Error).stack ?? cause}`);
  }
  const report = await reportOf(scan, standing.harvest(), standing).catch(() => Promise.reject(error));
  const soFar = { ...report, saved: null };
  if (!interrupted) return soFar;
  run.resultSoFar = soFar;
  throw error;
}
