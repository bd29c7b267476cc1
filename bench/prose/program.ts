// signalbox with two more commands, so that every arm has the same backends, checkouts and limits.
import { z } from "zod";
import { defineRole } from "../../src/runs/role.ts";
import type { Run } from "../../src/runs/run.ts";
import { codeBlock } from "../../src/text/markdown.ts";
import { fillTemplate } from "../../src/text/template.ts";
import { json, runWith } from "../support/program.ts";
import judgePrompt from "./judge.md";
import plainPrompt from "./plain.md";

const report = z.object({
  file: z.string(),
  line: z.number(),
  reference: z.string().describe("The sentence."),
  message: z.string().describe("Why it is wrong."),
});
const reader = defineRole("reader", z.object({ docs: z.array(report) }));
const label = z.object({ number: z.number(), reason: z.string(), true: z.boolean() });
const judge = defineRole("judge", z.object({ labels: z.array(label) }));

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

await runWith({ ask, judge: labelReports });
