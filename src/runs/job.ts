import type { Changes } from "./checkout.ts";
import type { FailureReason } from "./journal.ts";
import type { StopReason } from "./limits.ts";
import type { Role } from "./role.ts";
import type { OfferedTool } from "./tool.ts";
import type { Prepare } from "./workspace.ts";

export interface Job<Answer> {
  /** The job's place in the work, such as `lane/critical/2`: never a time, a folder or an order of completion. */
  id: string;
  role: Role<Answer>;
  /** Complete by itself. The run adds how to answer, and the schema. */
  prompt: string;
  /** The same facts as JSON data. */
  input: unknown;
  /** By default "read": the job fails if it changes its checkout. */
  access?: "read" | "write";
  /** The full id of the commit to check out; by default, the run's. */
  commit?: string;
  /** These outrank the run's settings. They are no part of the key, so an answer survives a change of model. */
  model?: string | null;
  effort?: string | null;
  /** What is wrong with an answer that fits the schema, or null. Such an answer is asked for again, once. */
  check?(answer: Answer): string | null | Promise<string | null>;
  /** How many more times a failed job is started afresh. */
  retries?: number;
  /** Its failure is not noted in `not_checked`, because the caller can do without it or says so in its own words. */
  optional?: boolean;
  /** Lets the model run commands in its checkout, in our sandbox. */
  shell?: boolean;
  tools?: OfferedTool[];
  /** Gives the job a checkout of its own, with dependencies. What this adds does not count as a change. */
  prepare?: Prepare;
}

/** `why` is fit for `not_checked`. A stopped job was never answered, and `resume` asks it. */
export type JobResult<Answer> =
  | { status: "done"; answer: Answer; changes: Changes | null }
  | { status: "failed"; reason: FailureReason; why: string }
  | { status: "stopped"; reason: StopReason; why: string };

/**
 * Unwinds the workflow's function when a job waits for the host, or the run is interrupted. Let it pass: rethrow it
 * from any `catch`, and start work in parallel with `run.all`.
 */
export class RunPaused extends Error {
  override name = "RunPaused";
}
