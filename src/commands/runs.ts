import { createReadStream } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { MAX_ANSWER_BYTES } from "../agents/agent.ts";
import { LOCATED_FORMATS } from "../report/render.ts";
import { cleanReport, jobReport, runListReport, runReport, submitReport } from "../report/runs.ts";
import { cleanOptions, cleanResultSchema, cleanRuns } from "../runs/clean.ts";
import { followLog } from "../runs/detach.ts";
import {
  callTool,
  giveUpJob,
  hostJobSchema,
  showJob,
  submitAnswer,
  submitResultSchema,
  unanswered,
} from "../runs/host.ts";
import { listRuns, runDetailSchema, runListSchema, showRun, waitForRun } from "../runs/inspect.ts";
import { agentOptions } from "../runs/options.ts";
import { type RunOptions, resumeRun } from "../runs/start.ts";
import { requireRun } from "../runs/store.ts";
import { type RunEnd, unfinishedSchema, type Workflow } from "../runs/workflow.ts";
import { messageOf, SignalboxError } from "../system/errors.ts";
import { checkOptions, flag, required } from "../system/options.ts";
import { type Outcome, OutcomeNotes } from "../system/outcome.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { follow, printEnd } from "../terminal/follow.ts";
import { EXIT, type OutputFlags, requireFormats } from "../terminal/print.ts";
import { decode } from "../text/decode.ts";
import { redact } from "../text/redact.ts";
import { printable } from "../text/terminal.ts";
import { defineCommand } from "./command.ts";
import { commandOfWorkflow } from "./table.ts";

/** A stored run with the command that started it. It prints as it was asked to then, unless `chosen` says otherwise. */
async function openRun(runId: string, chosen: Partial<OutputFlags> = {}) {
  const run = await requireRun(runId);
  const { command, workflow } = await commandOfWorkflow(run.record.workflow);
  const flags: OutputFlags = { format: "text", ...(run.record.presentation as object | null), ...chosen };
  requireFormats(command, flags);
  return { run, command, workflow, flags };
}

/** Goes on with a run, whose result is that of the function that started it. Options replace the run's own. */
export async function resume<Result extends Outcome = Outcome>(
  runId: string,
  options: RunOptions = {},
): Promise<RunEnd<Result>> {
  const { workflow } = await openRun(runId);
  return resumeRun(workflow as Workflow<never, Result>, runId, checkOptions({ options: agentOptions }, options));
}

/** Runs one of the helpers that a waiting job lists in `tools`, and returns what it says. */
export async function callHelper(
  runId: string,
  jobId: string,
  name: string,
  input: unknown,
  { signal }: { signal?: AbortSignal } = {},
): Promise<string> {
  return callTool((await openRun(runId)).workflow.tools ?? [], { runId, jobId, name, input }, signal);
}

const runId = required(flag.text("<run>", "the run's id"));
const jobId = required(flag.text("<job>", "the job's id"));
const anyJob = flag.text("[job]", "the job's id");
const file = flag.text("[file]", "a file of JSON, or - for stdin");
const unfinished = unfinishedSchema.describe(
  "Any run with no result yet: detached, interrupted or waiting for its host.",
);
const nothingLeftOut = () => new OutcomeNotes().outcome();

const listCommand = defineCommand({
  name: "runs list",
  summary: "list runs, newest first",
  examples: ["runs list --json"],
  isDefault: true,
  options: {},
  results: { runs: runListSchema },
  report: runListReport,
  run: listRuns,
});

const showCommand = defineCommand({
  name: "runs show",
  summary: "list a run's jobs, or print one job's prompts and raw answers",
  examples: ["runs show review-20260302-4f1c9a"],
  options: { runId, jobId: anyJob },
  results: { "runs-show": runDetailSchema },
  report: runReport,
  run: ({ runId, jobId }) => showRun(runId, jobId),
});

const waitCommand = defineCommand({
  name: "runs wait",
  summary: "wait for a run, then print its result and exit as it did",
  examples: ["runs wait review-20260302-4f1c9a --timeout 100"],
  options: { runId, timeout: flag.number("--timeout <seconds>", "exit 3 if it is still running after this long") },
  results: { "run-unfinished": unfinished },
  formats: LOCATED_FORMATS,
  async attend({ runId, timeout, presentation }) {
    const { run, command, flags } = await openRun(runId, presentation);
    return printEnd(command, await waitForRun(runId, { timeoutSeconds: timeout, onPoll: followLog(run) }), flags);
  },
});

