import { TOO_LARGE } from "../git/objects.ts";
import { isRegular } from "../git/tree.ts";
import { isWordList, roleOf } from "../project/file-roles.ts";
import { globMatcher } from "../project/globs.ts";
import { mapLimited, remember } from "../system/collections.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import type { Context } from "./context.ts";
import type { Version } from "./facts/facts.ts";
import { indexedPart, WORDS, WordIndex } from "./facts/words.ts";

const READS_AT_ONCE = 64;

/** Which files are the product's code and config, and which of them spell a word now. It needs no history. */
export class Product {
  /** Tells it from a product with other files left out, in the cache. */
  readonly key: string;
  readonly #context: Context;
  readonly #notes: OutcomeNotes;
  readonly #isExcluded: (path: string) => boolean;
  readonly #has = new Map<string, boolean>();
  #now: Promise<{ files: Version[]; index: WordIndex; tooLarge: string[] }> | undefined;

  /** `excluded` are globs of the source files that the user has left out. */
  static async open(context: Context, excluded: string[], notes: OutcomeNotes): Promise<Product> {
    return new Product(context, notes, JSON.stringify(excluded), await globMatcher(excluded));
  }

  private constructor(context: Context, notes: OutcomeNotes, key: string, isExcluded: (path: string) => boolean) {
    this.#context = context;
    this.#notes = notes;
    this.key = key;
    this.#isExcluded = isExcluded;
  }

  has(path: string): boolean {
    const decide = () => /^(?:source|config)$/.test(roleOf(path)) && !isWordList(path) && !this.#isExcluded(path);
    return remember(this.#has, path, decide);
  }

  /** The files that spell a name, in comments too. */
  async holders(name: string): Promise<Version[]> {
    const { files, index, tooLarge } = await this.read();
    for (let path = tooLarge.shift(); path; path = tooLarge.shift()) {
      this.#notes.skipped(path, `${TOO_LARGE}, so its names are not searched`);
    }
    return index.find(name.includes(" ") ? name : indexedPart(name)).map((place) => files[place] as Version);
  }

  /** May be called ahead of the first question. */
  read() {
    this.#now ??= this.#readNow();
    return this.#now;
  }

  async #readNow() {
    const { history, facts } = this.#context;
    const files = [...history.files].flatMap(([path, entry]) =>
      isRegular(entry) && this.has(path) ? [{ path, id: entry.id }] : [],
    );
    const tooLarge: string[] = [];
    const words = await mapLimited(files, READS_AT_ONCE, async (file) => {
      const found = await facts.of(WORDS, file);
      const isSource = found.length === 0 && roleOf(file.path) === "source";
      if (isSource && !(await history.objects.bytes(file.id))) tooLarge.push(file.path);
      return found;
    });
    return { files, index: new WordIndex(words), tooLarge };
  }
}
