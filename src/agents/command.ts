import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { z } from "zod";
import { parseJson } from "../project/data-file.ts";
import { SignalboxError } from "../system/errors.ts";
import { findExecutable, isExecutable } from "../system/executables.ts";
import { runProcess } from "../system/process.ts";
import {
  type Agent,
  type AgentSettings,
  type FailureKind,
  MAX_ANSWER_BYTES,
  UNKNOWN_USAGE,
  type Usage,
} from "./agent.ts";
import { agentEnvironment } from "./environment.ts";
import { processFailure } from "./failures.ts";

/** EX_TEMPFAIL and EX_NOPERM of sysexits.h. */
const EXIT_CODES: Record<number, FailureKind> = { 75: "transient", 77: "fatal" };

const amount = z.number().nonnegative().nullable().catch(null);
const usageSchema = z.object({ input_tokens: amount, output_tokens: amount, cost_usd: amount });

/** Any program: the job as JSON on stdin, the answer as JSON on stdout. */
export function commandAgent({ command }: AgentSettings): Agent {
  const [name, ...args] = command ?? [];
  if (!name) throw new SignalboxError("--agent command needs a program. Name it with --agent-command 'PROG ARG…'.");
  const program = basename(name) === name ? findExecutable(name)?.path : name;
  if (!program || !isExecutable(program)) {
    throw new SignalboxError(`The agent program ${name} was not found, or is not executable. Check --agent-command.`);
  }
  return {
    async ask(job, { signal, scratch }) {
      const usageFile = join(scratch, "usage.json");
      const result = await runProcess([program, ...args], {
        cwd: job.cwd,
        // The program is the user's own choice, and some agents log in with a GitHub token.
        env: { ...agentEnvironment({ keepGitHubToken: true }), SIGNALBOX_USAGE_FILE: usageFile },
        input: `${JSON.stringify(job)}\n`,
        maxOutputBytes: MAX_ANSWER_BYTES,
        abortWhenTruncated: true,
        signal,
      });
      const reply = { text: result.stdout, log: result.stderr, usage: await readUsage(usageFile) };
      if (result.code === 0 || result.truncated) return reply;
      return { ...reply, failure: processFailure(basename(name), result, EXIT_CODES[result.code ?? 0]) };
    },
  };
}

async function readUsage(file: string): Promise<Usage> {
  const text = await readFile(file, "utf8").catch(() => "");
  return usageSchema.safeParse(parseJson(text)).data ?? UNKNOWN_USAGE;
}
