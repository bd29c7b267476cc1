import type { ObjectStore } from "../../git/objects.ts";
import { isRegular } from "../../git/tree.ts";
import type { Cache, Table } from "../../system/cache.ts";
import { groupBy, mapLimited, remember } from "../../system/collections.ts";
import { lostWords } from "../facts/lost-words.ts";
import { expectParsing } from "../facts/parsed.ts";
import { HASHES, WordIndex } from "../facts/words.ts";
import type { Product } from "../product.ts";
import type { Edit, Part, Timeline } from "./timeline.ts";

/** For each edit of a stretch: how many words it lost, then those words. */
const LOST: Table<Uint32Array> = { name: "lost-words", codec: HASHES };
const NO_FILE = Buffer.alloc(0);
const NO_WORDS = new Uint32Array();
const EDITS_AT_ONCE = 128;
const MANY_EDITS = 3000;

interface Reading {
  objects: ObjectStore;
  cache: Cache;
  product: Product;
  onRead: ((done: number, total: number) => void) | undefined;
}

/** Which edits took a word out of the product's code. */
export class Losses {
  readonly #timeline: Timeline;
  readonly #lost: Uint32Array[];
  readonly #index: WordIndex;
  readonly #found = new Map<string, Edit[]>();
  readonly #byPath = new Map<string, Map<string, Edit[]>>();

  static async read(timeline: Timeline, reading: Reading): Promise<Losses> {
    const { cache, product } = reading;
    const lost = new Array<Uint32Array>(timeline.parts.at(-1)?.end ?? 0).fill(NO_WORDS);
    const unknown: Part[] = [];
    for (const part of timeline.parts) {
      const { key } = part.stretch;
      const kept = key && cache.get(LOST, key + product.key);
      if (kept) unpack(kept, lost, part.start);
      else unknown.push(part);
    }
    await readLostWords(timeline, unknown, reading, lost);
    for (const { stretch, start, end } of unknown) {
      if (stretch.key) cache.set(LOST, stretch.key + product.key, pack(lost.slice(start, end)));
    }
    return new Losses(timeline, lost);
  }

  private constructor(timeline: Timeline, lost: Uint32Array[]) {
    this.#timeline = timeline;
    this.#lost = lost;
    this.#index = new WordIndex(lost);
  }

  /** The hashes of the words that an edit lost. */
  in({ number }: Edit): Set<number> {
    return new Set(this.#lost[number]);
  }

  /** The edits after which a file's code had fewer of the word, newest first. */
  of(word: string): Edit[] {
    return remember(this.#found, word, () => this.#index.find(word).map((number) => this.#timeline.edit(number)));
  }

  /** Those of them that changed one file. */
  from(path: string, word: string): Edit[] {
    return remember(this.#byPath, word, () => groupBy(this.of(word), (edit) => edit.path)).get(path) ?? [];
  }
}

/** Fills in `lost` for the edits of these parts, by their numbers. */
async function readLostWords(timeline: Timeline, parts: Part[], reading: Reading, lost: Uint32Array[]): Promise<void> {
  const { objects, product, onRead } = reading;
  const numbers = parts
    .flatMap((part) => timeline.numbersIn(part, (path) => product.has(path)))
    .filter((number) => isRegular(timeline.edit(number).before));
  // File by file: git stores a file's versions as differences from each other, and each serves two edits.
  const inOrder = [...groupBy(numbers, (number) => timeline.edit(number).path).values()].flat();
  // Whoever reads this much history for the first time goes on to parse a good deal of it.
  if (inOrder.length > MANY_EDITS) expectParsing(timeline.edit(inOrder[inOrder.length >> 1] as number).path);
  let last = { id: "", bytes: Promise.resolve<Buffer | null>(null) };
  const read = (id: string) => {
    if (id !== last.id) last = { id, bytes: objects.bytes(id) };
    return last.bytes;
  };
  let done = 0;
  await mapLimited(inOrder, EDITS_AT_ONCE, async (number) => {
    const edit = timeline.edit(number);
    const versions = [isRegular(edit.after) ? read(edit.after.id) : NO_FILE, read(edit.before?.id as string)];
    const [after, before] = await Promise.all(versions);
    if (before && after) lost[number] = lostWords(edit.path, before, after);
    onRead?.(++done, inOrder.length);
  });
}

function pack(lists: Uint32Array[]): Uint32Array {
  const packed = new Uint32Array(lists.reduce((sum, { length }) => sum + 1 + length, 0));
  let at = 0;
  for (const list of lists) {
    packed[at] = list.length;
    packed.set(list, at + 1);
    at += 1 + list.length;
  }
  return packed;
}

function unpack(packed: Uint32Array, lists: Uint32Array[], first: number): void {
  for (let at = 0, number = first; at < packed.length; number++) {
    const length = packed[at++] as number;
    if (length > 0) lists[number] = packed.subarray(at, at + length);
    at += length;
  }
}
