import { createHash } from "node:crypto";
import type { Git } from "../../git/git.ts";
import { type GraphCommit, listChanges, type RawChange } from "../../git/log.ts";
import type { Cache, Table } from "../../system/cache.ts";
import { remember } from "../../system/collections.ts";

/** What some commits changed, in columns. Each row is one file against one parent. */
interface Rows {
  paths: string[];
  /** For each row: the place of its commit in the stretch, of its path in `paths`, and of its parent. */
  places: number[];
  /** The `sides` of all rows, which are equally long. */
  sides: string;
}

/** Commits that stand together in a history. It is cached in these, since a look-up for each commit costs too much. */
export interface Stretch extends Rows {
  commits: GraphCommit[];
  /** Names the commits. Null where the history is too short to be worth caching. */
  key: string | null;
}

const CHANGES: Table<Rows> = { name: "changes" };

/** Below this, asking git is quicker than opening the cache. */
const FEW_COMMITS = 40;
/** From here on, a second git process pays. */
const MANY_COMMITS = 1000;

/** True of one commit in 64. It goes by the id alone, so that a new commit leaves the older stretches as they were. */
const beginsStretch = ({ id }: GraphCommit) => id < "04";

/** The commits before the first that begins a stretch stand alone, or each new commit would have them read again. */
function divide(commits: GraphCommit[]): GraphCommit[][] {
  const groups: GraphCommit[][] = [];
  let open: GraphCommit[] | undefined;
  for (const commit of commits) {
    if (open && !beginsStretch(commit)) {
      open.push(commit);
    } else {
      groups.push([commit]);
      if (beginsStretch(commit)) open = groups.at(-1);
    }
  }
  return groups;
}

/** At the edge of a shallow clone a commit has no parents, and so other changes. */
function keyOf(commits: GraphCommit[]): string {
  return createHash("sha256")
    .update(commits.map(({ id, parents }) => id + parents.length).join())
    .digest("base64url");
}

/** In the order of the commits. */
export async function readStretches(git: Git, commits: GraphCommit[], cache: Cache): Promise<Stretch[]> {
  const groups = divide(commits).map((group) => {
    const key = commits.length < FEW_COMMITS ? null : keyOf(group);
    return { commits: group, key, rows: key === null ? undefined : cache.get(CHANGES, key) };
  });
  const unknown = groups.flatMap((group) => (group.rows ? [] : group.commits.map(({ id }) => id)));
  const half = unknown.length < MANY_COMMITS ? unknown.length : unknown.length >> 1;
  const [newer, older] = await Promise.all([
    listChanges(git, unknown.slice(0, half)),
    listChanges(git, unknown.slice(half)),
  ]);
  return groups.map(({ commits, key, rows }) => {
    if (rows) return { commits, key, ...rows };
    const read = toRows(commits.map(({ id }) => newer.get(id) ?? older.get(id) ?? []));
    return { commits, key, ...(key === null ? read : cache.set(CHANGES, key, read)) };
  });
}

function toRows(byCommit: RawChange[][]): Rows {
  const paths = new Map<string, number>();
  const places: number[] = [];
  const allSides: string[] = [];
  for (const [commit, changes] of byCommit.entries()) {
    for (const [path, parent, sides] of changes) {
      const place = remember(paths, path, () => paths.size);
      places.push(commit, place, parent);
      allSides.push(sides);
    }
  }
  return { paths: [...paths.keys()], places, sides: allSides.join("") };
}
