import type { ObjectStore } from "../../git/objects.ts";
import { isRegular } from "../../git/tree.ts";
import type { Cache, Table } from "../../system/cache.ts";
import { groupBy, mapLimited, remember } from "../../system/collections.ts";
import { lostWords } from "../facts/lost-words.ts";
import { HASHES, WordIndex } from "../facts/words.ts";
import { type Edit, FEW_COMMITS, type Timeline } from "./timeline.ts";

const LOST: Table<Uint32Array> = { name: "lost-words", codec: HASHES };
const NOTHING = Buffer.alloc(0);
const EDITS_AT_ONCE = 48;

interface Reading {
  objects: ObjectStore;
  cache: Cache;
  onRead: ((done: number, total: number) => void) | undefined;
}

/** Which edits took a word out of the product's code. */
export class Losses {
  readonly #edits: Edit[];
  readonly #index: WordIndex;
  readonly #found = new Map<string, Edit[]>();

  static async read(
    timeline: Timeline,
    isProduct: (path: string) => boolean,
    { objects, cache, onRead }: Reading,
  ): Promise<Losses> {
    const edits = timeline.edits.filter(({ path, before }) => isRegular(before) && isProduct(path));
    const isCached = timeline.commits.length >= FEW_COMMITS;
    const keyOf = ({ path, before, after }: Edit) =>
      `${before?.id.slice(0, 16)}${after?.id.slice(0, 16)}${path.slice(path.lastIndexOf(".") + 1)}`;
    const lost = edits.map((edit) => (isCached ? cache.get(LOST, keyOf(edit)) : undefined));

    // File by file: git stores a file's versions as differences from each other, and each serves two edits.
    const unknown = [...edits.keys()].filter((place) => !lost[place]);
    const inOrder = [...groupBy(unknown, (place) => edits[place]?.path).values()].flat();
    let last = { id: "", bytes: Promise.resolve<Buffer | null>(null) };
    const read = (id: string) => {
      if (id !== last.id) last = { id, bytes: objects.bytes(id) };
      return last.bytes;
    };
    let done = 0;
    await mapLimited(inOrder, EDITS_AT_ONCE, async (place) => {
      const edit = edits[place] as Edit;
      const reading = [isRegular(edit.after) ? read(edit.after.id) : NOTHING, read(edit.before?.id as string)];
      const [after, before] = await Promise.all(reading);
      const words = before && after ? lostWords(edit.path, before, after) : new Uint32Array();
      lost[place] = isCached ? cache.set(LOST, keyOf(edit), words) : words;
      onRead?.(++done, inOrder.length);
    });
    return new Losses(edits, new WordIndex(lost as Uint32Array[]));
  }

  private constructor(edits: Edit[], index: WordIndex) {
    this.#edits = edits;
    this.#index = index;
  }

  /** The edits after which a file's code had fewer of the word, newest first. */
  of(word: string): Edit[] {
    return remember(this.#found, word, () => this.#index.find(word).map((place) => this.#edits[place] as Edit));
  }
}