export const cleanCommand = defineCommand({
  name: "runs clean",
  summary: "remove old runs, or the ones named",
  examples: ["runs clean --older-than 7 --dry-run"],
  options: cleanOptions,
  results: { "runs-clean": cleanResultSchema },
  report: cleanReport,
  run: cleanRuns,
});

const resumeCommand = defineCommand({
  name: "resume",
  examples: ["resume review-20260302-4f1c9a --max-cost 40"],
  options: { runId, ...agentOptions },
  results: { "run-unfinished": unfinished },
  formats: LOCATED_FORMATS,
  async attend(options) {
    const { command, workflow, flags } = await openRun(options.runId, options.presentation);
    return follow(command, flags, (controls) => resumeRun(workflow, options.runId, { ...options, ...controls }));
  },
});

const jobCommand = defineCommand({
  name: "jobs show",
  summary: "print a job, or list those that wait for an answer",
  examples: ["jobs show RUN", "jobs show RUN JOB --json"],
  options: { runId, jobId: anyJob },
  results: {
    jobs: unfinishedSchema.omit({ status: true, result_so_far: true }).describe("With no job named."),
    "jobs-show": hostJobSchema.extend({ ...outcomeSchema.shape, run_id: z.string() }),
  },
  report: jobReport,
  async run({ runId, jobId }) {
    const shown = jobId ? await showJob(runId, jobId) : { pending: await unanswered(await requireRun(runId)) };
    return { ...shown, run_id: runId, ...nothingLeftOut() };
  },
});

const submitCommand = defineCommand({
  name: "jobs submit",
  summary: "hand in a job's answer, from a JSON file or - for stdin",
  examples: ["jobs submit RUN JOB answer.json", "jobs submit RUN JOB --give-up 'the subagent failed twice'"],
  options: { runId, jobId, file, giveUp: flag.text("--give-up <reason>", "fail the job in place of answering it") },
  conflicts: ({ file, giveUp }) => [
    (file === undefined) === (giveUp === undefined) &&
      "Name the answer's file (- for stdin), or pass --give-up REASON, but not both.",
  ],
  results: { "jobs-submit": submitResultSchema.extend(outcomeSchema.shape) },
  report: submitReport,
  async run({ cwd = ".", runId, jobId, file, giveUp = "" }) {
    const result = await (file === undefined
      ? giveUpJob(runId, jobId, giveUp)
      : submitAnswer(runId, jobId, await readText(cwd, file)));
    return { ...result, ...nothingLeftOut() };
  },
});

const callCommand = defineCommand({
  name: "jobs call",
  summary: "run a helper that a job offers, with JSON from a file or stdin",
  examples: ["jobs call RUN JOB try_probe probe.json"],
  options: { runId, jobId, helper: required(flag.text("<helper>", "its name")), file },
  async attend({ cwd, runId, jobId, helper, file = "-" }) {
    const output = await callHelper(runId, jobId, helper, parseInput(await readText(cwd, file)));
    process.stdout.write(`${printable(redact(output))}\n`);
    return EXIT.clean;
  },
});

export const commands = [
  listCommand,
  showCommand,
  waitCommand,
  cleanCommand,
  resumeCommand,
  jobCommand,
  submitCommand,
  callCommand,
];

/** Reads little more than an answer may hold, even in UTF-16, so that a wrong file costs no memory. */
async function readText(cwd: string, file: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === "-" ? process.stdin : createReadStream(resolve(cwd, file))) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > 2 * MAX_ANSWER_BYTES + 2) break;
    }
  } catch (error) {
    throw new SignalboxError(`Cannot read ${file}: ${messageOf(error)}`, { cause: error });
  }
  const text = decode(Buffer.concat(chunks));
  if (text === null) throw new SignalboxError(`${file} is not a text file. Give a file of JSON.`);
  return text;
}

function parseInput(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new SignalboxError(`The helper's input is not JSON (${messageOf(error)}). Give it one JSON object.`);
  }
}
