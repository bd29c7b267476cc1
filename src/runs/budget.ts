import type { Journal } from "./journal.ts";
import { DEFAULT_LIMITS, type StopReason } from "./limits.ts";
import { totalUsage } from "./progress.ts";
import type { Settings } from "./settings.ts";

export interface RunStop {
  reason: StopReason;
  why: string;
}

/** What an attempt is taken to cost until one of its role has ended. The default cap covers the default number of jobs at this. */
const FIRST_GUESS_USD = 3;

/** Decides whether another job may start. */
export class Budget {
  /** The first reason for which a job was left. */
  stop: RunStop | null = null;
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

  /** Whether money is likely to be left when attempts of these roles have ended. */
  covers(roles: string[]): boolean {
    return roles.reduce((sum, role) => sum + this.#likelyCost(role), 0) < this.remainingUsd;
  }

  /** That of the role's dearest attempt so far. Roles differ in their models and in their work. */
  #likelyCost(role: string): number {
    const ended = [...this.#journal.jobs.values()].flatMap((job) =>
      job.attempts
        .filter(({ status, usage }) => status === "answered" || usage.cost_usd)
        .map(({ usage }) => ({ role: job.role, cost: usage.cost_usd })),
    );
    const own = ended.filter((attempt) => attempt.role === role);
    // An agent that reports no cost cannot be held to a cap, so it is not slowed for one.
    if (own.length > 0 || ended.some(({ cost }) => cost === null))
      return Math.max(0, ...own.map(({ cost }) => cost ?? 0));
    // Under a lower cap a wrong guess would matter, so the first job goes alone and shows the price.
    return this.#settings.maxCost < DEFAULT_LIMITS.maxCost ? Number.POSITIVE_INFINITY : FIRST_GUESS_USD;
  }

  /** Why the job may not be asked now, or null. */
  obstacle(jobId: string): RunStop | null {
    if (this.refused.aborted) return this.refused.reason;
    if (this.remainingUsd <= 0) return this.costReached();
    const { jobs } = this.#journal;
    if (jobs.has(jobId) || jobs.size < this.#settings.maxJobs) return null;
    return this.#capReached("max-jobs", this.#settings.maxJobs);
  }

  costReached(): RunStop {
    return this.#capReached("max-cost", this.#settings.maxCost);
  }

  refuse(message: string): RunStop {
    return this.#halt(`the agent refused (${message}). Mend its login, quota or model, then run \`${this.#resume}\``);
  }

  /** For errors that should have passed, and have outlasted the retries of several jobs. */
  giveUp(message: string): void {
    this.#halt(`the agent keeps failing (${message}). When its server is back, run \`${this.#resume}\``);
  }

  #halt(why: string): RunStop {
    if (!this.refused.aborted) this.#refusal.abort({ reason: "refused", why } satisfies RunStop);
    this.stop = this.refused.reason;
    return this.refused.reason;
  }

  #capReached(reason: StopReason, cap: number): RunStop {
    const stop = {
      reason,
      why: `the run reached --${reason} ${cap}. Run \`${this.#resume}\` with a higher --${reason}`,
    };
    this.stop ??= stop;
    return stop;
  }
}
