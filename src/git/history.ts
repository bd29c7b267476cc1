import { remember } from "../system/collections.ts";
import { partitionPoint } from "../text/lines.ts";
import { type FileDiff, TreeDiffs } from "./diffs.ts";
import type { Git } from "./git.ts";
import { type Commit, ObjectStore, type OnMissing } from "./objects.ts";
import { PathIndex } from "./path-index.ts";
import { type Entry, listFiles } from "./tree.ts";

/** What one commit did to one file, against its first parent. */
export interface Change extends FileDiff {
  commit: string;
}

/** The files of one commit. */
export interface Snapshot {
  commit: string;
  /** How many mainline commits before the tip it is, or its branch forked. */
  age: number;
  file(path: string): Entry | undefined;
  /** Where a commit off the mainline differs from its fork point. */
  offMainline: FileDiff[];
}

export interface MainlineCommit {
  id: string;
  time: number;
}

type AgedChange = Change & { age: number };

/**
 * The history behind one commit, the tip. Its mainline (the chain of first parents) is indexed by
 * path, only as far back as questions reach, so a file at any of those commits is a look-up in memory.
 */
export class History {
  readonly git: Git;
  readonly objects: ObjectStore;
  readonly diffs: TreeDiffs;
  readonly tip: string;
  readonly files: ReadonlyMap<string, Entry>;
  readonly isShallow: boolean;
  /** Newest first. */
  readonly mainline: readonly MainlineCommit[];
  /** Every path of the tip and of the snapshots taken so far. */
  readonly paths = new PathIndex();
  readonly #ages: Map<string, number>;
  readonly #changesByPath = new Map<string, AgedChange[]>();
  readonly #changesByCommit = new Map<string, Promise<Map<string, Change>>>();
  readonly #snapshots = new Map<string, Promise<Snapshot>>();
  readonly #branches = new Map<string, Promise<Commit[]>>();
  #deleted: Promise<PathIndex> | undefined;
  #indexed = 0;
  #indexing: Promise<void> = Promise.resolve();

  static async open(git: Git, tip: string, shallowEdge: Set<string>, onMissing?: OnMissing): Promise<History> {
    const [files, log] = await Promise.all([
      listFiles(git, tip),
      git.run(["rev-list", "--first-parent", "--timestamp", tip, "--"]),
    ]);
    const mainline = [...log.matchAll(/(\d+) (\w+)/g)].map(([, time, id]) => ({
      id: id as string,
      time: Number(time),
    }));
    return new History(git, tip, new ObjectStore(git, shallowEdge, onMissing), files, mainline, shallowEdge.size > 0);
  }

  private constructor(
    git: Git,
    tip: string,
    objects: ObjectStore,
    files: Map<string, Entry>,
    mainline: MainlineCommit[],
    isShallow: boolean,
  ) {
    this.isShallow = isShallow;
    this.git = git;
    this.objects = objects;
    this.diffs = new TreeDiffs(git);
    this.tip = tip;
    this.files = files;
    this.mainline = mainline;
    this.#ages = new Map(mainline.map(({ id }, age) => [id, age]));
    for (const path of files.keys()) this.paths.add(path);
  }

  get now(): Snapshot {
    return { commit: this.tip, age: 0, file: (path) => this.files.get(path), offMainline: [] };
  }

  isOnMainline(commit: string): boolean {
    return this.#ages.has(commit);
  }

  snapshot(commit: string): Promise<Snapshot> {
    return remember(this.#snapshots, commit, async () => {
      // A history merged in with no common ancestor is taken as a branch from the first commit.
      const fork = (await this.#forkOf(commit)) ?? (this.mainline.at(-1) as MainlineCommit).id;
      const age = this.#ages.get(fork) as number;
      await this.#indexUpTo(age);
      const offMainline = fork === commit ? [] : await this.diffs.between(fork, commit);
      const overlay = new Map(offMainline.map(({ path, after }) => [path, after]));
      for (const path of overlay.keys()) this.paths.add(path);
      const file = (path: string) => (overlay.has(path) ? overlay.get(path) : this.#mainlineFile(path, age));
      return { commit, age, file, offMainline };
    });
  }

  /** What a commit changed against its first parent, by path. */
  changesIn(commit: string): Promise<Map<string, Change>> {
    return remember(this.#changesByCommit, commit, async () => {
      const age = this.#ages.get(commit);
      const parent = age === undefined ? (await this.objects.commit(commit)).parents[0] : this.mainline[age + 1]?.id;
      const diffs = parent ? await this.diffs.between(parent, commit) : await this.diffs.fromNothing(commit);
      return new Map(diffs.map((diff) => [diff.path, { ...diff, commit }]));
    });
  }

