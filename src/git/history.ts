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
  isOnMainline: boolean;
  file(path: string): Entry | undefined;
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
  readonly shallowEdge: ReadonlySet<string>;
  #paths: PathIndex | undefined;
  #mainline: Promise<MainlineCommit[]> | undefined;
  readonly #ages = new Map<string, number>();
  readonly #changesByPath = new Map<string, AgedChange[]>();
  readonly #changesByCommit = new Map<string, Promise<Map<string, Change>>>();
  readonly #snapshots = new Map<string, Promise<Snapshot>>();
  readonly #branches = new Map<string, Promise<Commit[]>>();
  #indexed = 0;
  #indexing: Promise<void> = Promise.resolve();

  static async open(git: Git, tip: string, shallowEdge: Set<string>, onMissing?: OnMissing): Promise<History> {
    return new History(git, tip, await listFiles(git, tip), shallowEdge, onMissing);
  }

  private constructor(
    git: Git,
    tip: string,
    files: Map<string, Entry>,
    shallowEdge: Set<string>,
    onMissing?: OnMissing,
  ) {
    this.git = git;
    this.objects = new ObjectStore(git, shallowEdge, onMissing);
    this.diffs = new TreeDiffs(git, (id) => this.objects.noteMissing(id));
    this.tip = tip;
    this.files = files;
    this.shallowEdge = shallowEdge;
  }

  get now(): Snapshot {
    return { commit: this.tip, age: 0, isOnMainline: true, file: (path) => this.files.get(path) };
  }

  /** The files of the tip, by how their paths end. */
  get paths(): PathIndex {
    this.#paths ??= new PathIndex(this.files.keys());
    return this.#paths;
  }

  /** Whether the tip has such a file or folder. */
  has(path: string): boolean {
    return path === "" || this.files.has(path) || this.paths.has(path);
  }

  /** Newest first. */
  mainline(): Promise<readonly MainlineCommit[]> {
    this.#mainline ??= this.git.run(["rev-list", "--first-parent", "--timestamp", this.tip, "--"]).then((log) =>
      [...log.matchAll(/(\d+) (\w+)/g)].map(([, time, id = ""], age) => {
        this.#ages.set(id, age);
        return { id, time: Number(time) };
      }),
    );
    return this.#mainline;
  }

  /** How many mainline commits before the tip a commit is, or its branch forked. */
  async ageOf(commit: string): Promise<number> {
    // A history merged in with no common ancestor is taken as a branch from the first commit.
    const fork = await this.#forkOf(commit);
    return this.#ages.get(fork ?? "") ?? this.#ages.size - 1;
  }

  snapshot(commit: string): Promise<Snapshot> {
    return remember(this.#snapshots, commit, async () => {
      const age = await this.ageOf(commit);
      const fork = ((await this.mainline())[age] as MainlineCommit).id;
      await this.#indexUpTo(age);
      const offMainline = fork === commit ? [] : await this.diffs.between(fork, commit);
      const overlay = new Map(offMainline.map(({ path, after }) => [path, after]));
      const file = (path: string) => (overlay.has(path) ? overlay.get(path) : this.#mainlineFile(path, age));
      return { commit, age, isOnMainline: fork === commit, file };
    });
  }

  /** What a commit changed against its first parent, by path. */
  changesIn(commit: string): Promise<Map<string, Change>> {
    return remember(this.#changesByCommit, commit, async () => {
      const [parent] = (await this.objects.commit(commit)).parents;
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
    for (let age = this.#ages.get(commit) as number; age < this.#ages.size; ) {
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

  async close(): Promise<void> {
    await Promise.all([this.objects.close(), this.diffs.close()]);
  }

  /** `from` and its first parents, as far as they are off the mainline. */
  #branch(from: string): Promise<Commit[]> {
    return remember(this.#branches, from, async () => {
      await this.mainline();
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
      const commits = (await this.mainline()).slice(this.#indexed, Math.max(count, this.#indexed));
      for (const changes of await Promise.all(commits.map(({ id }) => this.changesIn(id)))) {
        for (const change of changes.values()) {
          remember(this.#changesByPath, change.path, () => []).push(Object.assign(change, { age: this.#indexed }));
        }
        this.#indexed++;
      }
    });
    return this.#indexing;
  }
}
