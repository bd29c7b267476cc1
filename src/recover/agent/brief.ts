import { citation } from "../evidence/documents.ts";
import type { Evidence } from "../evidence/gather.ts";
import { extensionsPart, infrastructurePart, joinParts, part, quoted, taskParts } from "../prompts.ts";

/** All the evidence as a model reads it. Its checkout lacks whatever is not committed, so that is quoted here. */
export function briefOf(evidence: Evidence): string {
  const { accounts, transcript, packet, errorOutput, changes, documents, need, problem, label } = evidence;
  const stalls = transcript?.summary.stalls.map(({ summary }) => summary).join("\n");
  const related = documents.search(need || stalls || problem || label).slice(0, 5);
  return joinParts(
    taskParts(evidence),
    part(`The context that the agent was given (${packet.state})`, quoted(packet.text)),
    ...accounts.map(({ source, text }) => part(`The account in ${source}`, quoted(text))),
    part("Where its transcript stalls", quoted(stalls)),
    part("The end of its conversation", quoted(transcript?.timeline.join("\n"), 30_000)),
    part("What it said last", quoted(transcript?.lastReply)),
    part("Error output", quoted(errorOutput)),
    part(
      "Its uncommitted changes",
      quoted(`${changes?.files.slice(0, 50).join("\n") ?? ""}\n\n${changes?.diff ?? ""}`, 9000),
    ),
    ...related.map((passage) =>
      part(`A passage that may be related: ${citation(passage)}`, quoted(passage.text, 1500)),
    ),
    infrastructurePart(evidence),
    extensionsPart(evidence),
  );
}