  /** The changes to a path along the first parents of `from`, newest first, until they join the mainline. */
  async *changesOffMainline(path: string, from: string): AsyncGenerator<Change> {
    for (const commit of await this.#branch(from)) {
      const change = (await this.changesIn(commit.id)).get(path);
      if (change) yield change;
    }
  }

  /** The changes to a path along all the first parents of `from`, newest first. */
  async *changesTo(path: string, from = this.tip): AsyncGenerator<Change> {
    yield* this.changesOffMainline(path, from);
    const commit = await this.#forkOf(from);
    if (!commit) return;
    for (let age = this.#ages.get(commit) as number; age < this.mainline.length; ) {
      const changes = this.#changesByPath.get(path) ?? [];
      const next = changes[partitionPoint(changes, (change) => change.age < age)];
      if (next) {
        yield next;
        age = next.age + 1;
      } else {
        age = Math.max(age, this.#indexed);
        await this.#indexUpTo(age + 1 + Math.min(age, 500));
      }
    }
  }

  /** The mainline's changes to a path since `snapshot`, newest first. */
  changesSince(snapshot: Snapshot, path: string): Change[] {
    const changes = this.#changesByPath.get(path) ?? [];
    return changes.slice(
      0,
      partitionPoint(changes, (change) => change.age < snapshot.age),
    );
  }

  /** Each version of each file that at least one of the snapshots may hold. */
  *versionsIn(snapshots: Snapshot[]): Generator<[path: string, entry: Entry]> {
    const ages = snapshots.map(({ age }) => age).sort((a, b) => a - b);
    const isSeen = (newest: number, oldest: number) =>
      (ages[partitionPoint(ages, (age) => age < newest)] ?? Number.NaN) <= oldest;
    for (const path of this.paths.all) {
      let entry = this.files.get(path);
      let newest = 0;
      for (const change of this.#changesByPath.get(path) ?? []) {
        if (entry && isSeen(newest, change.age)) yield [path, entry];
        entry = change.before;
        newest = change.age + 1;
      }
      if (entry && isSeen(newest, Number.POSITIVE_INFINITY)) yield [path, entry];
    }
    for (const { path, after } of snapshots.flatMap(({ offMainline }) => offMainline)) if (after) yield [path, after];
  }

  /** Every file that a commit behind the tip, on any branch, deleted or renamed. */
  deletedPaths(): Promise<PathIndex> {
    const options = ["--no-renames", "--diff-filter=D", "--diff-merges=first-parent", "--name-only", "--format=", "-z"];
    this.#deleted ??= this.git.run(["log", ...options, this.tip, "--"]).then((listed) => {
      const index = new PathIndex();
      for (const path of listed.split("\0")) if (path) index.add(path);
      return index;
    });
    return this.#deleted;
  }

  async close(): Promise<void> {
    await Promise.all([this.objects.close(), this.diffs.close()]);
  }

  /** `from` and its first parents, as far as they are off the mainline. */
  #branch(from: string): Promise<Commit[]> {
    return remember(this.#branches, from, async () => {
      const commits: Commit[] = [];
      for (let id: string | undefined = from; id && !this.#ages.has(id); id = commits.at(-1)?.parents[0]) {
        commits.push(await this.objects.commit(id));
      }
      return commits;
    });
  }

  async #forkOf(commit: string): Promise<string | undefined> {
    const oldest = (await this.#branch(commit)).at(-1);
    return oldest ? oldest.parents[0] : commit;
  }

  #mainlineFile(path: string, age: number): Entry | undefined {
    const changes = this.#changesByPath.get(path) ?? [];
    const firstSince = changes[partitionPoint(changes, (change) => change.age < age) - 1];
    return firstSince ? firstSince.before : this.files.get(path);
  }

  /** Indexes the changes of the newest `count` mainline commits. */
  #indexUpTo(count: number): Promise<void> {
    if (count <= this.#indexed) return Promise.resolve();
    this.#indexing = this.#indexing.then(async () => {
      const commits = this.mainline.slice(this.#indexed, Math.max(count, this.#indexed));
      for (const changes of await Promise.all(commits.map(({ id }) => this.changesIn(id)))) {
        for (const change of changes.values()) {
          remember(this.#changesByPath, change.path, () => []).push(Object.assign(change, { age: this.#indexed }));
          this.paths.add(change.path);
        }
        this.#indexed++;
      }
    });
    return this.#indexing;
  }
}
