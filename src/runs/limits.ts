export interface Limits {
  /** Jobs that run at the same time. */
  concurrency: number;
  /** Seconds after which one job is ended. */
  jobTimeout: number;
  /** Jobs that a run may start, over all its resumptions. Asking the same job again does not count. */
  maxJobs: number;
  /** US dollars after which no job starts. */
  maxCost: number;
  /** Seconds before the first retry after a passing error. Each later wait is four times as long. */
  retryDelay: number;
}

export const DEFAULT_LIMITS: Limits = { concurrency: 8, jobTimeout: 900, maxJobs: 200, maxCost: 25, retryDelay: 2 };

export const DEFAULT_PROBE_TIMEOUT = 120;

/** Why a run starts no more jobs. "refused" is a bad login, a spent quota or the like. */
export type StopReason = "max-jobs" | "max-cost" | "refused";
