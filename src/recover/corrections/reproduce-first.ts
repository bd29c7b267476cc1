import type { Category } from "../../project/context-index/categories.ts";
import type { Diagnosis } from "../result.ts";
import { REPRODUCE_FIRST } from "../transcript/attempts.ts";
import type { Stall, StallKind } from "../transcript/summary.ts";
import type { Proposal, Situation } from "./proposal.ts";

const UNPROVED = {
  action: "Resume the agent with what was tried and seen, and have it reproduce the failure before it edits again.",
  prevention: "Have the agent show a failing check before a fix, and the same check passing after it.",
  guidance: REPRODUCE_FIRST,
};

const UNDEFINED_DONE: Proposal = {
  ...UNPROVED,
  cause: "no check said when the work was done",
  lesson: {
    summary: "no check said when the work was done",
    pattern: "Reproduce a problem with a check that fails before fixing it, and run that check after the last edit.",
    antiPattern: "Saying that something is fixed when no check has shown it",
  },
};

const UNKNOWN_CAUSE: Proposal = {
  ...UNPROVED,
  cause: "fixes were tried before the failure was understood",
  lesson: {
    summary: "fixes were tried before the failure was understood",
    pattern: "When a fix fails, narrow the failure down to a small reproduction before trying another.",
    antiPattern: null,
  },
};

const ENDLESS_WAIT: Proposal = {
  action: "Resume the agent, and have it find out why the result never changes.",
  cause: "one call was repeated although its result never changed",
  prevention: "Give every wait a deadline, and say what to do when it passes.",
  guidance:
    "Do not make that call again as it is. If its result answers the question, go on. If you are waiting for it to change, find out why it does not, or tell the user what you are waiting for.",
};

/** The stalls whose correction needs no answer from the user, each with the category that it points to. */
export const SELF_EVIDENT = {
  unsupported_claim: ["AMBIGUOUS_SPEC", UNDEFINED_DONE],
  rejected_fix: ["AMBIGUOUS_SPEC", UNDEFINED_DONE],
  repeated_complaint: ["AMBIGUOUS_SPEC", UNDEFINED_DONE],
  contradicted_claim: ["NOVEL_PROBLEM", UNKNOWN_CAUSE],
  repeated_fix: ["NOVEL_PROBLEM", UNKNOWN_CAUSE],
  repeated_call: ["TOOL_FAILURE", ENDLESS_WAIT],
} satisfies Partial<Record<StallKind, [Category, Proposal]>>;

export function isSelfEvident(kind: StallKind): kind is keyof typeof SELF_EVIDENT {
  return kind in SELF_EVIDENT;
}

/** Undefined when no such stall has this category, or the user or the evidence offers a correction of its own. */
export function correctionOfStall(category: Category, situation: Situation): Proposal | undefined {
  const { evidence, observations, answer, fixCommand } = situation;
  if (answer || fixCommand || (category === "TOOL_FAILURE" && observations.tool)) return undefined;
  const rows = (evidence.transcript?.summary.stalls ?? []).flatMap(({ kind }) =>
    isSelfEvident(kind) ? [SELF_EVIDENT[kind]] : [],
  );
  return rows.find(([own]) => own === category)?.[1];
}

/** Whatever the cause, work that was called done and was not goes on from a reproduction. So does what only a model saw. */
export function needsReproduction(stalls: Stall[], decidedBy: Diagnosis["decided_by"]): boolean {
  if (stalls.length === 0) return decidedBy === "agent";
  return stalls.some(({ kind }) => isSelfEvident(kind) && SELF_EVIDENT[kind][1].guidance === REPRODUCE_FIRST);
}
