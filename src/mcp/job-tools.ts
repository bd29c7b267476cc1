import { z } from "zod";
import { callHelper, giveUpJob, SignalboxError, showJob, submitAnswer } from "../index.ts";
import { unanswered } from "../runs/host.ts";
import { requireRun } from "../runs/store.ts";
import { pendingField } from "./run-tools.ts";
import { defineMcpTool, rows } from "./tool.ts";

const run_id = z.string().min(1);
const job_id = z.string().min(1);
const anyObject = z.record(z.string(), z.unknown());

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
    "Gives a job's prompt, and the checkout to do it in. Do as the prompt says, and pass the answer to submit_answer. Use call_helper for the helpers that it names.",
  input: { run_id, job_id },
  output: { prompt: z.string(), cwd: z.string(), access: z.enum(["read", "write"]), tools: rows },
  hints: { readOnlyHint: true, openWorldHint: false },
  async run({ run_id, job_id }) {
    // The prompt holds the input and the schema too, and clients cut long results.
    const { input: _input, schema: _schema, drafts: _drafts, tools, ...job } = await showJob(run_id, job_id);
    return { run_id, ...job, tools: tools.map(({ name, description }) => ({ name, description })) };
  },
});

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
  run: async ({ run_id, job_id, helper, input }, _served, { signal }) => ({
    output: await callHelper(run_id, job_id, helper, input, { signal }),
  }),
});

export const jobTools = [listTool, showTool, submitTool, helperTool];
