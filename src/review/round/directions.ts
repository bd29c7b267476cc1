import { codeBlock } from "../../text/markdown.ts";
import { fillTemplate } from "../../text/template.ts";
import { oneLine } from "../../text/terminal.ts";
import type { Direction, PreparedReview } from "../plan/prepared.ts";
import codeStyle from "./directions/code-style.md";
import contracts from "./directions/contracts.md";
import correctness from "./directions/correctness.md";
import critical from "./directions/critical.md";
import dataIntegrity from "./directions/data-integrity.md";
import security from "./directions/security.md";
import specialFocus from "./directions/special-focus.md";
import tests from "./directions/tests.md";

const GOALS: Record<Direction, string> = {
  "code-style": codeStyle,
  correctness,
  critical,
  "special-focus": specialFocus,
  "data-integrity": dataIntegrity,
  contracts,
  tests,
  security,
};

/** Told to look for the same thing, `correctness` and `critical` make the same claims, and each costs a refuter. */
const REGRESSIONS = {
  leftToCritical:
    "Other readers compare the old code with the new, and report whatever worked before and has stopped working. Leave all of that to them, even when you notice it. Yours is what the change set out to do and does not do.",
  included:
    "Look for overreach too. Find an input that the purpose does not concern, but that the new condition, pattern or default also catches, and compare its result before and after.",
};

export function goalOf(direction: Direction, { focus, lanes }: PreparedReview): string {
  const hasCritical = lanes.some((lane) => lane.direction === "critical");
  const regressions = hasCritical ? REGRESSIONS.leftToCritical : REGRESSIONS.included;
  return fillTemplate(GOALS[direction], { focus: codeBlock(focus ?? ""), regressions }).trim();
}

/** Each direction in brief, for a lane that takes them all. */
const CHECKS: Record<Direction, string> = {
  critical: [
    "bugs.",
    "Before and after: what did each removed or replaced line do, even implicitly (a default, a coercion, a copy, an order, a limit), and what does that now? Find an input on which old and new differ unasked.",
    "Values: empty, zero, negative, absent against null against falsy, repeated, huge, non-ASCII, already encoded, another allowed type. Check each condition, index, unit, cast and argument, and each value from outside that is used unchecked.",
    "Failure: for each call that can fail, is the error dropped, hidden or reported as success? What is left half done, open, locked or running?",
    "Time: a second call, two at once, a missing await, cancellation, stale or shared state, a buffer that its owner reuses, a wait or growth with no bound.",
    "Fit: do the callers, twins, other modes and platforms still get what they rely on? Is each option and parameter honoured? Do names, messages, comments and docs say what the code does?",
  ].join("\n  - "),
  correctness: "does it do all that its purpose says, for the sibling cases too, and nothing harmful besides?",
  contracts:
    "search for every user of a changed name, shape or default, in any language, and cite the side left behind.",
  "data-integrity":
    "is old data still read, does a migration hold on existing rows, and can a write stop halfway or run twice?",
  security:
    "follow outside input to each query, shell, path, URL and log, and check who may do what. Name the attacker's exact input and gain.",
  tests:
    "a test that cannot fail, or was loosened to hide a regression. A missing test is `MINOR`, and worth one finding at most.",
  "special-focus": "the person who asked wants this examined in depth: {{focus}}",
  "code-style":
    "only a breach of a written standard named below. Copy its sentence into `standard`, or the finding is thrown away.",
};

export function checklistOf(directions: Direction[], focus: string | null): string {
  const items = Object.entries(CHECKS).filter(([name]) => directions.includes(name as Direction));
  return items
    .map(([name, check]) => `- \`${name}\`: ${fillTemplate(check, { focus: oneLine(focus ?? "") })}`)
    .join("\n");
}

/** Style is measured against the standards. Every other direction is about what the code does. */
export function isAboutBehaviour(direction: string): boolean {
  return direction !== "code-style";
}

/** The same lines can be wrong, untested and badly named, and those are three findings. */
export function kindOf(direction: string): string {
  return direction === "code-style" || direction === "tests" ? direction : "behaviour";
}
