import type { TaskSpec } from "../../project/context-index/spec.ts";
import { contentEnd, findSection } from "../../text/outline.ts";
import { belowLevel } from "../evidence/packet.ts";
import { keywordsOf } from "../terms.ts";
import { type Edit, gist, type Proposal, type Situation } from "./proposal.ts";

/** Adds a testable clarification to the spec. Where there is no spec, the agent alone is told. */
export function clarify({
  evidence: { spec, label },
  observations: { vague, questions },
  answer,
  today,
}: Situation): Proposal {
  const ids = vague.map(({ id }) => id).join(", ");
  const known = {
    action: spec
      ? `Add a clarification${ids && ` of ${ids}`} to ${spec.path}, and dispatch the task again.`
      : "Answer the open question, and resume the agent with the answer.",
    details: vague.map(({ id, line, text }) => `${id} (${spec?.path}:${line}): ${text}`),
    cause: spec
      ? `${ids || "a requirement"} of ${spec.path} is unclear`
      : `the request left open: ${keywordsOf(questions[0] ?? "")}`,
    prevention: "Before a task is dispatched, give each requirement a result that a test can observe.",
  };
  if (!answer)
    return {
      ...known,
      question: spec
        ? `What exactly is required${ids && ` by ${ids}`}? Say it so that a test can check it.`
        : "What should the agent be told?",
    };
  const lesson = {
    summary: "a requirement had no result to test",
    pattern: `State requirements as observable results, as in: ${gist(answer)}`,
    antiPattern: "A requirement that asks for good behaviour and does not say what that looks like",
  };
  const guidance = `Clarification${ids && ` of ${ids}`}: ${answer}`;
  if (!spec) return { ...known, lesson, guidance, packetTitle: "clarification" };
  const [first, ...rest] = belowLevel(2, answer).split("\n");
  const entry = [`- **${ids || label}** (${today}): ${first}`, ...rest.map((line) => (line ? `  ${line}` : ""))];
  return { ...known, lesson, guidance, edit: addendum(spec, entry) };
}

/** Undefined when the spec has this entry already, from whatever day. */
function addendum({ path, outline }: TaskSpec, entry: string[]): Edit | undefined {
  const { lines } = outline;
  const original = lines.join("\n");
  const undated = (text: string) => text.replace(/ \(\d{4}-\d\d-\d\d\)/g, "");
  if (undated(`${original}\n`).includes(undated(`${entry.join("\n")}\n`))) return undefined;
  const section = findSection(outline, /^Clarifications?$/i);
  const start = section ? contentEnd(lines, section) : lines.length;
  const previous = lines[start - 1] ?? "";
  if (section)
    return { path, original, start, end: start, lines: /^(- | {2})/.test(previous) ? entry : ["", ...entry] };
  const gap = original.endsWith("\n\n") ? [] : [""];
  return { path, original, start, end: start, lines: [...gap, "## Clarifications", "", ...entry] };
}
