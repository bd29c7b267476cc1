import type { History } from "../git/history.ts";
import { type GraphCommit, listCommits } from "../git/log.ts";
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

export async function readSince({ git, tip, shallowEdge }: History, commit: string): Promise<Since> {
  const range = commit === tip ? [] : await listCommits(git, tip, [commit]);
  const ids = new Set(range.map(({ id }) => id));
  const roots = unique(range.flatMap(({ parents }) => parents)).filter((parent) => !ids.has(parent));
  const known = roots.includes(commit) || commit === tip;
  const fork = (known ? commit : await git.ask(["merge-base", commit, tip])) ?? commit;
  const oldest = roots.length > 1 ? await git.ask(["merge-base", "--octopus", ...roots]) : null;
  return {
    fork,
    includes: (id) => ids.has(id),
    isWhole: ![...shallowEdge].some((edge) => ids.has(edge)),
    window: oldest ? await listCommits(git, tip, [oldest]) : range,
  };
}
