import type { Rename } from "../../git/diffs.ts";
import type { History } from "../../git/history.ts";
import { groupBy } from "../../system/collections.ts";
import { baseName, folderOf } from "../../text/paths.ts";
import type { Facts } from "../facts/facts.ts";

export interface Move {
  from: string;
  to: string;
  certain: boolean;
}

const stem = (path: string) => baseName(path).replace(/(?<=.)\.[^.]*$/, "");

/** Which files a commit renamed. */
export class Renames {
  readonly #history: History;
  readonly #facts: Facts;

  constructor(history: History, facts: Facts) {
    this.#history = history;
    this.#facts = facts;
  }

  /** The renames in a commit that can be believed. */
  in(commit: string): Promise<Move[]> {
    return this.#facts.keep<Move[]>({ name: "renames" }, commit, async () => {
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
}

/** The ids of the empty blob, in SHA-1 and SHA-256 repositories. */
function isEmpty({ before }: Rename): boolean {
  return /^(?:e69de29bb2d1d643|473a0f4c3be8a936)/.test(before?.id ?? "");
}
