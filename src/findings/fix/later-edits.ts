import { diffArrays } from "diff";
import { type CommitFiles, withCommitFiles } from "../../git/commit-files.ts";
import type { Git } from "../../git/git.ts";

interface Versions {
  reviewed: { git: Git; commit: string };
  /** The working tree when fixing began, and with the fixes so far. */
  start: string;
  fixed: string;
}

/** The first of the files in which the fixes change what was edited after the review. */
export function findOverwritten(
  git: Git,
  { reviewed, start, fixed }: Versions,
  files: string[],
): Promise<string | null> {
  const texts = (from: CommitFiles) => Promise.all(files.map((file) => from.text(file)));
  const reads = [
    withCommitFiles(reviewed.git, reviewed.commit, texts),
    withCommitFiles(git, start, texts),
    withCommitFiles(git, fixed, texts),
  ] as const;
  return Promise.all(reads).then(
    ([old, now, next]) => files.find((_, i) => overwritesEdit(old[i] ?? null, now[i] ?? null, next[i] ?? null)) ?? null,
  );
}

/** Whether going from `now` to `fixed` touches a place that differs from `reviewed`. Null is a file that is not there. */
export function overwritesEdit(reviewed: string | null, now: string | null, fixed: string | null): boolean {
  if (reviewed === now || now === fixed) return false;
  if (now === null || fixed === null) return true;
  const edited = placesChanged(now, reviewed ?? "");
  return [...placesChanged(now, fixed)].some((place) => edited.has(place));
}

/** Each changed line of `text` by its index, and each gap in which `other` has more lines by the half between. */
function placesChanged(text: string, other: string): Set<number> {
  const parts = diffArrays(text.split("\n"), other.split("\n"));
  const places = new Set<number>();
  let line = 0;
  for (const [index, { added, removed, count }] of parts.entries()) {
    if (added && !parts[index - 1]?.removed) places.add(line - 0.5);
    if (added) continue;
    for (let place = line; removed && place <= line + count - 1; place += 0.5) places.add(place);
    line += count;
  }
  return places;
}
