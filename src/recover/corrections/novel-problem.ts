import { posix } from "node:path";
import type { Evidence } from "../evidence/gather.ts";
import { keywordsOf, sharedTerms } from "../terms.ts";
import { gist, type Proposal, type Situation } from "./proposal.ts";

/** Gives the agent a guide where the project has no example, and says whether one is worth keeping. */
export function writeGuide({ evidence, observations, answer }: Situation): Proposal {
  const { task, transcript, documents } = evidence;
  const stall = transcript?.summary.stalls[0];
  const topic = keywordsOf(task?.title ?? observations.questions[0] ?? stall?.subject ?? evidence.label) || "this task";
  const known = {
    action: "Write a guide for the new pattern, add it to the context packet, and dispatch the task again.",
    cause: `the project has no example for: ${topic}`,
    prevention: sampleAdvice(evidence),
  };
  if (!answer) {
    const question = task
      ? "How should it be built? Give the files, the inputs and outputs, the error handling and the tests."
      : "What should the agent do instead? Give the approach that it did not find.";
    return { ...known, question };
  }
  const conventions = documents.passages.filter(
    ({ path, section }) =>
      posix.basename(path) === "constitution.md" && /convention|pattern|standard|boundar/i.test(section),
  );
  return {
    ...known,
    packetTitle: "implementation guide",
    guidance: answer,
    attachment: conventions
      .map(({ path, section, text }) => `From ${path}, "${section}":\n\n${text.trim()}`)
      .join("\n\n"),
    lesson: { summary: `no example to follow for ${topic}`, pattern: gist(answer, 450), antiPattern: null },
  };
}

function sampleAdvice({ plan, task }: Evidence): string {
  if (!plan || !task) return "Once it works, write the approach down where agents will read it, such as AGENTS.md.";
  const alike = plan.tasks.filter((other) => other !== task && sharedTerms(other.title, task.title) > 0);
  const reference = task.files.find(({ path }) => !/test|spec/.test(path))?.path;
  const sample = `\`/adev:sample${reference ? ` --from ${reference}` : ""}\``;
  if (alike.length === 0)
    return `If the pattern will come again, keep it as a golden sample with ${sample} once it works.`;
  return `Task ${alike.map(({ id }) => id).join(", ")} may need the pattern too. Once it works, keep it with ${sample}.`;
}
