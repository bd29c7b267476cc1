import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { SignalboxError } from "../system/errors.ts";
import { type Outcome, OutcomeNotes } from "../system/outcome.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { unanswered } from "./host.ts";
import { JobFiles, transcriptSchema } from "./job-files.ts";
import { Journal } from "./journal.ts";
import { runUsageSchema, totalUsage } from "./progress.ts";
import { readResult } from "./start.ts";
import { pendingJobSchema, readRun, requireRun, runStatusSchema, type StoredRun, storedRuns } from "./store.ts";
import { type RunEnd, unfinished } from "./workflow.ts";

const runSummarySchema = z.object({
  run_id: z.string(),
  command: z.string(),
  status: runStatusSchema,
  repository: z.string(),
  commit: z.string(),
  agent: z.string().nullable(),
  created_at: z.string(),
  updated_at: z.string(),
  usage: runUsageSchema,
  pending: z.array(pendingJobSchema),
  error: z.string().nullable(),
});
export type RunSummary = z.infer<typeof runSummarySchema>;

export const runListSchema = outcomeSchema.extend({
  runs: z.array(runSummarySchema),
});
export type RunList = z.infer<typeof runListSchema>;

export const runDetailSchema = runSummarySchema.extend({
  ...outcomeSchema.shape,
  jobs: z
    .array(z.object({ id: z.string(), role: z.string(), status: z.string(), attempts: z.array(transcriptSchema) }))
    .describe('A job\'s `status` is that of its last attempt, or "unanswered".'),
});
export type RunDetail = z.infer<typeof runDetailSchema>;

/** Every stored run, newest first. */
export async function listRuns(): Promise<RunList> {
  const notes = new OutcomeNotes();
  const runs: RunSummary[] = [];
  for (const run of await storedRuns(notes.warn)) {
    try {
      runs.push(await summarize(run, new Journal(run.folder)));
    } catch (error) {
      if (!(error instanceof SignalboxError)) throw error;
      notes.warn(error.message);
    }
  }
  return { runs, ...notes.outcome() };
}

/** A run with every prompt and raw answer, or with those of one job. */
export async function showRun(runId: string, jobId?: string): Promise<RunDetail> {
  const run = await requireRun(runId);
  const journal = new Journal(run.folder);
  if (jobId !== undefined && !journal.jobs.has(jobId)) {
    throw new SignalboxError(`${runId} has no job ${jobId}. \`signalbox runs show ${runId}\` lists its jobs.`);
  }
  const jobs: RunDetail["jobs"] = [];
  for (const [id, { role, attempts }] of [...journal.jobs].sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (jobId !== undefined && id !== jobId) continue;
    const status = attempts.at(-1)?.status ?? "unanswered";
    jobs.push({ id, role, status, attempts: await new JobFiles(run.folder, id).readTranscripts() });
  }
  return { ...(await summarize(run, journal)), jobs, ...new OutcomeNotes().outcome() };
}

const POLL_MS = 100;

/** Waits until no process drives the run, or the time is up, and tells how it stands. Throws the error of a failed run. */
export async function waitForRun(
  runId: string,
  { timeoutSeconds = Number.POSITIVE_INFINITY, onPoll }: { timeoutSeconds?: number; onPoll?(): void } = {},
): Promise<RunEnd<Outcome>> {
  const deadline = performance.now() + timeoutSeconds * 1000;
  let run = await requireRun(runId);
  while (run.record.status === "running" && performance.now() < deadline) {
    await sleep(POLL_MS);
    run = (await readRun(run.folder)) ?? (await requireRun(runId));
    onPoll?.();
  }
  const { status, error } = run.record;
  if (status === "failed") throw new SignalboxError(error ?? `${runId} failed.`);
  if (status === "complete" || status === "incomplete") return { status: "finished", result: await readResult(run) };
  return unfinished(runId, status, await unanswered(run));
}

async function summarize(run: StoredRun, journal: Journal): Promise<RunSummary> {
  const { workflow, status, root, commit, settings, created_at, updated_at, error } = run.record;
  const facts = { run_id: run.id, command: workflow, status, repository: root, commit, agent: settings.backend };
  return { ...facts, created_at, updated_at, usage: totalUsage(journal), pending: await unanswered(run), error };
}
