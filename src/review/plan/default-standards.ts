import type { Direction } from "./prepared.ts";

/** What a direction holds a change to, in a repository that has no context entries for it. */
export const DEFAULT_STANDARDS: Partial<Record<Direction, string[]>> = {
  "code-style": [
    "New code follows the naming, layout and error handling of the code around it.",
    "It reuses the project's helpers, and leaves no dead code or debugging output behind.",
    "Whatever a formatter or linter of the project enforces needs no review.",
  ],
  correctness: [
    "Each requirement is met, edge cases included.",
    "Nothing changes that the requirements do not call for.",
  ],
  critical: [
    "Shared state is not raced on, and every resource is released on every path.",
    "A value that can be absent or empty is checked before it is used.",
    "No guard, validation or error is dropped or weakened.",
    "Conditions, bounds and units are right, and callers see no change that was not meant.",
  ],
  "data-integrity": [
    "A migration that has shipped is never edited, and a new one keeps the existing rows valid.",
    "State changes because of a recorded event, not because time has passed.",
    "Work is claimed before its outside effect is sent, so that a retry does not repeat it.",
    "Every value of an enumeration is handled.",
  ],
  contracts: [
    "A changed name, field, route or format changes for every producer and consumer, in every language, fixture and doc.",
    "Data and clients of the version before still work, or the break is stated.",
  ],
  tests: [
    "Changed behaviour has a test that would fail without the change.",
    "Tests follow the pattern of their nearest siblings, and assert on results.",
    "No test is removed, skipped or loosened to let the change pass.",
  ],
};

/** These hold in every repository. */
export const SECURITY_RULES = [
  "Put numbers on each exploit: the attempts that it needs, the time in which they fit, and their cost. Without them it is no finding.",
  "Give the one request or command that reproduces each exploit, where that can be run here.",
  "Name in your notes each surface that you left unexamined, and why. One that the change exposes is a finding.",
  "Release decisions are fixed. Propose a mitigation that fits them, never a delay.",
];
