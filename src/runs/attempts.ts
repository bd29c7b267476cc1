import type { JobResult } from "./job.ts";
import type { Attempt } from "./journal.ts";

const PASSING_RETRIES = 3;

export interface NextAttempt {
  /** What was wrong with the last answer, to tell the agent. */
  correction: string | null;
  /** How many passing errors in a row came before. */
  passingErrors: number;
}

/** What a job's attempts so far amount to: its result, or how to ask next. A replay decides just as the first run did. */
export function nextAttempt(
  attempts: readonly Attempt[],
  retries: number,
): { result: JobResult<unknown> } | NextAttempt {
  let next: NextAttempt = { correction: null, passingErrors: 0 };
  let retriesLeft = retries;
  for (const attempt of attempts) {
    if (attempt.status === "answered")
      return { result: { status: "done", answer: attempt.answer, changes: attempt.changes } };
    if (attempt.status === "stopped") continue;
    if (attempt.status === "transient" && next.passingErrors < PASSING_RETRIES) {
      next = { ...next, passingErrors: next.passingErrors + 1 };
    } else if (attempt.status === "invalid" && next.correction === null) {
      next = { correction: attempt.problem, passingErrors: 0 };
    } else if (retriesLeft-- > 0) {
      next = { correction: null, passingErrors: 0 };
    } else {
      return { result: { status: "failed", reason: attempt.status, why: attempt.problem } };
    }
  }
  return next;
}

/** Waits grow fourfold, and are spread so that jobs which failed together do not come back together. */
export function backoffSeconds(passingErrors: number, firstDelay: number): number {
  return passingErrors === 0 ? 0 : firstDelay * 4 ** (passingErrors - 1) * (0.75 + Math.random() / 2);
}
