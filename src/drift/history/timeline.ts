import type { Change, History } from "../../git/history.ts";
import { entryOf, type GraphCommit, NO_FILE } from "../../git/log.ts";
import { PathIndex } from "../../git/path-index.ts";
import type { Entry } from "../../git/tree.ts";
import type { Cache } from "../../system/cache.ts";
import { remember } from "../../system/collections.ts";
import { partitionPoint } from "../../text/lines.ts";
import { readStretches, type Stretch } from "./stretches.ts";

/** What a commit did to a file. A merge makes one for each parent. */
export interface Edit extends Change {
  /** The commit that `before` is from. Absent for a first commit. */
  parent: string | undefined;
  /** Its commit's place in the timeline. The newest is 0, and a parent's is higher than its child's. */
  age: number;
  /** Its place among the timeline's edits. */
  number: number;
}

/** Whether a version of a file has the thing being traced. */
export type Holds = (entry: Entry) => boolean | Promise<boolean>;

/** A stretch in its timeline, whose edits are numbered through from the newest. */
export interface Part {
  stretch: Stretch;
  /** The age of its first commit. */
  age: number;
  /** The number of its first edit, and of the one after its last. */
  start: number;
  end: number;
}

/** The commits that a question is about, on every branch, with what each changed. An edit is made when first asked for. */
export class Timeline {
  /** Newest first. */
  readonly commits: readonly GraphCommit[];
  readonly parts: Part[] = [];
  /** Every file that one of the commits deleted or renamed. It may be back since. */
  readonly deleted = new PathIndex();
  readonly #ages = new Map<string, number>();
  readonly #numbersByPath = new Map<string, number[]>();
  readonly #edits: (Edit | undefined)[];
  readonly #byPath = new Map<string, Edit[]>();
  readonly #byAge = new Map<number, Edit[]>();
  readonly #landings = new Map<string, string>();
  readonly #descendants = new Map<number, Uint8Array>();
  #parentAges: number[][] | undefined;
  #all: Edit[] | undefined;

  static async read({ git }: History, commits: GraphCommit[], cache: Cache): Promise<Timeline> {
    return new Timeline(commits, await readStretches(git, commits, cache));
  }

  private constructor(commits: GraphCommit[], stretches: Stretch[]) {
    this.commits = commits;
    for (const { id } of commits) this.#ages.set(id, this.#ages.size);
    let [age, start] = [0, 0];
    for (const stretch of stretches) {
      const part = { stretch, age, start, end: start + stretch.places.length / 3 };
      this.parts.push(part);
      this.#index(part);
      [age, start] = [age + stretch.commits.length, part.end];
    }
    this.#edits = new Array(start);
  }

  #index({ stretch: { paths, places, sides }, start, end }: Part): void {
    const numbers = paths.map((path) => remember(this.#numbersByPath, path, () => []));
    const width = sides.length / (end - start);
    for (let row = 0; row < end - start; row++) {
      const path = places[row * 3 + 1] as number;
      numbers[path]?.push(start + row);
      if (sides.startsWith(NO_FILE, (row + 0.5) * width)) this.deleted.add(paths[path] as string);
    }
  }

  /** All of them, newest first. Over a long history that is dear. */
  get edits(): readonly Edit[] {
    this.#all ??= Array.from(this.#edits, (_, number) => this.edit(number));
    return this.#all;
  }

  edit(number: number): Edit {
    this.#edits[number] ??= editIn(this.parts[partitionPoint(this.parts, ({ end }) => end <= number)] as Part, number);
    return this.#edits[number];
  }

  /** Newest first. */
  editsTo(path: string): readonly Edit[] {
    const numbers = this.#numbersByPath.get(path);
    return numbers ? remember(this.#byPath, path, () => numbers.map((number) => this.edit(number))) : [];
  }

  editsIn(commit: string): readonly Edit[] {
    const age = this.#ages.get(commit);
    if (age === undefined) return [];
    return remember(this.#byAge, age, () => {
      const part = this.parts[partitionPoint(this.parts, (one) => one.age <= age) - 1] as Part;
      const edits: Edit[] = [];
      for (let number = part.start; number < part.end; number++) {
        if (part.stretch.places[(number - part.start) * 3] === age - part.age) edits.push(this.edit(number));
      }
      return edits;
    });
  }

  /** The numbers of a part's edits to the paths that are wanted. */
  numbersIn({ stretch: { paths, places }, start, end }: Part, isWanted: (path: string) => boolean): number[] {
    const wanted = paths.map(isWanted);
    const numbers: number[] = [];
    for (let row = 0; row < end - start; row++) if (wanted[places[row * 3 + 1] as number]) numbers.push(start + row);
    return numbers;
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
      const { length } = this.commits;
      this.#parentAges ??= this.commits.map(({ parents }) => parents.map((parent) => this.#ages.get(parent) ?? length));
      for (let child = oldest - 1; child >= 0; child--) {
        for (const parent of this.#parentAges[child] as number[])
          if (parent <= oldest && marks[parent]) marks[child] = 1;
      }
      return marks;
    });
    return descendants[age] === 1;
  }
}

function editIn({ stretch: { commits, paths, places, sides }, age, start, end }: Part, number: number): Edit {
  const row = number - start;
  const width = sides.length / (end - start);
  const place = places[row * 3] as number;
  const { id, parents } = commits[place] as GraphCommit;
  return {
    commit: id,
    path: paths[places[row * 3 + 1] as number] as string,
    before: entryOf(sides.slice(row * width, (row + 0.5) * width)),
    after: entryOf(sides.slice((row + 0.5) * width, (row + 1) * width)),
    parent: parents[places[row * 3 + 2] as number],
    age: age + place,
    number,
  };
}
