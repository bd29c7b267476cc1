import { z } from "zod";
import { withHeartbeat } from "../agents/tool-server.ts";
import { callHelper, giveUpJob, SignalboxError, showJob, submitAnswer } from "../index.ts";
import { unanswered } from "../runs/host.ts";
import { requireRun } from "../runs/store.ts";
import { pendingField } from "./run-tools.ts";
import { defineMcpTool, rows } from "./tool.ts";

const run_id = z.string().min(1);
const job_id = z.string().min(1);
const anyObject = z.record(z.string(), z.unknown());

/** Codex cuts the middle out of a result of over 10,000 tokens, and Claude Code refuses one of over 25,000. */
const PAGE_BYTES = 24_000;

const listTool = defineMcpTool({
  name: "list_jobs",
  title: "The jobs that wait",
  description: "Lists the jobs of a run that have no answer yet.",
  input: { run_id },
  output: { pending: pendingField },
  hints: { readOnlyHint: true, openWorldHint: false },
  run: async ({ run_id }) => ({ run_id, pending: await unanswered(await requireRun(run_id)) }),
});

const showTool = defineMcpTool({
  name: "show_job",
  title: "Read a job",
  description:
    "Gives a job's prompt, and the checkout to do it in. Pass page 1, and read every page, since your client may cut a long result. Do as the prompt says, and pass the answer to submit_answer. Use call_helper for the helpers that it names.",
  input: {
    run_id,
    job_id,
    page: z.int().positive().optional().describe("From 1. Without it, the prompt comes whole."),
  },
  output: {
    prompt: z.string(),
    page: z.int(),
    pages: z.int(),
    cwd: z.string(),
    access: z.enum(["read", "write"]),
    tools: rows,
  },
  hints: { readOnlyHint: true, openWorldHint: false },
  async run({ run_id, job_id, page: wanted }) {
    // The prompt holds the input and the schema too.
    const { input: _input, schema: _schema, drafts: _drafts, tools, ...job } = await showJob(run_id, job_id);
    const pages = wanted ? pagesOf(job.prompt) : [job.prompt];
    const page = wanted ?? 1;
    if (page > pages.length) throw new SignalboxError(`There is no page ${page}. The last is ${pages.length}.`);
    const mayBeCut = !wanted && pagesOf(job.prompt).length > 1;
    return {
      // First, where a client that cuts the middle out still shows it.
      ...(mayBeCut && { note: "If the prompt is cut short here, call show_job with page 1, and read every page." }),
      run_id,
      page,
      pages: pages.length,
      ...job,
      prompt: pages[page - 1],
      tools: tools.map(({ name, description }) => ({ name, description })),
      ...(page < pages.length && {
        next: `The prompt goes on. Call show_job with page ${page + 1} before you answer.`,
      }),
    };
  },
});

/** Pages end with a line, unless the line is very long. Joined, they are the text. */
function pagesOf(text: string): string[] {
  const pages = [""];
  let room = PAGE_BYTES;
  for (const [piece] of text.matchAll(/[^\n]{1,2000}\n?|\n/gu)) {
    const size = Buffer.byteLength(JSON.stringify(piece));
    if (size > room) {
      pages.push("");
      room = PAGE_BYTES;
    }
    pages[pages.length - 1] += piece;
    room -= size;
  }
  return pages;
}

const submitTool = defineMcpTool({
  name: "submit_answer",
  title: "Answer a job",
  description:
    "Hands in a job's answer. One that does not fit the job's schema is refused with the reason, and can be corrected. The first that fits is final.",
  input: {
    run_id,
    job_id,
    answer: anyObject.optional().describe("The JSON object that the prompt asks for."),
    give_up: z.string().min(1).optional().describe("In place of an answer: why the job cannot be done."),
  },
  output: { pending: pendingField.describe("The jobs that still have no answer.") },
  hints: { readOnlyHint: false, idempotentHint: true, openWorldHint: false },
  async run({ run_id, job_id, answer, give_up }) {
    if (!answer === !give_up) throw new SignalboxError("Give exactly one of answer and give_up.");
    return give_up ? giveUpJob(run_id, job_id, give_up) : submitAnswer(run_id, job_id, JSON.stringify(answer));
  },
});

const helperTool = defineMcpTool({
  name: "call_helper",
  title: "Use a job's helper",
  description: "Runs a helper that a job offers, such as try_probe, in a sandboxed checkout.",
  input: { run_id, job_id, helper: z.string().min(1), input: anyObject },
  output: { output: z.string() },
  hints: { readOnlyHint: false, openWorldHint: false },
  run: async ({ run_id, job_id, helper, input }, _served, { signal, onProgress }) => ({
    output: await withHeartbeat(
      () => onProgress({ message: `${helper} is running` }),
      () => callHelper(run_id, job_id, helper, input, { signal }),
    ),
  }),
});

export const jobTools = [listTool, showTool, submitTool, helperTool];
