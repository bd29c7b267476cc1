import type { Change, History, Snapshot } from "../../git/history.ts";
import type { Holds } from "./timeline.ts";

/**
 * The last change after which `path` no longer held something that it held at `then`. Where that
 * change is a merge, the commit inside it that did the work. Null when no commit behind the tip did it.
 */
export async function findLoss(history: History, path: string, then: Snapshot, holds: Holds): Promise<Change | null> {
  for (const change of history.changesSince(then, path)) {
    if (change.before && (await holds(change.before))) return insideMerge(history, change, holds);
  }
  return then.isOnMainline ? null : lossOnBranches(history, path, then, holds);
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
