import { join } from "node:path";
import type { Usage } from "../agents/agent.ts";
import type { CleanResult } from "../runs/clean.ts";
import type { HostJob, SubmitResult } from "../runs/host.ts";
import type { RunDetail, RunList, RunSummary } from "../runs/inspect.ts";
import type { Transcript } from "../runs/job-files.ts";
import type { PendingJob } from "../runs/store.ts";
import type { Unfinished } from "../runs/workflow.ts";
import { count, printable } from "../text/terminal.ts";
import { joinWords } from "../text/words.ts";
import { blocks } from "./outcome.ts";
import { type Layout, viewsOf } from "./run-layout.ts";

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

export const unfinishedViews = viewsOf<Unfinished>(({ run_id, status, pending }, layout) => {
  if (status === "running")
    return `Run ${run_id} is running. For its result: ${layout.code(`signalbox runs wait ${run_id}`)}`;
  if (status === "interrupted")
    return `Run ${run_id} was interrupted. To go on: ${layout.code(`signalbox resume ${run_id}`)}`;
  return pendingText(run_id, pending, layout);
});

export const pendingViews = viewsOf<{ run_id: string; pending: PendingJob[] }>(({ run_id, pending }, layout) =>
  pendingText(run_id, pending, layout),
);

function pendingText(runId: string, pending: PendingJob[], { table, code }: Layout): string {
  const resume = code(`signalbox resume ${runId}`);
  if (pending.length === 0) return `Run ${runId} waits for no answer. To go on: ${resume}`;
  return blocks(
    `Run ${runId} waits for ${count(pending.length, "answer")}.`,
    table(
      ["Job", "Role"],
      pending.map(({ id, role }) => [id, role]),
    ),
    [
      `1. Read each job, best in a fresh context: ${code(`signalbox jobs show ${runId} JOB`)}`,
      `2. Hand in its answer: ${code(`signalbox jobs submit ${runId} JOB FILE`)}`,
      `3. Go on: ${resume}`,
    ].join("\n"),
  );
}

export const submitViews = viewsOf<SubmitResult>(({ run_id, job_id, pending }, { code }) => {
  const next =
    pending.length > 0 ? `${count(pending.length, "job")} to go.` : `To go on: ${code(`signalbox resume ${run_id}`)}`;
  return `Kept the answer to ${job_id}. ${next}`;
});

export const jobViews = viewsOf<HostJob & { run_id: string }>((job, { code, heading, plain }) => {
  const withDraft = (file: string, ...words: string[]) =>
    joinWords(["signalbox", "jobs", ...words, join(job.drafts, file)]);
  // A skill may run `signalbox jobs` and write drafts unasked, so that form takes the place of the prompt's own.
  const prompt = job.tools.reduce(
    (text, { name, command }) =>
      text.replace(joinWords([...command, "FILE"]), () => withDraft("input.json", "call", job.run_id, job.id, name)),
    job.prompt,
  );
  const wishes = [job.model && `model ${job.model}`, job.effort && `effort ${job.effort}`].filter(Boolean).join(", ");
  return blocks(
    heading(`Job ${job.id}`),
    [
      `- Role: ${plain(job.role)}${wishes && ` (${plain(wishes)})`}`,
      `- Checkout (${job.access}): ${code(job.cwd)}`,
      `- To answer, write the JSON to this file and run: ${code(withDraft("answer.json", "submit", job.run_id, job.id))}`,
    ].join("\n"),
    printable(prompt).trimEnd(),
  );
});

export const listViews = viewsOf<RunList>(({ runs }, { table }) => {
  if (runs.length === 0) return "No runs.";
  const row = (run: RunSummary) => [
    run.run_id,
    run.status,
    localTime(run.created_at),
    `${run.usage.jobs}`,
    costText(run.usage),
    run.repository,
  ];
  return table(["Run", "Status", "Started", "Jobs", "Cost", "Repository"], runs.map(row));
});

export const detailViews = viewsOf<RunDetail>((run, layout) => {
  const rows = run.jobs.map(({ id, role, status, attempts }) => [id, role, status, `${attempts.length}`]);
  return blocks(
    layout.heading(`Run ${run.run_id}: ${run.status}`),
    layout.plain(
      `${run.repository} at ${run.commit.slice(0, 12)}, agent ${run.agent ?? "none"}, ${usageText(run.usage)}`,
    ),
    run.error && layout.plain(run.error),
    rows.length > 0 && layout.table(["Job", "Role", "Status", "Attempts"], rows),
    rows.length > 0 && `For a job's prompts and raw answers: ${layout.code(`signalbox runs show ${run.run_id} JOB`)}`,
  );
});

export const transcriptViews = viewsOf<RunDetail>(({ run_id, jobs }, layout) => {
  const attempts = jobs.flatMap((job) => job.attempts);
  return (
    blocks(...attempts.map((attempt) => transcriptText(attempt, layout))) ||
    `This job has no answer yet. For its prompt: ${layout.code(`signalbox jobs show ${run_id} ${jobs[0]?.id}`)}`
  );
});

function transcriptText(attempt: Transcript, { heading, plain, quote }: Layout): string {
  const facts = [
    attempt.model,
    attempt.effort,
    attempt.seconds !== null && `${attempt.seconds} s`,
    usageText(attempt.usage),
  ];
  return blocks(
    heading(`${attempt.job_id}, attempt ${attempt.attempt}: ${attempt.status}`),
    attempt.problem && plain(attempt.problem),
    plain(facts.filter(Boolean).join(", ")),
    `Prompt:\n${quote(attempt.prompt)}`,
    `Raw answer:\n${quote(attempt.raw_answer)}`,
    attempt.log.trim() && `Log:\n${quote(attempt.log)}`,
  );
}

export const cleanViews = viewsOf<CleanResult>(({ removed, dry_run, skipped }) =>
  blocks(
    `${dry_run ? "Would remove" : "Removed"} ${count(removed.length, "run")}.`,
    removed.map((id) => `- ${id}`).join("\n"),
    ...skipped.map(({ what, why }) => `Kept ${what}: ${why}.`),
  ),
);

function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}
