import { tryProbe } from "../findings/run-probe.ts";
import { withCommitFiles } from "../git/commit-files.ts";
import { RunPaused } from "../runs/job.ts";
import type { Workflow } from "../runs/workflow.ts";
import { messageOf, SignalboxError } from "../system/errors.ts";
import { redact } from "../text/redact.ts";
import { oneLine } from "../text/terminal.ts";
import { aggregate } from "./aggregate.ts";
import { AnswerCache } from "./answer-cache.ts";
import type { Brief, Harvest, Scan } from "./context.ts";
import { dedupe } from "./dedupe/dedupe.ts";
import { readRejections } from "./dedupe/rejected.ts";
import { fanOut } from "./fanout.ts";
import { Filer } from "./filing/filer.ts";
import { handOff } from "./filing/handoff.ts";
import { applyMaxIssues, holdSecurity } from "./filing/limits.ts";
import type { ScanFinding } from "./finding.ts";
import { Phases } from "./phases.ts";
import { type JobPlan, planJobs } from "./plan/jobs.ts";
import { type Progress, reportSoFar } from "./progress.ts";
import type { ScanResult } from "./result.ts";
import { saveShard } from "./shards.ts";
import { type Ending, openedOf, summarise } from "./summary.ts";
import { requireProbeSandbox, verify } from "./verify.ts";

export const scanWorkflow: Workflow<Brief, ScanResult> = {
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
  const progress: Progress = {
    phases,
    harvest: null,
    findings: null,
    duplicatesChecked: false,
    verified: false,
    filer: null,
    handoffs: [],
  };
  try {
    const result = await runPhases(scan, progress);
    await phases.end();
    return result;
  } catch (error) {
    return endEarly(scan, progress, error);
  }
}

/** An error before the work is planned is a failed precondition. After that, the scan is incomplete and has a report. */
async function endEarly(scan: Scan, progress: Progress, error: unknown): Promise<ScanResult> {
  const { run } = scan;
  const { phases } = progress;
  const interrupted = run.signal.aborted;
  if (error instanceof RunPaused && !interrupted) throw error;
  const cause = interrupted ? "It was interrupted" : oneLine(redact(messageOf(error)));
  if (!interrupted) await phases.end(cause);
  if (!progress.harvest) throw error;

  const remedy = `\`signalbox resume ${run.id}\` goes on`;
  run.notes.notChecked(`the scan, from its ${phases.current} phase`, `${cause.replace(/\.$/, "")}. ${remedy}`);
  if (!interrupted && !(error instanceof SignalboxError)) {
    run.notes.warn(`signalbox failed unexpectedly. Please report this: ${(error as Error).stack ?? cause}`);
  }
  const report = await reportSoFar(scan, progress.harvest(), progress).catch(() => Promise.reject(error));
  if (!interrupted) return report;
  run.resultSoFar = report;
  throw error;
}

async function runPhases(scan: Scan, progress: Progress): Promise<ScanResult> {
  const { run, brief, cache } = scan;
  const { phases } = progress;
  await phases.enter("orient");
  for (const { what, why } of brief.notChecked) run.notes.notChecked(what, why);

  await phases.enter("preflight");
  // A damaged ledger stops the scan here, before any job is paid for.
  if (!brief.save) await readRejections(scan);
  const source = brief.merged ?? (await planWork(scan));

  await phases.enter("fanout");
  const harvest: Harvest = "jobs" in source ? await fanOut(scan, source, progress) : source;
  for (const { what, why } of harvest.skipped) run.notes.skipped(what, why);
  progress.harvest = () => harvest;

  await phases.enter("aggregate");
  const findings = await aggregate(scan, harvest.findings);
  progress.findings = findings;
  const ending =
    brief.save && "jobs" in source
      ? await saveForMerge(scan, brief.save, source, { ...harvest, findings })
      : await dedupeAndOpen(scan, findings, progress);

  await phases.enter("report");
  await cache.forgetUnused();
  return summarise(scan, harvest, ending, phases.passed);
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

/** A shard refutes its own findings, so that the job which holds the GitHub token runs no probe. */
async function saveForMerge(scan: Scan, file: string, plan: JobPlan, harvest: Harvest): Promise<Ending> {
  const findings = await verify(scan, harvest.findings);
  await saveShard(scan, file, plan.digest, { ...harvest, findings });
  return { findings, duplicatesChecked: false, opened: [], handoffs: [] };
}

async function dedupeAndOpen(scan: Scan, aggregated: ScanFinding[], progress: Progress): Promise<Ending> {
  const { brief } = scan;
  await progress.phases.enter("dedupe");
  const { findings: unfiled, tracker, checked } = await dedupe(scan, aggregated);
  progress.findings = unfiled;
  progress.duplicatesChecked = checked;
  const nothingOpened = { duplicatesChecked: checked, opened: [], handoffs: [] };
  if (brief.live && !checked) return { ...nothingOpened, findings: unfiled };
  const verified = holdSecurity(await verify(scan, unfiled), brief, tracker?.isPublic ?? false);
  progress.findings = verified;
  progress.verified = true;

  await progress.phases.enter("open");
  if (!brief.live || !tracker) return { ...nothingOpened, findings: applyMaxIssues(verified, brief) };
  const filer = new Filer(scan, tracker, verified);
  progress.filer = filer;
  const settled = await filer.file();
  const { findings } = filer;
  const opened = openedOf(scan, findings, filer.opened);
  await handOff(scan, opened, settled, progress.handoffs);
  return { findings, duplicatesChecked: true, opened, handoffs: progress.handoffs };
}
