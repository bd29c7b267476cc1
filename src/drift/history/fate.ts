import type { Snapshot } from "../../git/history.ts";
import { groupBy } from "../../system/collections.ts";
import type { Codebase } from "../codebase.ts";
import type { Context } from "../context.ts";
import { findLoss } from "./loss.ts";
import type { Move } from "./renames.ts";
import type { Edit, Timeline } from "./timeline.ts";

/** What became of a file or folder that is gone. */
export interface Fate {
  /** The commit after which the path was no longer there. */
  commit: string;
  /** Where it is now, when every step there is known. */
  now: { path: string; certain: boolean } | null;
  /** Its names before the last, oldest first. */
  through: string[];
  /** For each of those names, the commit that ended it. */
  endings: string[];
}

/** How a path ended. `since` is the commit that gave it this name, where that is known. */
type Step = (path: string, since: string | null) => Promise<{ commit: string; move: Move | undefined } | null>;

/** Follows a path through its renames to the tip. */
async function followPath({ history }: Context, path: string, step: Step): Promise<Fate | null> {
  const visited = new Set<string>();
  const endings: string[] = [];
  let certain = true;
  for (let current = path; !visited.has(current); ) {
    visited.add(current);
    const ending = await step(current, endings.at(-1) ?? null);
    if (ending) endings.push(ending.commit);
    if (!ending?.move) break;
    certain &&= ending.move.certain;
    current = ending.move.to;
    if (history.has(current)) {
      return { commit: endings[0] as string, now: { path: current, certain }, through: [...visited], endings };
    }
  }
  return endings[0] ? { commit: endings[0], now: null, through: [...visited], endings } : null;
}

/** For a file that `then` has and the tip has not. */
export function fateSince(context: Context, file: string, then: Snapshot): Promise<Fate | null> {
  const { history, renames } = context;
  return followPath(context, file, async (path, since) => {
    const loss = await findLoss(history, path, since ? await history.snapshot(since) : then, () => true);
    return loss && { commit: loss.commit, move: (await renames.in(loss.commit)).find(({ from }) => from === path) };
  });
}

/** For a file or a folder that the tip has not. Null when no commit of the timeline deleted it. */
export function fateOf(codebase: Codebase, path: string): Promise<Fate | null> {
  return codebase.once(["fate", path], () =>
    followPath(codebase, path, async (current) => {
      const last = lastDeletion(codebase.timeline, current);
      if (!last) return null;
      const moves = await codebase.renames.in(last.commit);
      const move =
        last.path === current
          ? moves.find(({ from }) => from === current)
          : await folderMove(codebase, current, last, moves);
      return { commit: last.commit, move };
    }),
  );
}

/** The edit that deleted a file, or the last file of a folder. */
export function lastDeletion(timeline: Timeline, path: string): Edit | undefined {
  const deletions = [path, ...timeline.deleted.under(path)].flatMap(
    (file) => timeline.editsTo(file).find(({ before, after }) => before && !after) ?? [],
  );
  return deletions.sort((a, b) => a.age - b.age)[0];
}

/** A folder was renamed when most of its last files kept their places below one new folder. */
async function folderMove({ timeline, layout }: Codebase, folder: string, last: Edit, moves: Move[]) {
  const inside = (path: string) => path.startsWith(`${folder}/`);
  const files = new Set(
    timeline
      .editsIn(last.commit)
      .map(({ path }) => path)
      .filter(inside),
  ).size;
  const along = moves.filter(({ from, to }) => inside(from) && to.endsWith(from.slice(folder.length)));
  const byFolder = groupBy(along, ({ from, to }) => to.slice(0, folder.length - from.length));
  const [to, kept = []] = [...byFolder].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  if (!to || kept.length <= files / 2) return undefined;
  const isMerged = await layout.hadAt(last.parent ?? last.commit, to);
  return { from: folder, to, certain: kept.length >= files * 0.9 && !isMerged };
}
