import type { ObjectStore } from "../../git/objects.ts";
import type { Cache, Table } from "../../system/cache.ts";
import { remember } from "../../system/collections.ts";
import { RecentCache } from "../../system/recent-cache.ts";

/** One content of one file. */
export interface Version {
  path: string;
  id: string;
}

/** A pure function of a file. `text` is empty for one that is binary or too large. */
export interface Fact<T> extends Table<T> {
  make(text: string, path: string): T | Promise<T>;
}

/** Enough for the sources of a project of middling size, which many claims look through in turn. */
const CHARACTERS_KEPT = 10_000_000;
const LONG_TEXT = 100_000;

/** Works each fact out once, and keeps it for later runs. */
export class Facts {
  readonly cache: Cache;
  readonly #objects: ObjectStore;
  readonly #texts = new RecentCache<Promise<string>>(CHARACTERS_KEPT);
  readonly #known = new Map<string, Map<string, Promise<unknown>>>();

  constructor(objects: ObjectStore, cache: Cache) {
    this.#objects = objects;
    this.cache = cache;
  }

  /** Empty for a binary or oversized blob. */
  text(id: string): Promise<string> {
    return this.#texts.get(id, async () => {
      const text = (await this.#objects.text(id)) ?? "";
      this.#texts.weigh(id, text.length);
      return text;
    });
  }

  of<T>(fact: Fact<T>, { path, id }: Version): Promise<T> {
    return this.keep(fact, id + path, async () => {
      const text = await this.text(id);
      const made = await fact.make(text, path);
      // A slice of a string keeps all of it in memory, and a changelog has hundreds of versions.
      return text.length > LONG_TEXT ? structuredClone(made) : made;
    });
  }

  /** The id of the file or folder at a path of a commit, or null when there is none. */
  idAt(commit: string, path: string): Promise<string | null> {
    return this.keep({ name: "ids" }, commit + path, () => this.#objects.idAt(commit, path));
  }

  /** For what is settled by something else than one blob, such as a commit. */
  keep<T>(table: Table<T>, key: string, work: () => Promise<T>): Promise<T> {
    const known = remember(this.#known, table.name, () => new Map());
    return remember(known, key, async () => {
      const kept = this.cache.get(table, key);
      return kept === undefined ? this.cache.set(table, key, await work()) : kept;
    }) as Promise<T>;
  }
}
