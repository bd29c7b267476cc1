import { z } from "zod";
import { commandOptions } from "../findings/commands.ts";
import type { RunOptions } from "../runs/start.ts";
import { amended, type Conflicts, failOn, flag, group, type OptionsOf, repo } from "../system/options.ts";

export const DEPTHS = ["standard", "full"] as const;
export type Depth = (typeof DEPTHS)[number];

export const DEFAULT_MAX_ROUNDS = 5;
export const MOST_LANES = 20;

/** The library takes these as plain values too, where a flag has brackets. */
const name = z.string().min(1);
const scope = z.strictObject({ name: z.enum(["branch", "wip", "all"]), base: name.optional() });
const lanes = z.strictObject({ count: z.int().min(1).max(MOST_LANES), model: name, effort: name }).partial();
const chunks = z
  .strictObject({
    mode: z.union([z.enum(["layers", "languages"]), z.record(name, z.array(name).min(1))]),
    files: z.int().positive(),
    lines: z.int().positive(),
  })
  .partial();

export const reviewOptions = {
  ...group("What to review:", {
    scope: flag.of(
      "--scope <scope>",
      "branch, wip or all, with a base as in 'branch[develop]' (default: all if there are uncommitted changes, else branch)",
      z.union([z.string(), scope]),
      { expects: 'text, or { name: "branch", base: "develop" }' },
    ),
    pr: flag.whole("--pr <n>", "a pull request, by the rules of its base"),
    repo,
    paths: flag.list("--paths <paths...>", "only these files, folders or git pathspecs"),
    spec: flag.text("--spec <spec>", "what the change should do: a file, an issue's number or text"),
  }),
  ...group("How:", {
    depth: flag.choice(
      "--depth <depth>",
      "standard, with one broad reader, or full, with readers for each direction (default: standard; full with --directions or --lanes)",
      DEPTHS,
    ),
    directions: flag.list(
      "--directions <names...>",
      "exactly these: code-style, correctness, critical, special-focus, data-integrity, contracts, tests, security",
    ),
    focus: flag.text("--focus <subject>", "add the special-focus direction, on this subject"),
    lanes: flag.of(
      "--lanes <n>",
      "readers for each direction, with a model or an effort as in '2[opus-medium]' (default: 2)",
      z.union([z.string(), z.number(), lanes]),
      { expects: `1 to ${MOST_LANES}, or { count: 2, model: "opus", effort: "medium" }` },
    ),
    chunks: flag.of(
      "--chunks <mode>",
      "layers, languages or 'NAME=GLOB; NAME=GLOB', with files and lines as in 'layers[30:200]'",
      z.union([z.string(), chunks]),
      { expects: 'text, or { mode: "layers", files: 30, lines: 200 }' },
    ),
    refuteLevel: flag.text(
      "--refute-level <severity>",
      "the least that gets a refuter: blocker, major, minor, nit, info or none (default: major)",
    ),
    failOn: amended(failOn, { help: failOn.description?.replace("default: any", "default: major") }),
  }),
  ...group("Afterwards:", { post: flag.on("--post", "publish the round as a review of --pr") }),
  ...commandOptions,
  ...group("Build and tests:", {
    expectBaseRed: flag.on("--expect-base-red", "go on although the base does not build, or fails its tests"),
  }),
  ...group("Records:", {
    out: flag.text("--out <dir>", "keep the rounds here (default: plans/SLUG/reviews)"),
    slug: flag.text("--slug <name>", "the SLUG (default: the spec's plan, pr-N or the branch)"),
  }),
};

export const loopOptions = {
  maxRounds: flag.whole("--max-rounds <n>", `the most rounds of a loop (default: ${DEFAULT_MAX_ROUNDS})`),
  commit: flag.on("--commit", "commit each fix of a loop"),
  keepTest: flag.on("--keep-test", "add a regression test with each fix of a loop"),
};

/** What is reviewed, and how. It is JSON data. */
export type ReviewChoices = OptionsOf<typeof reviewOptions>;

/** Which stored rounds are meant. By default, those of the current branch. */
export type RoundsOptions = Pick<ReviewChoices, "cwd" | "out" | "slug" | "pr" | "spec">;

export interface ReviewOptions extends ReviewChoices, RunOptions {}

export function reviewConflicts(choices: ReviewChoices): Conflicts {
  return (["spec", "focus", "out"] as const).map(
    (key) => choices[key]?.trim() === "" && `--${key} is empty. Give it a value, or leave it out.`,
  );
}

export function scopeText(given: ReviewChoices["scope"]): string | undefined {
  return typeof given === "object" ? `${given.name}${given.base ? `[${given.base}]` : ""}` : given;
}
