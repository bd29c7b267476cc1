export type { Confidence, Heuristic, HeuristicEvidence } from "./project/context-index/heuristic-file.ts";
export type { NewHeuristic } from "./project/context-index/heuristic-store.ts";
export { loadSkillExtensions } from "./project/context-index/skill-extensions.ts";
export type { Lesson } from "./project/lessons.ts";
export { type HeuristicsOptions, type HeuristicsResult, listHeuristics, writeHeuristic } from "./recover/heuristics.ts";
export { SignalboxError } from "./system/errors.ts";
export type { Omission, Outcome } from "./system/outcome.ts";
