import { posix } from "node:path";
import { citation } from "../evidence/documents.ts";
import { keywordsOf } from "../terms.ts";
import { gist, type Proposal, type Situation } from "./proposal.ts";

const OPTIONS: Record<string, string> = {
  A: "Keep both: extend the code beneath the task so that the requirement can be met within the rule.",
  B: "Grant this task a one-time exception from the rule, and record why in an ADR.",
  C: "Keep the rule, and narrow the requirement to what the rule allows.",
};

/** Lays out both sides, and records which one gives way. */
export function settleConflict({ evidence, observations: { conflict }, answer }: Situation): Proposal {
  const loop = evidence.transcript?.summary.stalls.find(({ kind }) => kind === "edit_loop");
  const sides = conflict.map(({ path, section }) => `${posix.basename(path)}${section && ` (${section})`}`);
  const unnamed = loop
    ? `the demands on ${posix.basename(loop.subject)}`
    : `the demands of ${keywordsOf(evidence.label)}`;
  const between = sides.length === 2 ? sides.join(" and ") : unnamed;
  const known = {
    action: "Decide which requirement gives way, record the decision, and dispatch the task again.",
    details: [
      ...conflict.map((side) => `${citation(side)}: "${side.text}"`),
      ...(loop && sides.length < 2 ? [] : Object.entries(OPTIONS).map(([letter, text]) => `${letter}. ${text}`)),
    ],
    cause: `${between} conflict`,
    prevention: "Check each spec against the standing rules in review, and write down which wins where they differ.",
  };
  if (!answer) {
    const question =
      loop && sides.length < 2
        ? `Which version of ${posix.basename(loop.subject)} is right, and what must change instead?`
        : "Which gives way? Answer A, B or C, or give a decision of your own.";
    return { ...known, question };
  }
  const [, letter = "", reason = ""] = /^(?:option )?([ABC])(?:$|\s*[.:)—-]\s*([\s\S]*))/i.exec(answer) ?? [];
  const decision = `${OPTIONS[letter.toUpperCase()] ?? answer} ${reason}`.trim();
  return {
    ...known,
    decision,
    packetTitle: "decision on a conflict",
    guidance: `There is a conflict between ${between}. The decision: ${decision}`,
    attachment: conflict.map((side) => `${citation(side)}: ${side.text}`).join("\n"),
    lesson: {
      summary: "two requirements could not both be met",
      pattern: `Where ${between} conflict: ${gist(decision)}`,
      antiPattern: `Dispatching a task while ${between} still conflict`,
    },
  };
}
