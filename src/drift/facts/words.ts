import { endianness } from "node:os";
import type { Codec } from "../../system/cache.ts";
import { isWordCharacter } from "../../text/names.ts";
import type { Fact } from "./facts.ts";
import { Tally } from "./tally.ts";

// Words are kept as hashes. They only choose which files and commits get a closer look, so a collision costs a look.

const HYPHEN = 45;
const SPACE = 32;
const IS_BIG_ENDIAN = endianness() === "BE";
const SEED = 0x811c9dc5 | 0;

const step = (hash: number, code: number) => Math.imul(hash ^ code, 0x01000193);
const join = (first: number, second: number) => Math.imul(step(first, 1) ^ second, 0x9e3779b1) ^ (first >>> 15);

/** Of a word, of words joined by hyphens, of a flag with its dashes, or of three words with spaces between. */
export function hashOf(word: string): number {
  return (word.includes(" ") ? word.split(" ").map(hashOf).reduce(join) : hashOfSpan(word, 0, word.length)) >>> 0;
}

function hashOfSpan(text: string, start: number, end: number): number {
  let hash = SEED;
  for (let index = start; index < end; index++) hash = step(hash, text.charCodeAt(index));
  return hash;
}

/** The part of a name by which it is indexed: itself, or the longest word of one such as `@scope/kit` or `valid?`. */
export function indexedPart(name: string): string {
  if (/^\w+$/.test(name)) return name;
  const words = name.match(/(?:^--)?[\w\u00c0-\u1fff]+(?:-[\w\u00c0-\u1fff]+)*/g) ?? [];
  return words.reduce((a, b) => (b.length > a.length ? b : a), "");
}

/**
 * Visits each word, each whole that hyphens join (with and without two leading dashes), and each run of three plain
 * words that follows a quotation mark on its line. The hash is that of `hashOf` as a signed number, which needs no boxing.
 */
export function forEachWord(text: string, visit: (hash: number, start: number, end: number) => void): void {
  const codes = codesOf(text);
  const { length } = text;
  let whole = -1;
  let first = 0;
  let second = 0;
  let run = 0;
  let lastEnd = -2;
  let isQuoted = false;
  for (let index = 0; index < length; ) {
    let code = codes[index] as number;
    if (!isInWord(code)) {
      if (code === 34 || code === 39 || code === 96) isQuoted = true;
      else if (code === 10) isQuoted = false;
      index++;
      continue;
    }
    const start = index;
    let hash = SEED;
    do {
      hash = step(hash, code);
      code = codes[++index] as number;
    } while (isInWord(code));
    visit(hash, start, index);

    if (isQuoted) {
      run = start === lastEnd + 1 && codes[lastEnd] === SPACE ? run + 1 : 1;
      if (run >= 3) visit(join(join(first, second), hash), start, start);
      first = second;
      second = hash;
    }
    lastEnd = index;

    if (whole < 0) whole = start;
    if (code !== HYPHEN || !isInWord(codes[index + 1] as number)) {
      if (whole < start) visit(hashOfSpan(text, whole, index), whole, index);
      if (whole > 1 && codes[whole - 1] === HYPHEN && codes[whole - 2] === HYPHEN) {
        visit(hashOfSpan(text, whole - 2, index), whole - 2, index);
      }
      whole = -1;
    }
  }
}

const IN_WORD = new Uint8Array(0x80).map((_, code) => Number(isWordCharacter(code)));
const isInWord = (code: number) => (code < 0x80 ? IN_WORD[code] === 1 : isWordCharacter(code));

let room = new Uint16Array();
let roomBytes = Buffer.alloc(0);

/** The text's code units and a zero, until the next call. A loop over strings of mixed kinds is several times slower. */
function codesOf(text: string): Uint16Array {
  if (room.length <= text.length) {
    room = new Uint16Array(2 * text.length + 1);
    roomBytes = Buffer.from(room.buffer);
  }
  roomBytes.write(text, "utf16le");
  if (IS_BIG_ENDIAN) roomBytes.subarray(0, 2 * text.length).swap16();
  room[text.length] = 0;
  return room;
}

export const HASHES: Codec<Uint32Array> = {
  encode: (hashes) => Buffer.from(hashes.buffer, hashes.byteOffset, hashes.byteLength),
  decode: (bytes) => new Uint32Array(new Uint8Array(bytes).buffer),
};

const tally = new Tally();

/** Every word that a file spells anywhere. */
export const WORDS: Fact<Uint32Array> = {
  name: "words",
  codec: HASHES,
  make(text) {
    forEachWord(text, tally.add);
    return tally.take();
  },
};

const BUCKETS = 1 << 16;

/** Which of many lists of hashes hold a word. */
export class WordIndex {
  readonly #starts = new Uint32Array(BUCKETS + 1);
  readonly #hashes: Uint32Array;
  readonly #lists: Uint32Array;

  constructor(lists: Uint32Array[]) {
    const starts = this.#starts;
    for (const list of lists)
      for (let at = 0; at < list.length; at++) (starts[(list[at] as number) >>> 16] as number)++;
    for (let bucket = 1; bucket <= BUCKETS; bucket++) (starts[bucket] as number) += starts[bucket - 1] as number;
    this.#hashes = new Uint32Array(starts[BUCKETS] as number);
    this.#lists = new Uint32Array(this.#hashes.length);
    for (let place = lists.length - 1; place >= 0; place--) {
      const list = lists[place] as Uint32Array;
      for (let at = 0; at < list.length; at++) {
        const slot = --(starts[(list[at] as number) >>> 16] as number);
        this.#hashes[slot] = list[at] as number;
        this.#lists[slot] = place;
      }
    }
  }

  /** The places of the lists that hold it, in order. */
  find(word: string): number[] {
    const hash = hashOf(word);
    const found: number[] = [];
    const end = this.#starts[(hash >>> 16) + 1] as number;
    for (let slot = this.#starts[hash >>> 16] as number; slot < end; slot++) {
      if (this.#hashes[slot] === hash) found.push(this.#lists[slot] as number);
    }
    return found;
  }
}
