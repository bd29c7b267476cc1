import { z } from "zod";
import type { ProjectCommands } from "../../findings/commands.ts";
import type { Config } from "../../project/config-schema.ts";
import type { Lesson } from "../../project/lessons.ts";
import type { LedgerEntry } from "../../project/review-ledger.ts";
import type { Spec } from "../../project/shadowrepo/specs.ts";
import type { Outcome } from "../../system/outcome.ts";
import type { Severity } from "../finding.ts";
import type { PullRequest } from "../pull-request/fetch.ts";
import type { ReviewPlan } from "../result.ts";
import type { Rounds } from "../rounds.ts";

export const DIRECTIONS = [
  "code-style",
  "correctness",
  "critical",
  "special-focus",
  "data-integrity",
  "contracts",
  "tests",
  "security",
] as const;

export type Direction = (typeof DIRECTIONS)[number];

export type PlannedFile = ReviewPlan["files"][number];

/** One lane job. */
export const laneSchema = z.object({
  id: z
    .string()
    .describe("`<direction>[-<chunk>]-lane<i>`, or with `broad` for the direction. It is unique in the round."),
  direction: z.enum(DIRECTIONS).describe("For a broad lane, that of a claim which names none."),
  directions: z.array(z.enum(DIRECTIONS)).optional().describe("Only for a broad lane, which takes all of these."),
  why: z.string().optional().describe("The reason for a second broad lane."),
  may_follow_up: z.boolean().optional().describe("If its chunk shows several defects, another lane looks for more."),
  lane: z.number().describe("From 1, within its direction and chunk."),
  chunk: z.string().nullable().describe("Null when the change is not partitioned, and for `contracts`."),
  files: z.array(z.string()).describe("Paths of `plan.files`, never none."),
  model: z.string().nullable().describe("From the bracket of `--lanes`. Null leaves the choice to the run."),
  effort: z.string().nullable(),
});
export type Lane = z.infer<typeof laneSchema>;

/** A text for a prompt, cut to a size that fits one. */
export interface SourceText {
  /** What a reader calls it: a path, `issue 12`, `the commit messages`, an entry's id. */
  source: string;
  /** From the repository's root, when it is a file there. */
  path: string | null;
  text: string;
}

export interface Standard extends SourceText {
  /** The lanes that get it. */
  directions: Direction[];
  /** The changed files that it governs, so a lane with none of them does without it. Null for all. */
  files: string[] | null;
}

/** A branch below the reviewed one that holds some of the range's commits. */
export const stackedBranchSchema = z.object({
  branch: z.string(),
  tip: z.string(),
  shared: z.string().describe("The newest commit that it shares with the head."),
});
export type StackedBranch = z.infer<typeof stackedBranchSchema>;

export interface Attribution {
  introduced_in: { commit: string; branch: string | null } | null;
  /** The lower branch that wrote the line, if it has changed or removed that line since. */
  fixed_on: string | null;
}

/** What is reviewed, and where its rounds are kept. The commits and the tree are as in `RoundFacts`. */
export interface Subject {
  plan: ReviewPlan;
  rounds: Rounds;
  base_commit: string;
  head_commit: string;
  branch_commit: string;
  tree: string;
  pull_request: PullRequest | null;
  /** The lowest first. */
  stack: StackedBranch[];
}

/** What the jobs are told besides the diff. For a pull request, every rule in it is the base's. */
export interface Guidance {
  focus: string | null;
  /** The purpose of the change. It is `minimal` for a pull request's text or commit messages, which need not tell all. */
  spec: (SourceText & { minimal: boolean }) | null;
  /** The plan's `decisions.md`, for the station. */
  decisions: SourceText | null;
  /** With the built-in defaults, and the security rules. */
  standards: Standard[];
  /** Sources that the config names and that are not there. Each is a BLOCKER, with `named_in` as its file. */
  missing_standards: { path: string; named_in: string }[];
  /** The context entries marked DoD, each as `ID: statement`. Without any, the station has no such duty. */
  definition_of_done: string[];
  /** The ledger's entries and, for a pull request, its collaborators' rejections. */
  ledger: LedgerEntry[];
  lessons: Lesson[];
  /** The ShadowRepo specs that are anchored to a reviewed file, under its old or its new path. */
  specs: Spec[];
}

export function specText({ summary, detail }: Spec): string {
  return detail ? `${summary} ${detail}` : summary;
}

/** How the base and the head are built and tested, besides `plan.commands`. */
export interface Checks {
  /** `plan.commands`, less what the base lacks. */
  base_commands: ProjectCommands;
  expect_base_red: boolean;
  /** Seconds for the build, and again for the tests. */
  test_timeout: number;
  /** The repository uses ACDSL. */
  acdsl: boolean;
}

/** What planning hands to a round, with what it had to leave out. A run stores it as JSON, so its keys must stay. */
export interface PreparedReview extends Subject, Guidance, Checks, Omit<Outcome, "complete"> {
  lanes: Lane[];
  config: Config;
  /** MAJOR under `--fail-on never`, which changes only the exit code. */
  fail_on: Severity;
  /** The round is published on its pull request. */
  post?: boolean;
}
