import type { Git } from "../../git/git.ts";
import { listFiles } from "../../git/tree.ts";
import { digest } from "../../runs/keys.ts";
import { fetchAllFiles } from "../../runs/run-objects.ts";
import { groupBy, unique } from "../../system/collections.ts";
import { SignalboxError } from "../../system/errors.ts";
import type { Omission } from "../../system/outcome.ts";
import { isUnder } from "../../text/paths.ts";
import { type Shard, WHOLE } from "../options.ts";
import type { AreaSummary } from "../result.ts";
import { mapAreas } from "./areas.ts";
import { readSourceFiles, type SourceFile } from "./files.ts";
import { matcherOf, type PathTest, type Policy } from "./policy.ts";
import { splitArea } from "./split.ts";

/** What narrows a scan. Null leaves it whole. */
export interface Selection {
  changed: string[] | null;
  areas: string[] | null;
  /** From the repository's root. */
  paths: string[] | null;
  shard: Shard | null;
}

export interface AreaPart {
  /** The area's name, with the part's number when the area is split. */
  name: string;
  area: string;
  files: SourceFile[];
}

export interface JobPlan {
  /** This shard's. */
  jobs: AreaPart[];
  /** The selected files that other shards read. */
  otherShards: string[];
  /** Of the jobs of all shards. Shards with the same digest cover the selection between them. */
  digest: string;
  skipped: Omission[];
  warnings: string[];
}

/** The same commit, policy and selection give the same plan on any machine. */
export async function planJobs(git: Git, commit: string, policy: Policy, selection: Selection): Promise<JobPlan> {
  const [tree, areas] = await Promise.all([listFiles(git, commit), mapAreas(policy.areas)]);
  const areaOf = new Map([...tree.keys()].map((path) => [path, areas.of(path)]));
  const usedAreas = new Set(areaOf.values());
  checkAreaNames(selection.areas ?? [], unique([...policy.areas.map(({ name }) => name), ...usedAreas]));
  const isSelected = await selectionTest(selection, [...tree.keys()], (path) => areaOf.get(path) ?? "");

  if (await git.ask(["config", "--get-regexp", "^remote\\..*\\.promisor$"])) await fetchAllFiles(git, commit);
  const { files, skipped } = await readSourceFiles(
    git,
    [...tree].filter(([path]) => isSelected(path)),
    {
      isIgnored: await matcherOf(policy.ignore),
      isClaimed: (path) => areas.configured(path) !== undefined,
      isNamed: (path) => selection.paths?.includes(path) ?? false,
    },
  );
  const jobs = [...groupBy(files, ({ path }) => areaOf.get(path) as string)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([area, inside]) =>
      splitArea(inside, policy).map((part, index, parts) => ({
        name: parts.length > 1 ? `${area} (${index + 1} of ${parts.length})` : area,
        area,
        files: part,
      })),
    );
  const { index, count } = selection.shard ?? WHOLE;
  const isOurs = (position: number) => position % count === index - 1;
  const notOnBase = (selection.changed ?? []).filter((path) => !tree.has(path));
  return {
    jobs: jobs.filter((_job, position) => isOurs(position)),
    otherShards: jobs.flatMap((job, position) => (isOurs(position) ? [] : job.files.map(({ path }) => path))),
    digest: digest(jobs.map(({ area, files }) => [area, files.map(({ path }) => path)])),
    skipped: [...skipped, ...notOnBase.map((what) => ({ what, why: "changed, but not on the base branch" }))],
    warnings: policy.areas
      .filter(({ name }) => !usedAreas.has(name))
      .map(({ name }) => `The area ${name} holds no file. Check its globs.`),
  };
}

function checkAreaNames(asked: string[], known: string[]): void {
  const unknown = asked.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new SignalboxError(`There is no area ${unknown}. Choose from ${known.sort().join(", ")}.`);
}

async function selectionTest(selection: Selection, all: string[], areaOf: (path: string) => string): Promise<PathTest> {
  const changed = selection.changed && new Set(selection.changed);
  const named = selection.paths && (await Promise.all(selection.paths.map((typed) => pathTest(typed, all))));
  return (path) =>
    (changed?.has(path) ?? true) &&
    (selection.areas?.includes(areaOf(path)) ?? true) &&
    (named?.some((matches) => matches(path)) ?? true);
}

/** A name such as `app/[id]` is a glob only when no file or folder has it. */
async function pathTest(typed: string, all: string[]): Promise<PathTest> {
  const isInside = (path: string) => isUnder(typed, path);
  if (all.some(isInside)) return isInside;
  const matches = await matcherOf({ dialect: "gitignore", patterns: /[*?[{]/.test(typed) ? [typed] : [] });
  if (all.some(matches)) return matches;
  throw new SignalboxError(`--paths ${typed} matches no file on the base branch. Check the path, or merge it first.`);
}

/** Adds up the rows of each area, whether they stand for its jobs or for its share in each shard. */
export function totalByArea(rows: AreaSummary[]): AreaSummary[] {
  return [...groupBy(rows, ({ name }) => name)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, parts]) => {
      const sum = (field: "files" | "lines" | "jobs") => parts.reduce((total, part) => total + part[field], 0);
      return { name, files: sum("files"), lines: sum("lines"), jobs: sum("jobs") };
    });
}

export function sizeOf({ area, files }: AreaPart): AreaSummary {
  return { name: area, files: files.length, lines: files.reduce((total, { lines }) => total + lines, 0), jobs: 1 };
}
