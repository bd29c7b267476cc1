import { randomUUID } from "node:crypto";
import { link, rm } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import type { AgentJob, JsonSchema } from "../agents/agent.ts";
import { usageSchema } from "../agents/agent.ts";
import { hasCode } from "../system/errors.ts";
import { namesIn } from "../system/folders.ts";
import { readStored, writeStored } from "./stored.ts";

/** What another process needs in order to show a job, check its answer or run its tools. */
export interface JobOffer {
  attempt: number;
  commit: string;
  job: AgentJob;
  /** The answer's schema with every constraint, and with defaults forgiven. */
  accepts: JsonSchema;
  tool_contexts: Record<string, unknown>;
}

/** The host's answer, or its reason for giving none. */
export type Submission = { text: string } | { gave_up: string };

/** One exchange with an agent, for people to read. */
export const transcriptSchema = z.object({
  job_id: z.string(),
  role: z.string(),
  attempt: z.number(),
  model: z.string().nullable(),
  effort: z.string().nullable(),
  status: z.string(),
  problem: z.string().nullable(),
  seconds: z.number().nullable(),
  usage: usageSchema,
  prompt: z.string(),
  raw_answer: z.string(),
  log: z.string(),
});
export type Transcript = z.infer<typeof transcriptSchema>;

/** The files of one job. Each has one writer, so hosts need no lock to submit in parallel. */
export class JobFiles {
  readonly #runFolder: string;
  readonly #id: string;

  constructor(runFolder: string, id: string) {
    this.#runFolder = runFolder;
    this.#id = id;
  }

  /** Where the host may write its answer and its helpers' input, so that one permission covers every job. */
  drafts(): string {
    return join(hostFolder(this.#runFolder), "drafts", this.#id);
  }

  /** Where the host works on one attempt. Unlike other checkouts, it outlives the process that made it. */
  hostCheckout(attempt: number): string {
    return join(hostFolder(this.#runFolder), "checkouts", `${this.#id}-${attempt}`);
  }

  saveOffer(offer: JobOffer): Promise<void> {
    return writeStored(this.#path("job.json"), offer);
  }

  readOffer(): Promise<JobOffer | null> {
    return readStored(this.#path("job.json"));
  }

  /** False when that attempt already has its answer. */
  async submit(attempt: number, submission: Submission): Promise<boolean> {
    const target = this.#submissionPath(attempt);
    const draft = `${target}.${randomUUID()}`;
    await writeStored(draft, submission, { exact: true });
    try {
      // Unlike a rename, a link never replaces.
      await link(draft, target);
      return true;
    } catch (error) {
      if (hasCode(error, "EEXIST")) return false;
      throw error;
    } finally {
      await rm(draft, { force: true });
    }
  }

  readSubmission(attempt: number): Promise<Submission | null> {
    return readStored(this.#submissionPath(attempt));
  }

  saveTranscript(transcript: Transcript): Promise<void> {
    return writeStored(this.#path(`attempt-${transcript.attempt}.json`), transcript);
  }

  async readTranscripts(): Promise<Transcript[]> {
    const names = (await namesIn(this.#path(""))).filter((name) => /^attempt-\d+\.json$/.test(name));
    const transcripts = await Promise.all(names.map((name) => readStored<Transcript>(this.#path(name))));
    return transcripts.filter((transcript) => transcript !== null).sort((a, b) => a.attempt - b.attempt);
  }

  #path(name: string): string {
    return join(this.#runFolder, "jobs", this.#id, name);
  }

  #submissionPath(attempt: number): string {
    return join(hostFolder(this.#runFolder), "answers", `${this.#id}-${attempt}.json`);
  }
}

/** Holds the host's checkouts and answers until the run ends. */
export function hostFolder(runFolder: string): string {
  return join(runFolder, "host");
}
