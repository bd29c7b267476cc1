import { remember } from "../system/collections.ts";
import { SignalboxError } from "../system/errors.ts";
import { decode } from "../text/decode.ts";
import { GitBatch } from "./batch.ts";
import { type Git, GitError } from "./git.ts";

export const MAX_FILE_BYTES = 4 * 1024 * 1024;
export const TOO_LARGE = "larger than 4 MB";

/** Begins the blob that stands in for a working-tree file over the size limit, which is never read. */
export const OVERSIZE_STAND_IN = "signalbox: this file is over the size limit ";

export interface Commit {
  id: string;
  parents: string[];
  /** The committer's date, in seconds since 1970. */
  time: number;
  /** That date on the committer's own calendar, as YYYY-MM-DD. */
  day: string;
  subject: string;
  message: string;
}

/** Told of an object that the repository lacks. If it returns, the object reads as null. */
export type OnMissing = (id: string) => void;

export const REFETCH = "Run `git fetch --refetch`, or clone again in full";

/** Whether git failed for want of an object, as in a damaged clone or a partial one that cannot reach its remote. */
export function isMissingObject(error: unknown): boolean {
  const said =
    /unable to read|could not (?:fetch|read)|bad (?:tree )?object|missing (?:blob|tree|object)|not a tree object|is corrupt|promisor/i;
  return error instanceof GitError && said.test(error.stderr);
}

export function failOnMissing(id: string): never {
  throw new SignalboxError(`Git object ${id} is missing. ${REFETCH}.`);
}

/** Reads blobs and commits by id. */
export class ObjectStore {
  /** The objects that were asked for, and that the repository lacks. */
  readonly missed = new Set<string>();
  readonly #git: Git;
  readonly #batch: GitBatch;
  #finder: GitBatch | undefined;
  readonly #shallowEdge: Set<string>;
  readonly #onMissing: OnMissing;
  readonly #commits = new Map<string, Promise<Commit>>();

  constructor(git: Git, shallowEdge: Set<string>, onMissing: OnMissing = failOnMissing) {
    this.#git = git;
    this.#onMissing = onMissing;
    this.#batch = new GitBatch(git, ["cat-file", "--batch"]);
    this.#shallowEdge = shallowEdge;
  }

  /** Null when the object is over the size limit. */
  bytes(id: string, limit = MAX_FILE_BYTES): Promise<Buffer | null> {
    return this.#batch.request(`${id}\n`, async () => {
      const size = Number((await this.#batch.readUntil("\n")).toString().split(" ")[2]);
      if (Number.isNaN(size)) {
        this.noteMissing(id);
        return null;
      }
      const fits = size <= limit;
      const bytes = (await this.#batch.read(size + 1, fits)).subarray(0, size);
      return fits && bytes.toString("latin1", 0, OVERSIZE_STAND_IN.length) !== OVERSIZE_STAND_IN ? bytes : null;
    });
  }

  noteMissing(id: string): void {
    this.missed.add(id);
    this.#onMissing(id);
  }

  /** Null when the blob is binary or over the size limit. */
  async text(id: string): Promise<string | null> {
    const bytes = await this.bytes(id);
    return bytes && decode(bytes);
  }

  /** The id of the file or folder at a path of a commit, or null when there is none. */
  idAt(commit: string, path: string): Promise<string | null> {
    if (/[\r\n]/.test(path)) return Promise.resolve(null);
    // With nothing but the name asked for, git does not open the object, which a partial clone may lack.
    this.#finder ??= new GitBatch(this.#git, ["cat-file", "--batch-check=%(objectname)"]);
    const finder = this.#finder;
    const answer = async () => /^[0-9a-f]+$/.exec((await finder.readUntil("\n")).toString())?.[0] ?? null;
    return finder.request(`${commit}:${path}\n`, answer);
  }

  /** A commit at the edge of a shallow clone has no parents here. */
  commit(id: string): Promise<Commit> {
    return remember(this.#commits, id, async () => {
      const raw = (await this.text(id)) ?? "";
      const [header = "", message = ""] = raw.split(/\n\n(.*)/s);
      const [, seconds = "0", sign = "+", hours = "0", minutes = "0"] =
        /^committer .* (\d{1,11}) ([+-])(\d\d)(\d\d)$/m.exec(header) ?? [];
      const zone = (sign === "-" ? -60 : 60) * (Number(hours) * 60 + Number(minutes));
      return {
        id,
        parents: this.#shallowEdge.has(id) ? [] : (header.match(/(?<=^parent )\w+$/gm) ?? []),
        time: Number(seconds),
        day: new Date((Number(seconds) + zone) * 1000).toISOString().slice(0, 10),
        subject: message.trimStart().split("\n", 1)[0] ?? "",
        message,
      };
    });
  }

  async close(): Promise<void> {
    await Promise.all([this.#batch.close(), this.#finder?.close()]);
  }
}
