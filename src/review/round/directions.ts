import { codeBlock } from "../../text/markdown.ts";
import { fillTemplate } from "../../text/template.ts";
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

/** Style is measured against the standards. Every other direction is about what the code does. */
export function isAboutBehaviour(direction: string): boolean {
  return direction !== "code-style";
}
