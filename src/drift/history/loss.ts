import type { Change, History, Snapshot } from "../../git/history.ts";
import type { Entry } from "../../git/tree.ts";

/** Whether a version of a file has the thing being traced. */
export type Holds = (entry: Entry) => boolean | Promise<boolean>;

/**
 * The last change after which `path` no longer held something that it held at `then`. Where that
 * change is a merge, the commit inside it that did the work. Null when no commit behind the tip did it.
 */
export async function findLoss(history: History, path: string, then: Snapshot, holds: Holds): Promise<Change | null> {
  for (const change of history.changesSince(then, path)) {
    if (change.before && (await holds(change.before))) return insideMerge(history, change, holds);
  }
  return history.isOnMainline(then.commit) ? null : lossOnBranches(history, path, then, holds);
}

/** For a change that lost something: the same loss on a branch that it merged, or else the change itself. */
async function insideMerge(history: History, loss: Change, holds: Holds): Promise<Change> {
  const [, ...merged] = (await history.objects.commit(loss.commit)).parents;
  for (const parent of merged) {
    for await (const change of history.changesOffMainline(loss.path, parent)) {
      if (change.after && (await holds(change.after))) break;
      if (change.before && (await holds(change.before))) return insideMerge(history, change, holds);
    }
  }
  return loss;
}

/** For what came and went on a branch, and so never showed on the mainline. */
async function lossOnBranches(history: History, path: string, then: Snapshot, holds: Holds): Promise<Change | null> {
  const range = `${then.commit}..${history.tip}`;
  const commits = await history.git.run(["rev-list", "--full-history", "--topo-order", range, "--", path]);
  for (const commit of commits.match(/\w+/g) ?? []) {
    const change = (await history.changesIn(commit)).get(path);
    if (change?.before && (await holds(change.before)) && !(change.after && (await holds(change.after)))) {
      return insideMerge(history, change, holds);
    }
  }
  return null;
}

/** Of several changes, the one made last. */
export async function latest<C extends Change>(history: History, changes: C[]): Promise<C | undefined> {
  const timed = await Promise.all(
    changes.map(async (change) => {
      const { time } = await history.objects.commit(change.commit);
      return { change, time: change.commit === history.tip ? Number.MAX_SAFE_INTEGER : time };
    }),
  );
  return timed.sort((a, b) => b.time - a.time)[0]?.change;
}
