import { z } from "zod";
import type { UserConfig } from "../project/run-config-schema.ts";

export type JsonSchema = Record<string, unknown>;

/** A job as an agent gets it. This is the JSON that `--agent command` reads and that `jobs show` prints. */
export const agentJobSchema = z.object({
  id: z.string(),
  role: z.string(),
  prompt: z.string(),
  schema: z.record(z.string(), z.unknown()),
  cwd: z.string(),
  access: z.enum(["read", "write"]),
  input: z.unknown(),
  model: z.string().nullable(),
  effort: z.string().nullable(),
  tools: z
    .array(
      z.object({
        name: z.string(),
        description: z.string(),
        input_schema: z.record(z.string(), z.unknown()),
        command: z.array(z.string()),
      }),
    )
    .describe("Helpers that a program with a shell can run: the input as JSON on stdin, the result as text on stdout."),
});
export type AgentJob = z.infer<typeof agentJobSchema>;

/** A function of ours that the model may call while it works. */
export interface AgentTool {
  name: string;
  description: string;
  input: z.ZodObject;
  /** Takes the model's unchecked input. A rejection's message goes back to the model. */
  call(input: unknown): Promise<string>;
}

/** Null stands for what the backend did not report. Input tokens include those read from a cache. */
export const usageSchema = z.object({
  input_tokens: z.number().nullable(),
  output_tokens: z.number().nullable(),
  cost_usd: z.number().nullable(),
});
export type Usage = z.infer<typeof usageSchema>;

export const UNKNOWN_USAGE: Usage = { input_tokens: null, output_tokens: null, cost_usd: null };
export const NO_USAGE: Usage = { input_tokens: 0, output_tokens: 0, cost_usd: 0 };

/**
 * - `fatal`: no other job would do better (a bad login, a spent quota, an unknown model, a request that the server does not take).
 * - `transient`: the same job may pass in a moment.
 * - `budget`: the agent stopped at the cost that it was allowed.
 * - `crashed`: this job is lost.
 */
export type FailureKind = "fatal" | "transient" | "budget" | "crashed";

export interface Reply {
  /** The answer as the agent gave it, unchecked; after a failure, whatever it did say. */
  text: string;
  usage: Usage;
  failure?: { kind: FailureKind; message: string };
  /** What the program printed beside its answer. */
  log?: string;
}

export interface AskOptions {
  /** When it fires, the agent ends all that it started and returns any reply. */
  signal: AbortSignal;
  budgetUsd: number;
  /** An empty private folder. It lies beside the checkout, and so is cleared even after a crash. */
  scratch: string;
  tools: AgentTool[];
}

export interface Agent {
  /** Never throws for a fault of the model or its program. */
  ask(job: AgentJob, options: AskOptions): Promise<Reply>;
}

/** What a backend needs beside the job. It comes only from flags, the environment or the user's own config. */
export interface AgentSettings {
  command: string[] | null;
  api: NonNullable<UserConfig["api"]>;
}

export const MAX_ANSWER_BYTES = 2_000_000;

/** What is kept of an agent CLI's output, which holds more than the answer. */
export const MAX_OUTPUT_BYTES = 8 * MAX_ANSWER_BYTES;
