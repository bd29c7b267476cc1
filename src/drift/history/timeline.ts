import type { Change, History } from "../../git/history.ts";
import { entryOf, type GraphCommit, listChanges, type RawChange } from "../../git/log.ts";
import { PathIndex } from "../../git/path-index.ts";
import type { Entry } from "../../git/tree.ts";
import type { Cache, Table } from "../../system/cache.ts";
import { remember } from "../../system/collections.ts";

/** What a commit did to a file. A merge makes one for each parent. */
export interface Edit extends Change {
  /** The commit that `before` is from. Absent for a first commit. */
  parent: string | undefined;
  /** Its commit's place in the timeline. The newest is 0, and a parent's is higher than its child's. */
  age: number;
}

/** Whether a version of a file has the thing being traced. */
export type Holds = (entry: Entry) => boolean | Promise<boolean>;

const CHANGES: Table<RawChange[]> = { name: "changes" };

/** Below this, asking git is quicker than opening the cache. */
export const FEW_COMMITS = 40;

/** The commits that a question is about, on every branch, with what each changed. */
export class Timeline {
  /** Newest first. */
  readonly commits: readonly GraphCommit[];
  readonly edits: Edit[] = [];
  /** Every file that one of the commits deleted or renamed. It may be back since. */
  readonly deleted = new PathIndex();
  readonly #ages: Map<string, number>;
  readonly #byPath = new Map<string, Edit[]>();
  readonly #byCommit: Edit[][];
  readonly #landings = new Map<string, string>();
  readonly #descendants = new Map<number, Uint8Array>();

  static async read({ git }: History, commits: GraphCommit[], cache: Cache): Promise<Timeline> {
    // At the edge of a shallow clone a commit has no parents, and so other changes.
    const keyOf = ({ id, parents }: GraphCommit) => id + parents.length;
    const isCached = commits.length >= FEW_COMMITS;
    const known = commits.map((commit) => (isCached ? cache.get(CHANGES, keyOf(commit)) : undefined));
    const unknown = commits.filter((_, age) => !known[age]);
    const half = unknown.length < 1000 ? unknown.length : unknown.length >> 1;
    const halves = [unknown.slice(0, half), unknown.slice(half)].map((some) => some.map(({ id }) => id));
    const [newer, older] = await Promise.all(halves.map((ids) => listChanges(git, ids)));
    const changesOf = (commit: GraphCommit) => {
      const changes = newer?.get(commit.id) ?? older?.get(commit.id) ?? [];
      return isCached ? cache.set(CHANGES, keyOf(commit), changes) : changes;
    };
    return new Timeline(
      commits,
      commits.map((commit, age) => known[age] ?? changesOf(commit)),
    );
  }

  private constructor(commits: GraphCommit[], changes: RawChange[][]) {
    this.commits = commits;
    this.#ages = new Map(commits.map(({ id }, age) => [id, age]));
    this.#byCommit = commits.map(({ id: commit, parents }, age) => {
      const start = this.edits.length;
      for (const change of changes[age] as RawChange[]) {
        const [path, after] = [change[0], entryOf(change[1])];
        for (let side = 2; side < change.length; side++) {
          const edit = { commit, path, before: entryOf(change[side]), after, parent: parents[side - 2], age };
          this.edits.push(edit);
          remember(this.#byPath, path, () => []).push(edit);
        }
        if (!after) this.deleted.add(path);
      }
      return this.edits.slice(start);
    });
  }

  /** Newest first. */
  editsTo(path: string): readonly Edit[] {
    return this.#byPath.get(path) ?? [];
  }

  editsIn(commit: string): readonly Edit[] {
    return this.#byCommit[this.#ages.get(commit) ?? -1] ?? [];
  }

  /** The newest edit after which the file no longer held something. */
  async lastLoss(path: string, holds: Holds): Promise<Edit | null> {
    for (const edit of this.editsTo(path)) {
      if (edit.before && (await holds(edit.before)) && !(edit.after && (await holds(edit.after)))) return edit;
    }
    return null;
  }

  /** The commit among the tip's first parents that made or merged this one. */
  landingOf(commit: string): string | undefined {
    if (this.#landings.size === 0) {
      const mainline: GraphCommit[] = [];
      for (let one = this.commits[0]; one; one = this.#commit(one.parents[0])) mainline.push(one);
      for (const landing of mainline.reverse()) {
        for (let open = [landing], one = open.pop(); one; one = open.pop()) {
          if (this.#landings.has(one.id)) continue;
          this.#landings.set(one.id, landing.id);
          open.push(...one.parents.flatMap((parent) => this.#commit(parent) ?? []));
        }
      }
    }
    return this.#landings.get(commit);
  }

  #commit(id: string | undefined): GraphCommit | undefined {
    return this.commits[this.#ages.get(id ?? "") ?? -1];
  }

  /** Whether `commit` is `earlier`, or was made on top of it. `earlier` must be in the timeline. */
  follows(commit: string, earlier: string): boolean {
    const [age, oldest] = [this.#ages.get(commit), this.#ages.get(earlier)];
    if (age === undefined || oldest === undefined || age > oldest) return false;
    const descendants = remember(this.#descendants, oldest, () => {
      const marks = new Uint8Array(oldest + 1);
      marks[oldest] = 1;
      for (let child = oldest - 1; child >= 0; child--) {
        const { parents } = this.commits[child] as GraphCommit;
        if (parents.some((parent) => marks[this.#ages.get(parent) ?? -1] === 1)) marks[child] = 1;
      }
      return marks;
    });
    return descendants[age] === 1;
  }
}
