import { DEFAULT_TEST_TIMEOUT } from "../../findings/commands.ts";
import type { Config } from "../../project/config-schema.ts";
import { roleOf } from "../../project/file-roles.ts";
import { digest } from "../../runs/keys.ts";
import { unique } from "../../system/collections.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";
import type { Depth, ReviewChoices } from "../options.ts";
import type { PullRequest } from "../pull-request/fetch.ts";
import type { ReviewPlan } from "../result.ts";
import type { Rounds } from "../rounds.ts";
import type { Arguments } from "./arguments.ts";
import { linesOf, readDiff, type Sides } from "./changes.ts";
import { partition } from "./chunks.ts";
import { chooseCommands } from "./commands.ts";
import { readContext } from "./context-entries.ts";
import { selectDirections } from "./directions.ts";
import { applyExclusions } from "./exclusions.ts";
import { layOutBroadLanes, layOutLanes } from "./lanes.ts";
import { readMemory } from "./memory.ts";
import { choosePaths } from "./paths.ts";
import type { PreparedReview, StackedBranch } from "./prepared.ts";
import type { Range } from "./range.ts";
import { type RatedFile, rateFiles } from "./risk.ts";
import type { Rules } from "./rules.ts";
import { findSpec } from "./spec.ts";
import { findStack } from "./stack.ts";
import { findStandards } from "./standards.ts";

const SUSPICIOUS_LINES = 2000;

interface Setting {
  options: ReviewChoices;
  given: Arguments;
  range: Range;
  sides: Sides;
  rules: Rules;
  config: Config;
  rounds: Rounds;
  pull: PullRequest | null;
  isRecord(path: string): boolean;
  notes: OutcomeNotes;
}

/** From a settled range to the lanes, and all that they are given. */
export async function assemble(
  setting: Setting,
): Promise<Omit<PreparedReview, "warnings" | "skipped" | "not_checked">> {
  const { options, given, range, sides, rules, config, rounds, pull, isRecord, notes } = setting;
  const [{ pathspecs, changed, excluded }, context, { spec, decisions }, stack] = await Promise.all([
    readChange(setting),
    readContext(rules, config.review?.context ?? null, notes.warn),
    findSpec(options, { range, rules, slug: rounds.slug, pull, notes }),
    findStack(range, pull),
  ]);
  const files = await rateFiles(changed, config, context.entries);
  const depth = given.depth ?? config.review?.depth ?? "standard";
  const { lanes, ...fanOut } = await divide(setting, depth, files, spec !== null);
  suspectBase(setting, files, stack);

  const paths = files.flatMap(({ path, old_path }) => (old_path ? [path, old_path] : [path]));
  const directions = unique(lanes.flatMap(({ direction, directions }) => directions ?? direction));
  const touched = [...paths, ...excluded.map(({ path }) => path)];
  const [{ standards, missing }, commands, memory] = await Promise.all([
    findStandards({ rules, config, context, files: files.map(({ path }) => path), directions, notes }),
    chooseCommands(options, { root: range.repository.root, config, sides, paths: touched, isForeign: pull !== null }),
    readMemory({ rules, rounds, pull, head: sides.head, paths, notes }),
  ]);
  const plan: ReviewPlan = {
    scope: range.scope,
    scope_reason: range.scopeReason,
    base: range.base.name,
    base_reason: range.base.reason,
    branch: range.branch,
    paths: pathspecs,
    files: files.map(({ path, old_path, status, added, removed, risk, risk_reason }) => {
      return { path, old_path, status, added, removed, risk, risk_reason };
    }),
    excluded,
    depth,
    ...fanOut,
    spec: spec?.source ?? null,
    standards: unique(standards.map(({ source }) => source)),
    commands: commands.head,
    refute_level: given.refuteLevel,
    jobs: lanes.length,
  };
  return {
    plan,
    rounds,
    base_commit: range.base.forkPoint,
    head_commit: range.head,
    branch_commit: range.branchCommit,
    tree: digest([...sides.head.entries].filter(([path]) => !isRecord(path))),
    pull_request: pull,
    config,
    fail_on: given.failOn,
    expect_base_red: options.expectBaseRed ?? false,
    base_commands: commands.base,
    test_timeout: options.testTimeout ?? config.review?.test_timeout ?? DEFAULT_TEST_TIMEOUT,
    lanes,
    focus: given.focus,
    spec,
    decisions,
    standards,
    missing_standards: missing,
    definition_of_done: context.entries
      .filter(({ isDone }) => isDone)
      .map(({ id, statement }) => `${id}: ${statement}`),
    ...memory,
    acdsl: rules.paths.includes("acdsl/registry.json") || rules.paths.includes("bin/acdsl"),
    stack,
  };
}

async function readChange({ options, range, sides, rules, config, pull, isRecord, notes }: Setting) {
  const [whole, choice] = await Promise.all([
    readDiff(range.repository.git, sides),
    choosePaths(range, options.paths ?? []),
  ]);
  // Our own records are no change. Those that someone else's change brings are at least listed.
  const counts = (path: string | null) => path !== null && choice.includes(path) && (pull !== null || !isRecord(path));
  const diff = whole.filter(({ path, old_path }) => counts(path) || counts(old_path));
  const ignore = [config.review?.ignore ?? []].flat();
  const { files, excluded } = await applyExclusions(diff, sides, {
    rules,
    ignore,
    isNamed: choice.names,
    isRecord,
    isForeign: pull !== null,
  });
  for (const { path, why } of excluded) notes.skipped(path, why);
  return { pathspecs: choice.pathspecs, changed: files, excluded };
}

async function divide({ given, sides, notes }: Setting, depth: Depth, files: RatedFile[], hasSpec: boolean) {
  if (files.length === 0) return { directions: [], dropped: [], chunks: [], lanes: [] };
  const { warn } = notes;
  const known = unique([...sides.head.entries.keys(), ...files.map(({ path }) => path)]);
  const hasTests = known.some((path) => roleOf(path) === "test");
  const selection = selectDirections({ files, hasSpec, hasTests }, given);
  if (given.focus && given.directions && !given.directions.includes("special-focus")) {
    warn("--focus has no effect, since --directions leaves out special-focus.");
  }
  const chunks = await partition(files, given.chunks, {
    sources: known.filter((path) => roleOf(path) === "source"),
    warn,
  });
  if (depth === "standard") return { ...layOutBroadLanes(selection, { files, chunks }, given.lanes), chunks };
  return { ...layOutLanes(selection, { files, chunks }, given), chunks };
}

function suspectBase({ range, notes }: Setting, files: RatedFile[], stack: StackedBranch[]): void {
  const lines = files.reduce((sum, file) => sum + linesOf(file), 0);
  if (range.scope === "wip" || lines < SUSPICIOUS_LINES) return;
  const below = stack.at(-1)?.branch;
  const advice = below
    ? `It is stacked on ${below}: to review its own commits only`
    : "If it is stacked on another branch";
  notes.warn(
    `The diff has ${lines} lines, so ${range.base.name} may be the wrong base. ${advice}, pass --scope '${range.scope}[${below ?? "NAME"}]'.`,
  );
}
