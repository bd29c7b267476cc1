// signalbox with three more commands, so that every arm has the same backends, checkouts and limits.
import { z } from "zod";
import { type CommandOptions, resolveCommands } from "../../src/findings/commands.ts";
import { borrowInstalled } from "../../src/findings/installed.ts";
import { describeSeverities, refute } from "../../src/findings/refute.ts";
import { tryProbe } from "../../src/findings/run-probe.ts";
import { withCommitFiles } from "../../src/git/commit-files.ts";
import { SEVERITIES } from "../../src/review/finding.ts";
import type { Checkout } from "../../src/runs/checkout.ts";
import { defineRole } from "../../src/runs/role.ts";
import type { Run } from "../../src/runs/run.ts";
import { codeBlock } from "../../src/text/markdown.ts";
import { fillTemplate } from "../../src/text/template.ts";
import { json, runWith } from "../support/program.ts";
import type { Claim } from "./cases.ts";
import judgePrompt from "./judge.md";
import plainPrompt from "./plain.md";

const severities = {
  BLOCKER: "wrong behaviour on a main path, lost data, or a security hole",
  MAJOR: "wrong behaviour on a less common path, or a requirement that is not met",
  MINOR: "worth mending, with no wrong behaviour",
  NIT: "wording, layout or clarity",
  INFO: "an observation",
};

const finding = { file: z.string(), line: z.number().nullable(), claim: z.string(), trigger: z.string() };
const reader = defineRole(
  "reader",
  z.object({ findings: z.array(z.object({ ...finding, severity: z.enum(SEVERITIES) })) }),
);
const label = z.object({ number: z.number(), reason: z.string(), true: z.boolean(), known: z.array(z.number()) });
const judge = defineRole("judge", z.object({ labels: z.array(label) }));

/** The access that a lane has. */
function asALane({ root }: Run) {
  return { retries: 1, shell: true, prepare: (checkout: Checkout) => borrowInstalled(checkout, [root]) };
}

async function describeChange({ git, commit }: Run, base: string) {
  return {
    messages: codeBlock(await git.run(["log", "--format=%B", `${base}..${commit}`])),
    diff: codeBlock(await git.run(["diff-tree", "-p", "-M", base, commit]), "diff"),
  };
}

async function read(run: Run, { base }: { base: string }) {
  const change = await describeChange(run, base);
  const prompt = fillTemplate(plainPrompt, { ...change, severities: describeSeverities(severities) });
  const result = await run.ask({ id: "reader", role: reader, prompt, input: { base }, ...asALane(run) });
  const findings = result.status === "done" ? result.answer.findings : [];
  return { findings: findings.map((one, index) => ({ finding_id: `${index + 1}`, ...one })) };
}

async function verify(
  run: Run,
  { base, claim, ...choices }: { base: string; claim: Omit<Claim, "case" | "true"> } & CommandOptions,
) {
  await run.workspace.requireSandbox();
  const { messages, diff } = await describeChange(run, base);
  const [quote = "", commands] = await withCommitFiles(run.git, run.commit, async (files) => [
    (await files.text(claim.file))?.split("\n")[claim.line - 1]?.trim(),
    await resolveCommands({ root: run.root, config: {}, files }, choices),
  ]);
  const context = `## What the change is for\n\n${messages}\n\n## The change\n\n${diff}`;
  const whole = { finding_id: "critical-MAJ-1", severity: "MAJOR", quote, ...claim };
  return refute(run, whole, { base, commands, severities, context });
}

async function labelFindings(
  run: Run,
  { base, findings, known }: { base: string; findings: unknown[]; known: object[] },
) {
  const values = { base, findings: json(findings), known: known.length > 0 ? json(known) : "None is known." };
  const result = await run.ask({
    id: "judge",
    role: judge,
    prompt: fillTemplate(judgePrompt, { ...values, messages: (await describeChange(run, base)).messages }),
    input: { findings, known },
    ...asALane(run),
    check: ({ labels }) =>
      findings.every((_, index) => labels.some(({ number }) => number === index + 1)) ? null : "a finding has no label",
  });
  return result.status === "done" ? result.answer : { labels: [] };
}

await runWith({ read, verify, judge: labelFindings }, [tryProbe]);
