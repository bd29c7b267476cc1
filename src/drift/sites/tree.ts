import { type Entry, isRegular, LINK_MODE, SUBMODULE_MODE } from "../../git/tree.ts";
import { remember } from "../../system/collections.ts";
import { RecentCache } from "../../system/recent-cache.ts";
import { folderOf, foldersAbove, joinInside } from "../../text/paths.ts";
import type { Outline } from "../formats/format.ts";
import { formatOf } from "../formats/formats.ts";
import type { Signposts } from "./signposts.ts";

export interface Files {
  entry(path: string): Entry | undefined;
  /** Whether there is such a file or folder. */
  has(path: string): boolean;
  /** The paths at any depth in a folder. */
  under(folder: string): readonly string[];
  text(id: string): Promise<string>;
  outline(path: string, id: string): Promise<Outline>;
  signposts(path: string, id: string): Promise<Signposts>;
  includes(path: string, id: string): Promise<Signposts["includes"]>;
}

const MOST_SYMLINKS = 8;
/** The links into one page all search the same versions of it. */
const VARIANTS_KEPT = 200;

/** A repository's files, as a checkout would have them. */
export class Tree {
  /** For one that `with` made: the tree that it is the same as, but for one path. */
  readonly origin: { tree: Tree; path: string } | undefined;
  readonly #files: Files;
  readonly #memo = new Map<string, unknown>();
  readonly #variants = new RecentCache<Tree>(VARIANTS_KEPT);

  constructor(files: Files, origin?: Tree["origin"]) {
    this.#files = files;
    this.origin = origin;
  }

  /** The same, but for one file's content. */
  with(path: string, entry: Entry): Tree {
    const files: Files = { ...this.#files, entry: (other) => (other === path ? entry : this.#files.entry(other)) };
    return this.#variants.get(entry.mode + entry.id + path, () => new Tree(files, { tree: this, path }));
  }

  once<T>(key: string, make: () => T): T {
    return remember(this.#memo, key, make) as T;
  }

  isFile(path: string): boolean {
    return isRegular(this.#files.entry(path));
  }

  isSymlink(path: string): boolean {
    return this.#files.entry(path)?.mode === LINK_MODE;
  }

  isFolder(path: string): boolean {
    return path === "" || (this.#files.has(path) && !this.#files.entry(path));
  }

  filesUnder(folder: string): readonly string[] {
    return this.#files.under(folder);
  }

  /** What a path leads to through symbolic links. All that lies in a submodule or outside the repository is taken to exist. */
  async real(path: string, depth = 0): Promise<string | null> {
    if (this.isFile(path) || this.isFolder(path)) return path;
    const stop = [path, ...foldersAbove(path)].find((part) => this.#files.entry(part));
    const entry = stop === undefined ? undefined : this.#files.entry(stop);
    if (entry?.mode === SUBMODULE_MODE) return path;
    if (!stop || entry?.mode !== LINK_MODE || depth >= MOST_SYMLINKS) return null;
    const destination = await this.#files.text(entry.id);
    const next = destination.startsWith("/") ? null : joinInside(folderOf(stop), destination + path.slice(stop.length));
    return next === null ? path : this.real(next, depth + 1);
  }

  /** The first of the paths that leads to a file. */
  async firstFile(paths: (string | null)[]): Promise<string | null> {
    for (const path of paths) {
      const real = path === null ? null : await this.real(path);
      if (real !== null && !this.isFolder(real)) return path;
    }
    return null;
  }

  /** Empty for what is no file. */
  async text(path: string): Promise<string> {
    const entry = this.#files.entry((await this.real(path)) ?? path);
    return isRegular(entry) ? this.#files.text(entry.id) : "";
  }

  /** Null for what is no page in a format that we read. */
  async signposts(path: string): Promise<Signposts | null> {
    const id = await this.#idOfPage(path);
    return id ? this.#files.signposts(path, id) : null;
  }

  /** The same as those of its signposts, for less. */
  async includes(path: string): Promise<Signposts["includes"]> {
    const id = await this.#idOfPage(path);
    return id ? this.#files.includes(path, id) : [];
  }

  async regions(path: string): Promise<Outline["regions"]> {
    const id = await this.#idOfPage(path);
    return id ? (await this.#files.outline(path, id)).regions : [];
  }

  async #idOfPage(path: string): Promise<string | null> {
    const entry = formatOf(path) && this.#files.entry((await this.real(path)) ?? path);
    return isRegular(entry) ? entry.id : null;
  }
}
