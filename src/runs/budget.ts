import type { Journal } from "./journal.ts";
import type { StopReason } from "./limits.ts";
import type { Settings } from "./settings.ts";

export interface Stop {
  reason: StopReason;
  why: string;
}

/** Decides whether another job may start. */
export class Budget {
  /** The first reason for which a job was left. */
  stop: Stop | null = null;
  readonly #refusal = new AbortController();
  readonly #journal: Journal;
  readonly #settings: Settings;
  readonly #resume: string;

  constructor(runId: string, journal: Journal, settings: Settings) {
    this.#journal = journal;
    this.#settings = settings;
    this.#resume = `signalbox resume ${runId}`;
  }

  /** Fires when the agent refuses the run, so that the jobs under way end too. */
  get refused(): AbortSignal {
    return this.#refusal.signal;
  }

  get remainingUsd(): number {
    const attempts = [...this.#journal.jobs.values()].flatMap((job) => job.attempts);
    const spent = attempts.reduce((sum, { usage }) => sum + (usage.cost_usd ?? 0), 0);
    return Number((this.#settings.maxCost - spent).toFixed(6));
  }

  /** Why the job may not be asked now, or null. */
  obstacle(jobId: string): Stop | null {
    if (this.refused.aborted) return this.refused.reason;
    if (this.remainingUsd <= 0) return this.costReached();
    const { jobs } = this.#journal;
    if (jobs.has(jobId) || jobs.size < this.#settings.maxJobs) return null;
    return this.#capReached("max-jobs", this.#settings.maxJobs);
  }

  costReached(): Stop {
    return this.#capReached("max-cost", this.#settings.maxCost);
  }

  refuse(message: string): Stop {
    const why = `the agent refused (${message}). Mend its login, quota or model, then run \`${this.#resume}\``;
    if (!this.refused.aborted) this.#refusal.abort({ reason: "refused", why } satisfies Stop);
    this.stop = this.refused.reason;
    return this.refused.reason;
  }

  #capReached(reason: StopReason, cap: number): Stop {
    const stop = {
      reason,
      why: `the run reached --${reason} ${cap}. Run \`${this.#resume}\` with a higher --${reason}`,
    };
    this.stop ??= stop;
    return stop;
  }
}
