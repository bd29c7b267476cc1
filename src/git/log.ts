import type { FileDiff } from "./diffs.ts";
import type { Git } from "./git.ts";

export interface GraphCommit {
  id: string;
  parents: string[];
}

/** A file that a commit changed: its path, then mode and id afterwards, then the same in each parent. "" for no file. */
export type RawChange = [path: string, after: string, ...before: string[]];

/** The commits behind `tip` that none of `except` has, each before its parents. */
export async function listCommits(git: Git, tip: string, except: string[] = []): Promise<GraphCommit[]> {
  const listed = await git.run(["rev-list", "--date-order", "--parents", tip, "--not", ...except, "--"]);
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
    const parts = field.slice(field.lastIndexOf(":") + 1).split(" ");
    const sides = (parts.length - 1) / 2;
    const side = (place: number) => (parts[place] === "000000" ? "" : `${parts[place]}${parts[sides + place]}`);
    const change: RawChange = [fields[++index] as string, side(sides - 1)];
    for (let parent = 0; parent < sides - 1; parent++) change.push(side(parent));
    current?.push(change);
  }
  return changes;
}

export function entryOf(side: string | undefined): FileDiff["after"] {
  return side ? { mode: side.slice(0, 6), id: side.slice(6) } : undefined;
}
