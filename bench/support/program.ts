import { fileURLToPath } from "node:url";
import { runProgram } from "../../src/cli/program.ts";
import { defineCommand } from "../../src/commands/command.ts";
import { table } from "../../src/commands/table.ts";
import { openRepository } from "../../src/git/repository.ts";
import { reportOf, verbatim } from "../../src/report/report.ts";
import { agentOptions } from "../../src/runs/options.ts";
import type { Run } from "../../src/runs/run.ts";
import { startRun } from "../../src/runs/start.ts";
import type { Workflow } from "../../src/runs/workflow.ts";
import { flag, required } from "../../src/system/options.ts";
import { codeBlock } from "../../src/text/markdown.ts";

export const json = (value: unknown) => codeBlock(JSON.stringify(value, null, 2), "json");

/** Runs signalbox with more commands, each of which takes its options as JSON. */
export async function runWith(
  works: Record<string, (run: Run, options: never) => Promise<object>>,
  tools: Workflow<never, never>["tools"] = [],
): Promise<void> {
  // A host's agents call this program for helpers and to hand in answers, with an environment of their own.
  process.env.SIGNALBOX_HOME = fileURLToPath(new URL("../state", import.meta.url));
  for (const [name, work] of Object.entries(works)) {
    const workflow = {
      name,
      tools,
      run: async (run: Run, options: never) => ({ ...(await work(run, options)), ...run.notes.outcome() }),
    };
    const command = defineCommand({
      name,
      options: { input: required(flag.text("<json>", "the workflow's options")), ...agentOptions },
      report: (result) => reportOf(result, verbatim(json(result))),
      workflow: async () => workflow,
      async run(given) {
        const request = { repository: await openRepository("."), config: {}, options: JSON.parse(given.input) };
        return startRun(workflow, request, given);
      },
    });
    table[name] = { summary: name, load: async () => ({ commands: [command] }) };
  }

  await runProgram(process.argv.slice(2), "0.0.0");
}
