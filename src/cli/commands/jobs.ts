import { createReadStream } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { Command } from "commander";
import { MAX_ANSWER_BYTES } from "../../agents/agent.ts";
import { messageOf, SignalboxError } from "../../system/errors.ts";
import { OutcomeNotes } from "../../system/outcome.ts";
import { decode } from "../../text/decode.ts";
import { redact } from "../../text/redact.ts";
import { printable } from "../../text/terminal.ts";
import { addFormatOptions, type OutputFlags, printResult, workingFolder } from "../output.ts";
import { loadResumable } from "../resumable.ts";

export function addJobsCommands(program: Command): void {
  const jobs = program
    .command("jobs")
    .description("answer the jobs of a run with --agent host")
    .addHelpText(
      "after",
      "\nExamples:\n  signalbox jobs show RUN JOB\n  signalbox jobs submit RUN JOB answer.json\n  signalbox resume RUN",
    );

  addFormatOptions(jobs.command("show <run> [job]"))
    .description("print a job, or list those that wait for an answer")
    .addHelpText("after", "\nExamples:\n  signalbox jobs show RUN\n  signalbox jobs show RUN JOB --json")
    .action(async (runId: string, jobId: string | undefined, flags: OutputFlags) => {
      const { host, views, requireRun } = await load();
      const fields = { run_id: runId, ...new OutcomeNotes().outcome() };
      if (jobId) printResult({ ...(await host.showJob(runId, jobId)), ...fields }, views.jobViews, flags);
      else
        printResult({ pending: await host.unanswered(await requireRun(runId)), ...fields }, views.pendingViews, flags);
    });

  addFormatOptions(jobs.command("submit <run> <job> [file]"))
    .description("hand in a job's answer, from a JSON file or - for stdin")
    .addHelpText(
      "after",
      "\nExamples:\n  signalbox jobs submit RUN JOB answer.json\n  signalbox jobs submit RUN JOB --give-up 'the subagent failed twice'",
    )
    .option("--give-up <reason>", "fail the job in place of answering it")
    .action(
      async (
        runId: string,
        jobId: string,
        file: string | undefined,
        flags: OutputFlags & { giveUp?: string },
        command: Command,
      ) => {
        const { host, views } = await load();
        if ((file === undefined) === (flags.giveUp === undefined)) {
          throw new SignalboxError("Name the answer's file (- for stdin), or pass --give-up REASON, but not both.");
        }
        const result = await (file === undefined
          ? host.giveUpJob(runId, jobId, flags.giveUp ?? "")
          : host.submitAnswer(runId, jobId, await readText(file, command)));
        printResult({ ...result, ...new OutcomeNotes().outcome() }, views.submitViews, flags);
      },
    );

  jobs
    .command("call <run> <job> <helper> [file]")
    .description("run a helper that a job offers, with JSON from a file or stdin")
    .addHelpText("after", "\nExample:\n  signalbox jobs call RUN JOB try_probe probe.json")
    .action(async (runId: string, jobId: string, name: string, file: string | undefined, _flags, command: Command) => {
      const { requireRun } = await load();
      const { callTool } = await import("../../runs/host.ts");
      const { workflow } = await loadResumable((await requireRun(runId)).record.workflow);
      const input = parseInput(await readText(file ?? "-", command));
      const output = await callTool(workflow.tools ?? [], { runId, jobId, name, input });
      process.stdout.write(`${printable(redact(output))}\n`);
    });
}

async function load() {
  const [host, views, { requireRun }] = await Promise.all([
    import("../../runs/host.ts"),
    import("../../report/runs.ts"),
    import("../../runs/store.ts"),
  ]);
  return { host, views, requireRun };
}

/** Reads little more than an answer may hold, even in UTF-16, so that a wrong file costs no memory. */
async function readText(file: string, command: Command): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === "-"
      ? process.stdin
      : createReadStream(isAbsolute(file) ? file : resolve(workingFolder(command), file))) {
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
