import { posix } from "node:path";
import { pathsIn, type TaskFile } from "../../project/context-index/plan.ts";
import type { Criterion } from "../../project/context-index/spec.ts";
import { groupBy, unique } from "../../system/collections.ts";
import { SignalboxError } from "../../system/errors.ts";
import { count } from "../../text/terminal.ts";
import { numbersCitedIn } from "../evidence/gather.ts";
import { bestOf, sharedTerms } from "../terms.ts";

export interface Subtask {
  title: string;
  criteria: Criterion[];
  files: TaskFile[];
}

const FEWEST = 2;
const MOST = 4;
const FILES_EACH = 3;
const CRITERIA_EACH = 4;

export const SPLIT_FORM =
  'Give 2 to 4 subtasks, one a line or between semicolons, each as "Title (AC-1, AC-2): file, file".';

/** Divides the files, with each test beside its source, and then the criteria. Null when there is too little to divide. */
export function divide(whole: Subtask): Subtask[] | null {
  const units = [...groupBy(whole.files, ({ path }) => featureOf(path)).values()];
  const wanted = Math.ceil(Math.max(whole.files.length / FILES_EACH, whole.criteria.length / CRITERIA_EACH));
  const limit = (items: unknown[]) => Math.min(items.length, MOST, Math.max(FEWEST, wanted));
  if (units.length >= FEWEST) {
    // A part with no criterion could not be tested on its own.
    const runs = whole.criteria.length >= FEWEST ? Math.min(limit(units), whole.criteria.length) : limit(units);
    const parts = inRuns(units, runs).map((run) => {
      const names = unique(run.flat().map(({ path }) => featureOf(path)));
      return { title: `${whole.title}: ${names.join(", ")}`, criteria: [], files: run.flat() };
    });
    return withTheRest(parts, whole);
  }
  if (whole.criteria.length < FEWEST) return null;
  return inRuns(whole.criteria, limit(whole.criteria)).map((criteria, index) => ({
    title: `${whole.title}: ${criteria.map(({ id }) => id).join(", ")}`,
    criteria,
    files: whole.files.map((file) => ({ ...file, isNew: file.isNew && index === 0 })),
  }));
}

/** Reads a split that the user or the agent wrote. What it leaves out goes to the subtask that fits best. */
export function parseSplit(answer: string, whole: Subtask, all: Criterion[]): Subtask[] {
  const entries = answer.split(/[\n;]/).map((entry) => entry.replace(/^\s*([-*]|\d+[.)]|Task \w+:)\s*/, "").trim());
  const parts = entries.filter(Boolean).map((entry) => {
    const [, head = entry, listed = ""] = /^(.*):\s+(.*)$/.exec(entry) ?? [];
    const paths = pathsIn(listed);
    const title = (paths.length > 0 ? head : entry).replace(/\s*\((AC|criteri)[^)]*\)/i, "");
    const cited = [...numbersCitedIn(entry)].map((number) => `AC-${number}`);
    const unknown = cited.find((id) => !all.some((criterion) => criterion.id === id));
    if (unknown) throw new SignalboxError(`The split names ${unknown}, which the spec does not have. ${SPLIT_FORM}`);
    const files = paths.map((path) => whole.files.find((file) => file.path === path) ?? { path, isNew: true });
    return { title, criteria: all.filter(({ id }) => cited.includes(id)), files };
  });
  if (parts.length < FEWEST || parts.length > MOST) {
    throw new SignalboxError(`The split has ${count(parts.length, "subtask")}. ${SPLIT_FORM}`);
  }
  return withTheRest(parts, whole);
}

/** No file and no criterion of the whole is lost. */
function withTheRest(parts: Subtask[], whole: Subtask): Subtask[] {
  const closest = (text: string, load: (part: Subtask) => number) => {
    const about = ({ title, files }: Subtask) =>
      [title.replace(whole.title, ""), ...files.map(({ path }) => featureOf(path))].join(" ");
    return bestOf(parts, (part) => sharedTerms(text, about(part)) * 100 - load(part), Number.NEGATIVE_INFINITY);
  };
  for (const file of whole.files.filter((one) => !parts.some(({ files }) => files.includes(one)))) {
    closest(featureOf(file.path), ({ files }) => files.length)?.files.push(file);
  }
  for (const criterion of whole.criteria.filter((one) => !parts.some(({ criteria }) => criteria.includes(one)))) {
    closest(criterion.text, ({ criteria }) => criteria.length)?.criteria.push(criterion);
  }
  return parts;
}

/** `src/avatar/route.ts` and `tests/avatar.test.ts` are both "avatar". */
function featureOf(path: string): string {
  const name = posix.basename(path).replace(/^test_|(?<=.)(_test|_spec)?\..*/g, "");
  return /^(index|route|page|mod|main|__init__|\*+)$/.test(name) ? posix.basename(posix.dirname(path)) : name;
}

/** The items in their order, in runs whose lengths differ by one at most. */
function inRuns<T>(items: T[], runs: number): T[][] {
  const edge = (run: number) => Math.ceil((run * items.length) / runs);
  return Array.from({ length: runs }, (_, run) => items.slice(edge(run), edge(run + 1)));
}
