// signalbox with two more commands, so that every arm has the same backends, checkouts and limits.
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { runProgram } from "../../src/cli/program.ts";
import { defineCommand } from "../../src/commands/command.ts";
import { table } from "../../src/commands/table.ts";
import { openRepository } from "../../src/git/repository.ts";
import { reportOf, verbatim } from "../../src/report/report.ts";
import { agentOptions } from "../../src/runs/options.ts";
import { defineRole } from "../../src/runs/role.ts";
import type { Run } from "../../src/runs/run.ts";
import { startRun } from "../../src/runs/start.ts";
import { flag, required } from "../../src/system/options.ts";
import { codeBlock } from "../../src/text/markdown.ts";
import { fillTemplate } from "../../src/text/template.ts";
import judgePrompt from "./judge.md";
import plainPrompt from "./plain.md";

// A host's agents call this program to hand in answers, with an environment of their own.
process.env.SIGNALBOX_HOME = fileURLToPath(new URL("../state", import.meta.url));

const report = z.object({
  file: z.string(),
  line: z.number(),
  reference: z.string().describe("The sentence."),
  message: z.string().describe("Why it is wrong."),
});
const reader = defineRole("reader", z.object({ docs: z.array(report) }));
const label = z.object({ number: z.number(), reason: z.string(), true: z.boolean() });
const judge = defineRole("judge", z.object({ labels: z.array(label) }));

const json = (value: unknown) => codeBlock(JSON.stringify(value, null, 2), "json");
const lastDiff = async ({ git, commit }: Run) =>
  codeBlock(await git.run(["diff-tree", "-p", "-M", `${commit}^`, commit]), "diff");

async function ask(run: Run) {
  const prompt = fillTemplate(plainPrompt, { diff: await lastDiff(run) });
  const result = await run.ask({ id: "reader", role: reader, prompt, input: {} });
  return result.status === "done" ? result.answer : { docs: [] };
}

async function labelReports(run: Run, { reports }: { reports: { number: number }[] }) {
  const result = await run.ask({
    id: "judge",
    role: judge,
    prompt: fillTemplate(judgePrompt, { reports: json(reports), diff: await lastDiff(run) }),
    input: { reports },
    check: ({ labels }) =>
      reports.every((one) => labels.some(({ number }) => number === one.number)) ? null : "a report has no label",
  });
  return result.status === "done" ? result.answer : { labels: [] };
}

for (const [name, work] of Object.entries({ ask, judge: labelReports })) {
  const workflow = {
    name,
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
