import { codeBlock } from "../../text/markdown.ts";
import { fillTemplate } from "../../text/template.ts";
import type { Direction } from "../plan/prepared.ts";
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

export function goalOf(direction: Direction, focus: string | null): string {
  return fillTemplate(GOALS[direction], { focus: codeBlock(focus ?? "") }).trim();
}

/** Style is measured against the standards. Every other direction is about what the code does. */
export function isAboutBehaviour(direction: string): boolean {
  return direction !== "code-style";
}
