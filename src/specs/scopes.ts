import type { Feature } from "../project/shadowrepo/features.ts";
import { groupBy } from "../system/collections.ts";
import { folderOf } from "../text/paths.ts";

const LARGEST_UNSPLIT = 50;
const [SMALLEST_GROUP, LARGEST_GROUP] = [15, 25];
/** Small features share a job up to these sizes, since each job has to find its way around the project first. */
const SHARED = { files: 15, bytes: 60_000 };

/** The files of one job. */
export interface Scope {
  name: string;
  files: string[];
}

export function toScopes(features: Feature[], files: string[], sizes: ReadonlyMap<string, number>): Scope[] {
  const owners = new Map(features.flatMap(({ feature_id, key_files }) => key_files.map((file) => [file, feature_id])));
  const isSmall = (group: string[]) =>
    group.length <= SHARED.files && group.reduce((sum, file) => sum + (sizes.get(file) ?? 0), 0) <= SHARED.bytes;
  const scopes: Scope[] = [];
  for (const [name, own] of groupBy(files.toSorted(), (file) => owners.get(file) ?? "files")) {
    const companion = scopes.find((scope) => isSmall([...scope.files, ...own]));
    if (companion) companion.files.push(...own);
    else if (own.length <= LARGEST_UNSPLIT) scopes.push({ name, files: own });
    else scopes.push(...split(own).map((group, index) => ({ name: `${name}/${index + 1}`, files: group })));
  }
  return scopes;
}

/** Groups of 15 to 25 files, cut between folders where that is possible. */
function split(files: string[]): string[][] {
  const canBeSplit = (count: number) => Math.ceil(count / LARGEST_GROUP) * SMALLEST_GROUP <= count;
  const groups: string[][] = [];
  let rest = files;
  while (rest.length > LARGEST_GROUP) {
    const sizes = Array.from(
      { length: LARGEST_GROUP - SMALLEST_GROUP + 1 },
      (_, fewer) => LARGEST_GROUP - fewer,
    ).filter((size) => canBeSplit(rest.length - size));
    const endsFolder = (size: number) => folderOf(rest[size - 1] ?? "") !== folderOf(rest[size] ?? "");
    const size = sizes.find(endsFolder) ?? sizes[0] ?? LARGEST_GROUP;
    groups.push(rest.slice(0, size));
    rest = rest.slice(size);
  }
  return [...groups, rest];
}
