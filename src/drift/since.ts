import type { History } from "../git/history.ts";
import { type GraphCommit, listCommits } from "../git/log.ts";
import { isUncommitted } from "../git/working-tree.ts";
import { unique } from "../system/collections.ts";

/** The commits that `--since REV` asks about: those behind the tip that REV does not have. */
export interface Since {
  /** The last commit that REV and the tip share, or REV when they share none. */
  fork: string;
  includes(commit: string): boolean;
  /** False when the range runs into the edge of a shallow clone. */
  isWhole: boolean;
  /** The range, and what happened beside it since its oldest branch began: that can make its new sentences stale. */
  window: GraphCommit[];
}

export async function readSince({ git, objects, tip, shallowEdge }: History, commit: string): Promise<Since> {
  // git walks by date, and so would go through the whole history before it got to a commit that has none.
  const newest = await objects.commit(tip);
  const [own, tips] = isUncommitted(newest) ? [[{ id: tip, parents: newest.parents }], newest.parents] : [[], [tip]];
  const after = async (base: string): Promise<GraphCommit[]> =>
    base === tip ? [] : [...own, ...(tips.join() === base ? [] : await listCommits(git, tips, [base]))];

  const range = await after(commit);
  const ids = new Set(range.map(({ id }) => id));
  const roots = unique(range.flatMap(({ parents }) => parents)).filter((parent) => !ids.has(parent));
  const known = roots.includes(commit) || commit === tip;
  const fork = (known ? commit : await git.ask(["merge-base", commit, ...tips])) ?? commit;
  const oldest = roots.length > 1 ? await git.ask(["merge-base", "--octopus", ...roots]) : null;
  return {
    fork,
    includes: (id) => ids.has(id),
    isWhole: ![...shallowEdge].some((edge) => ids.has(edge)),
    window: oldest ? await after(oldest) : range,
  };
}
