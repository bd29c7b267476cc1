import type { Journal } from "./journal.ts";
import type { StopReason } from "./limits.ts";
import { totalUsage } from "./progress.ts";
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
    return Number((this.#settings.maxCost - totalUsage(this.#journal).reported_cost_usd).toFixed(6));
  }

  /** For a user who set a cost cap and cannot rely on it. */
  get costWarning(): string | null {
    const { maxCostChosen, backend } = this.#settings;
    if (!maxCostChosen || totalUsage(this.#journal).cost_usd !== null) return null;
    return `--max-cost cannot hold: the ${backend} agent did not report the cost of every job. Bound the run with --max-jobs.`;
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
