import { lstatSync } from "node:fs";
import { cp, lstat, readFile } from "node:fs/promises";
import { join } from "node:path";
import { Git } from "../git/git.ts";
import { removeFolder } from "../system/folders.ts";
import { readSafely, resolveSafely, writeSafely } from "../system/safe-path.ts";
import { readStored, writeStored } from "./stored.ts";

/** What was edited in a checkout, as a child of its commit. `run.git` and other checkouts of the run can read it. */
export interface Changes {
  commit: string;
  files: string[];
}

/** What commands in a checkout need in order to use dependencies that were installed elsewhere. */
export interface Provisions {
  /** Paths outside the checkout that the sandbox lets them read, such as the target of a link. */
  readable?: string[];
  /** Real paths of folders outside it that they may write. */
  writable?: string[];
  env?: Record<string, string>;
  /** Nothing in the checkout names its real path, so commands may see it at another. */
  movable?: boolean;
}

interface State {
  commit: string;
  provisions: Provisions;
  /** The size and times of each file that differed from the commit before any job began. */
  baseline: [path: string, signature: string][];
}

const COMMIT_IDENTITY = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((who) => [
    [`GIT_${who}_NAME`, "signalbox"],
    [`GIT_${who}_EMAIL`, "signalbox@localhost"],
    [`GIT_${who}_DATE`, "@946684800 +0000"],
  ]),
);

/** git with none of the user's settings, so no filter of theirs runs and no ignore file of theirs hides a change. */
export function isolatedGit(cwd: string): Git {
  // Git for Windows knows this name, and not `os.devNull`. Before 2.32, git finds the user's config by HOME alone.
  const nowhere = "/dev/null";
  const noConfig = { GIT_CONFIG_GLOBAL: nowhere, HOME: nowhere, XDG_CONFIG_HOME: nowhere, GIT_CONFIG_NOSYSTEM: "1" };
  // A checkout's HEAD is written as a file, which a repository in the reftable format would not read.
  return new Git(cwd, { ...noConfig, GIT_DEFAULT_REF_FORMAT: "files" });
}

/**
 * A disposable copy of one commit. Its folder holds the files in `tree` and, beside them and so out of a job's reach,
 * the git directory and an index of our own.
 */
export class Checkout {
  /** The top of the files. */
  readonly path: string;
  readonly folder: string;
  /** Sees the files as they are against the commit, whatever a job did to `.git`, the index or HEAD. */
  readonly git: Git;
  readonly #state: State;

  constructor(folder: string, commit: string, state?: State) {
    this.folder = folder;
    this.path = join(folder, "tree");
    this.#state = state ?? { commit, provisions: {}, baseline: [] };
    const location = { GIT_DIR: join(folder, "git"), GIT_WORK_TREE: this.path, GIT_INDEX_FILE: join(folder, "index") };
    this.git = isolatedGit(this.path).with(location);
  }

  /** A checkout that another process sealed, or null. */
  static async open(folder: string): Promise<Checkout | null> {
    const state = await readStored<State>(join(folder, "state.json"));
    return state && new Checkout(folder, state.commit, state);
  }

  get commit(): string {
    return this.#state.commit;
  }

  get provisions(): Provisions {
    return this.#state.provisions;
  }

  provide({ readable = [], writable = [], env, movable }: Provisions): void {
    const before = this.provisions;
    this.#state.provisions = {
      readable: [...(before.readable ?? []), ...readable],
      writable: [...(before.writable ?? []), ...writable],
      env: { ...before.env, ...env },
      movable: movable ?? before.movable,
    };
  }

  /** The absolute path for a path that a model gave. Throws `UnsafePathError` if it leaves, or passes a link or `.git`. */
  resolve(path: string): Promise<string> {
    return resolveSafely(this.path, path);
  }

  /** Null when there is no such regular file. */
  read(path: string): Promise<Buffer | null> {
    return readSafely(this.path, path);
  }

  write(path: string, content: string | Buffer): Promise<void> {
    return writeSafely(this.path, path, content);
  }

  /** From here on, what was copied or installed so far is no change. */
  async seal(): Promise<void> {
    this.#state.baseline = (await this.#differing()).map((path) => [path, this.#signature(path)]);
    await writeStored(join(this.folder, "state.json"), this.#state, { exact: true });
  }

  /** The files that were edited, added or removed, ignored ones aside, and whether another job could start here. */
  async inspect(): Promise<{ changed: string[]; pristine: boolean }> {
    if (!(await lstat(this.path).catch(() => null))?.isDirectory()) return { changed: ["."], pristine: false };
    const baseline = new Map(this.#state.baseline);
    const isTouched = (path: string) => baseline.get(path) !== this.#signature(path);
    const differing = await this.#differing();
    if (differing.some(isTouched)) {
      return { changed: (await this.#differing("--exclude-standard")).filter(isTouched), pristine: false };
    }
    const text = (path: string) => readFile(join(this.folder, path), "utf8").catch(() => "");
    const gitIsIntact = (await text("git/HEAD")).trim() === this.commit && (await text("tree/.git")) === GIT_LINK;
    return { changed: [], pristine: gitIsIntact && differing.length === baseline.size };
  }

  /** Every file that was edited, added or removed since it was sealed, ignored ones too. */
  async touched(): Promise<string[]> {
    const baseline = new Map(this.#state.baseline);
    return (await this.#differing()).filter((path) => baseline.get(path) !== this.#signature(path));
  }

  /** Stores the changed files in the run's object directory. The same edits always give the same commit. */
  async saveChanges(objectDirectory: string): Promise<Changes | null> {
    // A name that ends in a slash is a repository that the job made, which no commit can hold.
    const files = (await this.inspect()).changed.filter((path) => !path.endsWith("/")).sort();
    if (files.length === 0) return null;
    const index = join(this.folder, "changes-index");
    await cp(join(this.folder, "index"), index, { preserveTimestamps: true });
    const git = this.git.with({ ...COMMIT_IDENTITY, GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: objectDirectory });
    await git.run(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], `${files.join("\0")}\0`);
    const tree = (await git.run(["write-tree"])).trim();
    const commit = await git.run(["commit-tree", "-p", this.commit, "-m", "Changes made in a checkout", tree]);
    return { commit: commit.trim(), files };
  }

  remove(): Promise<void> {
    return removeFolder(this.folder);
  }

  /** Unlike `status` and `add`, `ls-files` never runs git inside a nested repository, whose config a job could write. */
  async #differing(...flags: string[]): Promise<string[]> {
    return [...new Set(await this.git.records(["ls-files", "-z", "--modified", "--others", ...flags]))];
  }

  #signature(path: string): string {
    try {
      const stats = lstatSync(join(this.path, path));
      return `${stats.size} ${stats.mtimeMs} ${stats.mode}`;
    } catch {
      return "absent";
    }
  }
}

/** Relative, so that a finished checkout can be moved into place. */
export const GIT_LINK = "gitdir: ../git\n";
