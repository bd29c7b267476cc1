import type { Rename } from "../../git/diffs.ts";
import type { Change, History, Snapshot } from "../../git/history.ts";
import { groupBy, mapLimited, remember } from "../../system/collections.ts";
import { baseName, folderOf } from "../../text/paths.ts";
import { findLoss, latest } from "./loss.ts";

export interface Move {
  from: string;
  to: string;
  certain: boolean;
}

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

const stem = (path: string) => baseName(path).replace(/(?<=.)\.[^.]*$/, "");
const exists = () => true;

export function hasPath(history: History, snapshot: Snapshot, path: string): boolean {
  return path === "" || !!snapshot.file(path) || history.paths.under(path).some((file) => snapshot.file(file));
}

/** Follows files and folders through their renames. */
export class Renames {
  readonly #history: History;
  readonly #moves = new Map<string, Promise<Move[]>>();

  constructor(history: History) {
    this.#history = history;
  }

  /** The renames in a commit that can be believed. */
  in(commit: string): Promise<Move[]> {
    return remember(this.#moves, commit, async () => {
      const changes = [...(await this.#history.changesIn(commit)).values()];
      const [parent] = (await this.#history.objects.commit(commit)).parents;
      if (!parent || changes.every(({ before }) => before) || changes.every(({ after }) => after)) return [];
      const twins = groupBy(changes, ({ before, after }) => (before && after ? "" : (before ?? after)?.id));
      const renames = await this.#history.diffs.renames(parent, commit);
      const hasTwin = (rename: Rename) => (twins.get(rename.before?.id)?.length ?? 0) > 2;
      const folderMoves = groupBy(renames, ({ from, path }) => `${folderOf(from)}\0${folderOf(path)}`);
      return renames.flatMap((rename) => {
        const { from, path: to, similarity } = rename;
        const sameName = stem(from) === stem(to);
        if (hasTwin(rename) || isEmpty(rename)) {
          // Content says nothing here, so believe only a file that moved along with its neighbours.
          const neighbours = folderMoves.get(`${folderOf(from)}\0${folderOf(to)}`) ?? [];
          return sameName && neighbours.some((other) => !hasTwin(other) && !isEmpty(other))
            ? { from, to, certain: true }
            : [];
        }
        if (similarity < 50 && !sameName) return [];
        return { from, to, certain: similarity >= (sameName ? 50 : 80) };
      });
    });
  }

  /** For a path that `then` has and the tip has not. */
  async fateOf(path: string, then: Snapshot): Promise<Fate | null> {
    const visited = new Set<string>();
    const endings: string[] = [];
    let certain = true;
    for (let current = path, since = then; !visited.has(current); ) {
      visited.add(current);
      const step = since.file(current) ? await this.#fileStep(current, since) : await this.#folderStep(current, since);
      if (step) endings.push(step.commit);
      if (!step?.move) break;
      certain &&= step.move.certain;
      current = step.move.to;
      if (hasPath(this.#history, this.#history.now, current))
        return { commit: endings[0] as string, now: { path: current, certain }, through: [...visited], endings };
      since = await this.#history.snapshot(step.commit);
    }
    return endings[0] ? { commit: endings[0], now: null, through: [...visited], endings } : null;
  }

  async #fileStep(path: string, then: Snapshot): Promise<{ commit: string; move: Move | undefined } | null> {
    const loss = await findLoss(this.#history, path, then, exists);
    return loss && { commit: loss.commit, move: (await this.in(loss.commit)).find(({ from }) => from === path) };
  }

  /** A folder was renamed when most of its last files kept their places below one new folder. */
  async #folderStep(folder: string, then: Snapshot): Promise<{ commit: string; move: Move | undefined } | null> {
    const history = this.#history;
    const losses = await mapLimited(history.paths.under(folder), 16, async (path) =>
      then.file(path) || history.changesSince(then, path).length > 0 ? findLoss(history, path, then, exists) : null,
    );
    const last = await latest(
      history,
      losses.filter((loss): loss is Change => loss !== null),
    );
    if (!last) return null;
    const inside = (path: string) => path.startsWith(`${folder}/`);
    const lastFiles = [...(await history.changesIn(last.commit)).keys()].filter(inside);
    const moves = (await this.in(last.commit)).filter(
      ({ from, to }) => inside(from) && to.endsWith(from.slice(folder.length)),
    );
    const byFolder = groupBy(moves, ({ from, to }) => to.slice(0, folder.length - from.length));
    const [to, kept = []] = [...byFolder].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
    // Files that left earlier for other places count against it too.
    const files = Math.max(lastFiles.length, history.paths.under(folder).filter((path) => then.file(path)).length);
    if (!to || kept.length <= files / 2) return { commit: last.commit, move: undefined };
    const isMerged = hasPath(history, then, to);
    return { commit: last.commit, move: { from: folder, to, certain: kept.length >= files * 0.9 && !isMerged } };
  }
}

/** The ids of the empty blob, in SHA-1 and SHA-256 repositories. */
function isEmpty({ before }: Rename): boolean {
  return /^(?:e69de29bb2d1d643|473a0f4c3be8a936)/.test(before?.id ?? "");
}
