import type { ReviewPlan } from "../result.ts";
import type { Arguments } from "./arguments.ts";
import { linesOf } from "./changes.ts";
import { type Selected, type Selection, SMALL_CHANGE } from "./directions.ts";
import type { Direction, Lane, PlannedFile } from "./prepared.ts";

const DEFAULT_LANES = 2;
/** With the station, a small change that is clean costs eight jobs at most. */
const LANES_OF_SMALL_CHANGE = 7;
/** Leaves room for refuters under the default `--max-jobs`. */
const LANES_OF_ANY_CHANGE = 150;

/** In changed lines of a chunk. One reader gets to the end of less. */
const WORTH_A_FOLLOW_UP = 100;

/** A small change can do without these. */
const DISPENSABLE: Direction[] = ["code-style", "tests", "contracts", "data-integrity"];
/** The order in which directions give up their second lane. */
const THINNED: Direction[] = [...DISPENSABLE, "correctness", "security", "critical"];

const MAIN: Direction[] = ["critical", "correctness"];

interface Share extends Selected {
  lanes: number;
  parts: { name: string | null; files: string[] }[];
}

/** Fans the directions out over the chunks. A number or a set that the user gave is kept to, whatever it costs. */
export function layOutLanes(
  { selected, dropped }: Selection,
  { files, chunks }: { files: PlannedFile[]; chunks: ReviewPlan["chunks"] },
  given: Pick<Arguments, "lanes" | "directions" | "chunks">,
): Pick<ReviewPlan, "directions" | "dropped"> & { lanes: Lane[] } {
  const { count, model, effort } = given.lanes;
  let shares = selected.map((direction): Share => {
    const causes = direction.causes && new Set(direction.causes);
    const isWhole = chunks.length === 0 || direction.name === "contracts";
    const parts = isWhole
      ? [{ name: null, files: files.map(({ path }) => path) }]
      : chunks.filter((chunk) => !causes || chunk.files.some((path) => causes.has(path)));
    return { ...direction, lanes: count ?? DEFAULT_LANES, parts };
  });

  const left = [...dropped];
  if (count === null && !given.directions) {
    const isSmall = !given.chunks && files.reduce((sum, file) => sum + linesOf(file), 0) <= SMALL_CHANGE;
    const limit = isSmall ? LANES_OF_SMALL_CHANGE : LANES_OF_ANY_CHANGE;
    const isOver = () => shares.reduce((sum, { lanes, parts }) => sum + lanes * parts.length, 0) > limit;
    const shareOf = (name: Direction) => shares.find((share) => share.name === name);
    for (const share of THINNED.map(shareOf)) {
      if (!share || !isOver()) continue;
      share.lanes = 1;
      share.why += `; one lane, as the change is ${isSmall ? "small" : "very large"}`;
    }
    // `critical` reads every chunk, so no file goes unread.
    for (const share of isSmall && shareOf("critical") ? DISPENSABLE.map(shareOf) : []) {
      if (!share || !isOver()) continue;
      shares = shares.filter((other) => other !== share);
      left.push({ name: share.name, why: "the change is small, and spread over several chunks" });
    }
  }

  const lanes = shares.flatMap(({ name: direction, lanes, parts }) =>
    parts.flatMap(({ name: chunk, files }) =>
      Array.from({ length: lanes }, (_, index): Lane => {
        const id = [direction, chunk, `lane${index + 1}`].filter(Boolean).join("-");
        return { id, direction, lane: index + 1, chunk, files, model, effort };
      }),
    ),
  );
  return { directions: shares.map(({ name, lanes, why }) => ({ name, lanes, why })), dropped: left, lanes };
}

/** One lane for each chunk takes every direction. Only high risk in a change that is not small earns a second from the start. */
export function layOutBroadLanes(
  { selected, dropped }: Selection,
  { files, chunks }: { files: PlannedFile[]; chunks: ReviewPlan["chunks"] },
  { count, model, effort }: Arguments["lanes"],
): Pick<ReviewPlan, "directions" | "dropped"> & { lanes: Lane[] } {
  const isSmall = files.reduce((sum, file) => sum + linesOf(file), 0) <= SMALL_CHANGE;
  const risky = new Set(files.filter(({ risk }) => risk === "high" && !isSmall).map(({ path }) => path));
  const parts = chunks.length > 0 ? chunks : [{ name: null, files: files.map(({ path }) => path) }];
  const lanes = parts.flatMap(({ name: chunk, files: all }) => {
    const size = files.reduce((sum, file) => sum + (all.includes(file.path) ? linesOf(file) : 0), 0);
    const shares = count ? Array.from({ length: count }, () => all) : [all, all.filter((path) => risky.has(path))];
    return shares.flatMap((files, index): Lane[] => {
      const called = selected.filter(({ causes }) => causes?.some((path) => files.includes(path)) ?? true);
      const directions = called.map(({ name }) => name);
      const direction = MAIN.find((name) => directions.includes(name)) ?? directions.at(-1);
      if (!direction || files.length === 0) return [];
      const id = ["broad", chunk, `lane${index + 1}`].filter(Boolean).join("-");
      const why = index > 0 && !count ? { why: "a second reader, for the files of high risk" } : {};
      const more = index === 0 && !count && size >= WORTH_A_FOLLOW_UP ? { may_follow_up: true } : {};
      return [{ id, direction, directions, lane: index + 1, chunk, files, model, effort, ...why, ...more }];
    });
  });
  return { directions: selected.map(({ name, why }) => ({ name, lanes: count ?? 1, why })), dropped, lanes };
}
