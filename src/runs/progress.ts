import { z } from "zod";
import type { Usage } from "../agents/agent.ts";
import { usageSchema } from "../agents/agent.ts";
import type { Journal } from "./journal.ts";

export const runUsageSchema = usageSchema.extend({
  jobs: z.number().describe("Jobs that were started, or handed to the host."),
  reported_cost_usd: z
    .number()
    .describe("The sum of the costs that were reported: a lower bound when `cost_usd` is null."),
});
export type RunUsage = z.infer<typeof runUsageSchema>;

export interface Progress {
  run_id: string;
  phase: string | null;
  running: string[];
  queued: number;
  done: number;
  failed: number;
  /** Since this process took the run up. */
  elapsed_seconds: number;
  usage: RunUsage;
}

export interface RunEvent {
  type: "started" | "phase" | "job_started" | "job_retried" | "job_done" | "job_failed" | "stopped" | "notice";
  /** One line for a person. It may quote an agent, so escape it. */
  message: string;
  progress: Progress;
}

/** A total is null, for unknown, once any paid attempt did not report its part. */
export function totalUsage(journal: Journal): RunUsage {
  const attempts = [...journal.jobs.values()].flatMap((job) => job.attempts);
  const sum = (field: keyof Usage) =>
    Number(attempts.reduce((total, { usage }) => total + (usage[field] ?? 0), 0).toFixed(6));
  const unanswered = attempts.length === 0 && journal.jobs.size > 0;
  const total = (field: keyof Usage) =>
    unanswered || attempts.some(({ usage }) => usage[field] === null) ? null : sum(field);
  return {
    jobs: journal.jobs.size,
    input_tokens: total("input_tokens"),
    output_tokens: total("output_tokens"),
    cost_usd: total("cost_usd"),
    reported_cost_usd: sum("cost_usd"),
  };
}

/** Counts jobs as they move, and tells the listener. */
export class Tracker {
  phase: string | null = null;
  readonly running = new Set<string>();
  queued = 0;
  done = 0;
  failed = 0;
  readonly #runId: string;
  readonly #journal: Journal;
  readonly #listener?: (event: RunEvent) => void;
  readonly #started = performance.now();

  constructor(runId: string, journal: Journal, listener?: (event: RunEvent) => void) {
    this.#runId = runId;
    this.#journal = journal;
    this.#listener = listener;
  }

  emit(type: RunEvent["type"], message: string): void {
    if (!this.#listener) return;
    const { phase, queued, done, failed } = this;
    const elapsed_seconds = (performance.now() - this.#started) / 1000;
    const counts = { running: [...this.running], queued, done, failed };
    const progress = { run_id: this.#runId, phase, ...counts, elapsed_seconds, usage: totalUsage(this.#journal) };
    this.#listener({ type, message, progress });
  }
}
