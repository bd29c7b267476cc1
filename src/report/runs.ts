import { join } from "node:path";
import type { Usage } from "../agents/agent.ts";
import type { CleanResult } from "../runs/clean.ts";
import { type HostJob, promptFile, promptWithDrafts, type SubmitResult } from "../runs/host.ts";
import type { RunDetail, RunList } from "../runs/inspect.ts";
import type { Transcript } from "../runs/job-files.ts";
import type { PendingJob } from "../runs/store.ts";
import type { Unfinished } from "../runs/workflow.ts";
import type { Outcome } from "../system/outcome.ts";
import { count, printable } from "../text/terminal.ts";
import { joinWords } from "../text/words.ts";
import {
  bullets,
  type Content,
  code,
  heading,
  lines,
  output,
  type Report,
  reportOf,
  stack,
  table,
  verbatim,
} from "./report.ts";

type Spending = Usage & { reported_cost_usd?: number };

function costText({ cost_usd, reported_cost_usd }: Spending): string {
  const dollars = (cost: number) => `$${cost.toFixed(cost > 0 && cost < 0.01 ? 4 : 2)}`;
  if (cost_usd !== null) return dollars(cost_usd);
  return reported_cost_usd ? `unknown (at least ${dollars(reported_cost_usd)})` : "unknown";
}

/** For example "12.3k tokens, cost $0.42". */
export function usageText(usage: Spending): string {
  const { input_tokens, output_tokens } = usage;
  const tokens = input_tokens === null || output_tokens === null ? null : input_tokens + output_tokens;
  const short = (n: number) => (n < 1000 ? `${n}` : n < 1e6 ? `${(n / 1e3).toFixed(1)}k` : `${(n / 1e6).toFixed(1)}M`);
  return `${tokens === null ? "tokens unknown" : `${short(tokens)} tokens`}, cost ${costText(usage)}`;
}

const goOn = (runId: string) => ["To go on: ", code(`signalbox resume ${runId}`)];

export function unfinishedReport(outcome: Unfinished): Report {
  const { run_id, status } = outcome;
  const body = {
    running: [`Run ${run_id} is running. For its result: `, code(`signalbox runs wait ${run_id}`)],
    interrupted: [`Run ${run_id} was interrupted. `, goOn(run_id)],
    waiting: pendingShown(outcome),
  };
  return { outcome, body: body[status] };
}

type Waiting = { run_id: string; pending: PendingJob[] };

function pendingShown({ run_id, pending }: Waiting): Content {
  if (pending.length === 0) return [`Run ${run_id} waits for no answer. `, goOn(run_id)];
  return stack(
    `Run ${run_id} waits for ${count(pending.length, "answer")}.`,
    table(
      ["Job", "Role"],
      pending.map(({ id, role }) => [id, role]),
    ),
    lines(
      ["1. Read each job, best in a fresh context: ", code(`signalbox jobs show ${run_id} JOB`)],
      ["2. Hand in its answer: ", code(`signalbox jobs submit ${run_id} JOB FILE`)],
      ["3. Go on: ", code(`signalbox resume ${run_id}`)],
    ),
  );
}

export function submitReport(result: SubmitResult & Outcome): Report {
  const { run_id, job_id, pending } = result;
  return reportOf(result, [
    `Kept the answer to ${job_id}. `,
    pending.length > 0 ? `${count(pending.length, "job")} to go.` : goOn(run_id),
  ]);
}

/** The least at which an agent is known to cut a command's output. */
const LONG_PROMPT = 9000;

/** One job, or those that wait. */
export function jobReport(job: Outcome & (Waiting | (HostJob & { run_id: string }))): Report {
  if ("pending" in job) return reportOf(job, pendingShown(job));
  const prompt = promptWithDrafts(job.run_id, job);
  const submit = ["signalbox", "jobs", "submit", job.run_id, job.id, join(job.drafts, "answer.json")];
  const isLong = prompt.length > LONG_PROMPT;
  const wishes = [job.model && `model ${job.model}`, job.effort && `effort ${job.effort}`].filter(Boolean).join(", ");
  return reportOf(
    job,
    heading(`Job ${job.id}`),
    bullets([
      `Role: ${job.role}${wishes && ` (${wishes})`}`,
      [`Checkout (${job.access}): `, code(job.cwd)],
      ["To answer, write the JSON to this file and run: ", code(joinWords(submit))],
      ...(isLong ? [["If this output is cut anywhere, read all of it from ", code(promptFile(job))]] : []),
    ]),
    verbatim(printable(prompt).trimEnd()),
  );
}

export function runListReport(result: RunList): Report {
  const cells = result.runs.map(({ run_id, status, created_at, usage, repository }) => [
    run_id,
    status,
    localTime(created_at),
    usage.jobs,
    costText(usage),
    repository,
  ]);
  return reportOf(
    result,
    cells.length > 0 ? table(["Run", "Status", "Started", "Jobs", "Cost", "Repository"], cells) : "No runs.",
  );
}

/** A run's jobs or, for one job, its prompts and raw answers. */
export function runReport(run: RunDetail, { jobId }: { jobId?: string | undefined }): Report {
  const { run_id, jobs } = run;
  if (jobId) {
    const attempts = jobs.flatMap((job) => job.attempts);
    const unanswered = ["This job has no answer yet. For its prompt: ", code(`signalbox jobs show ${run_id} ${jobId}`)];
    return reportOf(run, ...attempts.map(attemptShown), attempts.length === 0 && unanswered);
  }
  return reportOf(
    run,
    heading(`Run ${run_id}: ${run.status}`),
    `${run.repository} at ${run.commit.slice(0, 12)}, agent ${run.agent ?? "none"}, ${usageText(run.usage)}`,
    run.error,
    table(
      ["Job", "Role", "Status", "Attempts"],
      jobs.map(({ id, role, status, attempts }) => [id, role, status, attempts.length]),
    ),
    jobs.length > 0 && ["For a job's prompts and raw answers: ", code(`signalbox runs show ${run_id} JOB`)],
  );
}

function attemptShown({
  job_id,
  attempt,
  status,
  problem,
  model,
  effort,
  seconds,
  usage,
  prompt,
  raw_answer,
  log,
}: Transcript): Content {
  return stack(
    heading(`${job_id}, attempt ${attempt}: ${status}`),
    problem,
    [model, effort, seconds !== null && `${seconds} s`, usageText(usage)].filter(Boolean).join(", "),
    lines("Prompt:", output(prompt)),
    lines("Raw answer:", output(raw_answer)),
    log.trim() && lines("Log:", output(log)),
  );
}

export function cleanReport(result: CleanResult): Report {
  const { removed, dry_run, skipped } = result;
  const cache = result.cache_bytes > 0 ? `, and ${(result.cache_bytes / 1e6).toFixed(1)} MB of cache` : "";
  const kept = skipped.map(({ what, why }) => `Kept ${what}: ${why}.`);
  return reportOf(
    result,
    `${dry_run ? "Would remove" : "Removed"} ${count(removed.length, "run")}${cache}.`,
    bullets(removed),
    ...kept,
  );
}

function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}
