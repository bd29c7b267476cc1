import { GitBatch } from "./batch.ts";
import type { Git } from "./git.ts";
import { failOnMissing, isMissingObject, type OnMissing } from "./objects.ts";
import { type Entry, listFiles } from "./tree.ts";

export interface FileDiff {
  path: string;
  before: Entry | undefined;
  after: Entry | undefined;
}

export interface Rename extends FileDiff {
  from: string;
  /** git's estimate, from 0 to 100. */
  similarity: number;
}

/** Ends an answer: diff-tree echoes a line that names no commit, and no path has two slashes in a row. */
const END = "//\n";

const RAW = ["-r", "-z", "--raw", "--no-abbrev", "--no-commit-id", "--ignore-submodules=none"];

/** Which files differ between two commits. */
export class TreeDiffs {
  readonly #git: Git;
  readonly #onMissing: OnMissing;
  #plain: GitBatch | undefined;
  #renaming: GitBatch | undefined;

  constructor(git: Git, onMissing: OnMissing = failOnMissing) {
    this.#onMissing = onMissing;
    this.#git = git;
  }

  /** A renamed file shows as one deleted and one added. */
  async between(before: string, after: string): Promise<FileDiff[]> {
    this.#plain ??= this.#start("--no-renames");
    const fields = await request(this.#plain, before, after);
    const diffs: FileDiff[] = [];
    for (let i = 0; i + 1 < fields.length; i += 2) diffs.push(parseDiff(fields[i] as string, fields[i + 1] as string));
    return diffs;
  }

  /** The files of a commit that has no parent, all as added. */
  async fromNothing(commit: string): Promise<FileDiff[]> {
    return [...(await listFiles(this.#git, commit))].map(([path, after]) => ({ path, before: undefined, after }));
  }

  /** Every pair that git finds even slightly alike; the caller decides which to believe. */
  async renames(before: string, after: string): Promise<Rename[]> {
    const options = (likeness: number) => [`--find-renames=${likeness}%`, "-l3000", "--diff-filter=R"];
    const alone = (likeness: number) => this.#git.records(["diff-tree", ...RAW, ...options(likeness), before, after]);
    this.#renaming ??= this.#start(...options(30));
    // git stops at a file that the clone lacks, for this commit and all that wait behind it.
    const fields = await request(this.#renaming, before, after)
      .catch(() => alone(30))
      .catch((error) => {
        if (!isMissingObject(error)) throw error;
        this.#onMissing(after);
        return alone(100);
      });
    const renames: Rename[] = [];
    for (let i = 0; i + 2 < fields.length; i += 3) {
      const [status, from, to] = fields.slice(i, i + 3) as [string, string, string];
      renames.push({ ...parseDiff(status, to), from, similarity: Number(status.slice(-3)) });
    }
    return renames;
  }

  async close(): Promise<void> {
    await Promise.all([this.#plain?.close(), this.#renaming?.close()]);
  }

  #start(...options: string[]): GitBatch {
    return new GitBatch(this.#git, ["diff-tree", "--stdin", ...RAW, ...options]);
  }
}

function request(batch: GitBatch, before: string, after: string): Promise<string[]> {
  return batch.request(`${after} ${before}\n${END}`, async () => (await batch.readUntil(END)).toString().split("\0"));
}

/** One record of a raw diff. */
export function parseDiff(status: string, path: string): FileDiff {
  const [oldMode = "", newMode = "", oldId = "", newId = ""] = status.slice(1).split(" ");
  const entry = (mode: string, id: string) => (mode === "000000" ? undefined : { mode, id });
  return { path, before: entry(oldMode, oldId), after: entry(newMode, newId) };
}
