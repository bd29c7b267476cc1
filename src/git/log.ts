import type { Git } from "./git.ts";
import type { Entry } from "./tree.ts";

export interface GraphCommit {
  id: string;
  parents: string[];
}

/**
 * A file that a commit changed, against one parent. `sides` is its mode and id before and then after, with zeros for no
 * file. A long history has too many of these to make objects of all.
 */
export type RawChange = [path: string, parent: number, sides: string];

/** The mode of a side that has no file. */
export const NO_FILE = "000000";

/** The commits behind the `tips` that none of `except` has, each before its parents. */
export async function listCommits(git: Git, tips: string[], except: string[] = []): Promise<GraphCommit[]> {
  const listed = await git.run(["rev-list", "--date-order", "--parents", ...tips, "--not", ...except, "--"]);
  return (listed.match(/.+/g) ?? []).map((line) => {
    const [id = "", ...parents] = line.split(" ");
    return { id, parents };
  });
}

/** What each commit changed. For a merge that is what differs from every parent: the rest is its parents' work. */
export async function listChanges(git: Git, commits: string[]): Promise<Map<string, RawChange[]>> {
  const changes = new Map<string, RawChange[]>(commits.map((id) => [id, []]));
  if (commits.length === 0) return changes;
  const options = ["--stdin", "-r", "-c", "--root", "--raw", "-z", "--no-abbrev", "--no-renames"];
  const fields = await git.records(["diff-tree", ...options, "--ignore-submodules=none"], `${commits.join("\n")}\n`);
  let current: RawChange[] | undefined;
  for (let index = 0; index < fields.length; index++) {
    const field = fields[index] as string;
    if (field[0] !== ":") {
      current = changes.get(field);
      continue;
    }
    const path = fields[++index] as string;
    const parts = field.slice(field.lastIndexOf(":") + 1).split(" ");
    const parents = (parts.length - 3) / 2;
    const side = (place: number) => `${parts[place]}${parts[parents + 1 + place]}`;
    for (let parent = 0; parent < parents; parent++) current?.push([path, parent, side(parent) + side(parents)]);
  }
  return changes;
}

export function entryOf(side: string): Entry | undefined {
  return side.startsWith(NO_FILE) ? undefined : { mode: side.slice(0, 6), id: side.slice(6) };
}
