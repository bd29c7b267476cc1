import { createHash } from "node:crypto";
import type { SourceFile } from "./files.ts";
import type { Policy } from "./policy.ts";

type JobSize = Pick<Policy, "maxJobFiles" | "maxJobBytes">;

interface Cut {
  /** The index of the first file after the cut. */
  index: number;
  /** How many folders the files on both sides share. */
  depth: number;
  tiebreak: string;
}

/**
 * Cuts an area's files, sorted by path, into parts that each fit one job. A file that is too large by itself is a part.
 *
 * Each cut falls near the middle, between folders where it can, and otherwise at a place chosen by a hash of the path.
 * Filling one part after another would move every later cut when a file grows, and no stored answer would fit again.
 */
export function splitArea(files: SourceFile[], size: JobSize): SourceFile[][] {
  const bytesBefore = [0];
  for (const { bytes } of files) bytesBefore.push((bytesBefore.at(-1) as number) + bytes);
  const bytesIn = (start: number, end: number) => (bytesBefore[end] as number) - (bytesBefore[start] as number);
  const cuts = files.map(({ path }, index) => ({
    index,
    depth: sharedFolders(files[index - 1]?.path ?? "", path),
    tiebreak: createHash("sha256").update(path).digest("hex").slice(0, 8),
  }));

  const split = (start: number, end: number): SourceFile[][] => {
    const tooMany = end - start > size.maxJobFiles;
    if (end - start <= 1 || (!tooMany && bytesIn(start, end) <= size.maxJobBytes)) return [files.slice(start, end)];
    const offCentre = ({ index }: Cut) =>
      Math.abs((tooMany ? (index - start) / (end - start) : bytesIn(start, index) / bytesIn(start, end)) - 0.5);
    const possible = cuts.slice(start + 1, end);
    const central = possible.filter((cut) => offCentre(cut) <= 0.25);
    const { index } =
      central.length > 0
        ? central.reduce((best, cut) => (isBetter(cut, best) ? cut : best))
        : possible.reduce((best, cut) => (offCentre(cut) < offCentre(best) ? cut : best));
    return [...split(start, index), ...split(index, end)];
  };
  return split(0, files.length);
}

function isBetter(cut: Cut, other: Cut): boolean {
  return cut.depth === other.depth ? cut.tiebreak < other.tiebreak : cut.depth < other.depth;
}

function sharedFolders(before: string, after: string): number {
  const [left, right] = [before.split("/"), after.split("/")];
  let depth = 0;
  while (depth < left.length - 1 && left[depth] === right[depth]) depth++;
  // Two files of one folder are closer than either is to a folder beside them.
  return left.length === right.length && depth === left.length - 1 ? depth + 1 : depth;
}
