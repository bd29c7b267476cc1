import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import { agentJobSchema } from "../agents/agent.ts";
import { SignalboxError } from "../system/errors.ts";
import { removeFolder } from "../system/folders.ts";
import { joinWords } from "../text/words.ts";
import { readAnswer } from "./answer.ts";
import { Checkout } from "./checkout.ts";
import { ensureCheckout } from "./job-checkouts.ts";
import { hostFolder, JobFiles, type JobOffer, type Submission } from "./job-files.ts";
import { Journal } from "./journal.ts";
import { isKey } from "./keys.ts";
import { type PendingJob, pendingJobSchema, requireRun, type StoredRun } from "./store.ts";
import { writeAtomically } from "./stored.ts";
import type { Tool } from "./tool.ts";
import { Workspace } from "./workspace.ts";

/** The jobs that the run waits for and that have no answer yet. */
export async function unanswered({ folder, record }: StoredRun): Promise<PendingJob[]> {
  const open: PendingJob[] = [];
  for (const job of record.pending) {
    const files = new JobFiles(folder, job.id);
    const offer = await files.readOffer();
    if (offer && !(await files.readSubmission(offer.attempt))) open.push(job);
  }
  return open;
}

export const hostJobSchema = agentJobSchema.extend({
  drafts: z
    .string()
    .describe(
      "A folder for the answer's file and the input of helpers, with the prompt as prompt.md. It goes when the run ends.",
    ),
});
export type HostJob = z.infer<typeof hostJobSchema>;

/** A job for the host to do. While the job has no answer, its `cwd` and `drafts` exist when this returns. */
export async function showJob(runId: string, jobId: string): Promise<HostJob> {
  const { run, files, offer } = await findJob(runId, jobId);
  const job = { ...offer.job, drafts: files.drafts() };
  if (isOpen(run, offer) && !(await files.readSubmission(offer.attempt))) {
    await ensureCheckout(new Workspace(run), offer.commit, files.hostCheckout(offer.attempt));
    // Agents cut the middle out of a command's long output.
    await writeAtomically(promptFile(job), promptWithDrafts(runId, job));
  }
  return job;
}

export function promptFile({ drafts }: HostJob): string {
  return join(drafts, "prompt.md");
}

/** A skill may run `signalbox jobs` and write drafts unasked, so that form takes the place of the prompt's own. */
export function promptWithDrafts(runId: string, { id, prompt, tools, drafts }: HostJob): string {
  const call = (name: string) => joinWords(["signalbox", "jobs", "call", runId, id, name, join(drafts, "input.json")]);
  return tools.reduce(
    (text, { name, command }) => text.replace(joinWords([...command, "FILE"]), () => call(name)),
    prompt,
  );
}

export const submitResultSchema = z.object({
  run_id: z.string(),
  job_id: z.string(),
  pending: z.array(pendingJobSchema).describe("The jobs that still have no answer."),
});
export type SubmitResult = z.infer<typeof submitResultSchema>;

/** Keeps the host's answer for the next `resume`. One that does not fit is refused, and the job stays open. */
export async function submitAnswer(runId: string, jobId: string, text: string): Promise<SubmitResult> {
  const found = await findJob(runId, jobId);
  const reading = readAnswer(text, z.fromJSONSchema(found.offer.accepts));
  if ("problem" in reading) {
    throw new SignalboxError(`${jobId} is not answered: ${reading.problem}. Correct it, and submit it again.`);
  }
  return submit(found, { text });
}

/** Fails a job that the host cannot do, so that the run can end and name it as not checked. */
export async function giveUpJob(runId: string, jobId: string, reason: string): Promise<SubmitResult> {
  return submit(await findJob(runId, jobId), { gave_up: reason });
}

/** Runs one of a job's tools, for an agent that has a shell of its own. */
export async function callTool(
  tools: Tool[],
  call: { runId: string; jobId: string; name: string; input: unknown },
  signal?: AbortSignal,
): Promise<string> {
  const { run, offer } = await findJob(call.runId, call.jobId);
  const offered = Object.keys(offer.tool_contexts);
  const tool = tools.find(({ name }) => name === call.name && offered.includes(name));
  if (!tool)
    throw new SignalboxError(`${call.jobId} has no helper ${call.name}. It has: ${offered.join(", ") || "none"}.`);
  const context = offer.tool_contexts[call.name] as never;
  // This process holds no lock, so among the run's own checkouts its would pass for abandoned.
  const folder = join(hostFolder(run.folder), "checkouts", randomUUID());
  const workspace = new Workspace(run, { signal, folder });
  try {
    return await tool.offer(context).call(call.input, workspace);
  } finally {
    await workspace.idle();
    await removeFolder(folder);
  }
}

type FoundJob = { run: StoredRun; files: JobFiles; offer: JobOffer };

async function submit({ run, files, offer }: FoundJob, submission: Submission): Promise<SubmitResult> {
  const { id, access } = offer.job;
  if (!isOpen(run, offer))
    throw new SignalboxError(`${id} waits for no answer. \`signalbox jobs show ${run.id}\` lists those that do.`);
  const isNew = await files.submit(offer.attempt, submission);
  if (!isNew && JSON.stringify(await files.readSubmission(offer.attempt)) !== JSON.stringify(submission)) {
    throw new SignalboxError(`${id} already has another answer, which is kept. Run \`signalbox resume ${run.id}\`.`);
  }
  // A large run would otherwise hold a checkout for every job. One that was changed stays, for `resume` to judge.
  const checkout = isNew && access === "read" ? await Checkout.open(files.hostCheckout(offer.attempt)) : null;
  if ((await checkout?.inspect().catch(() => null))?.changed.length === 0) await checkout?.remove();
  return { run_id: run.id, job_id: id, pending: await unanswered(run) };
}

/** Asks the journal, since the record's list of pending jobs is empty while a `resume` is under way. */
function isOpen({ folder, record }: StoredRun, { job, attempt }: JobOffer): boolean {
  const ended = record.status === "complete" || record.status === "incomplete";
  return (
    record.settings.backend === "host" &&
    !ended &&
    new Journal(folder).jobs.get(job.id)?.attempts.length === attempt - 1
  );
}

async function findJob(runId: string, jobId: string): Promise<FoundJob> {
  const run = await requireRun(runId);
  const files = new JobFiles(run.folder, jobId);
  const offer = isKey(jobId) ? await files.readOffer() : null;
  if (offer) return { run, files, offer };
  throw new SignalboxError(`${runId} has no job ${jobId}. \`signalbox runs show ${runId}\` lists its jobs.`);
}
