import { isWordCharacter, standsAt } from "./names.ts";

const FILTER_MASK = (1 << 20) - 1;
const HASH_MASK = (1 << 30) - 1;

interface Needle {
  phrase: string;
  /** Where the word that it is filed under begins. */
  offset: number;
}

/** Finds which of many words and phrases a text holds, in one pass whose cost does not grow with their number. */
export class PhraseScanner {
  readonly #filter = new Uint8Array(FILTER_MASK + 1);
  readonly #needles = new Map<number, Needle[]>();

  constructor(phrases: Iterable<string>) {
    for (const phrase of new Set(phrases)) {
      let longest = { hash: 0, start: 0, length: 0 };
      forEachWord(phrase, null, (hash, start, end) => {
        if (end - start > longest.length) longest = { hash, start, length: end - start };
      });
      if (longest.length === 0) continue;
      this.#filter[longest.hash & FILTER_MASK] = 1;
      const sharing = this.#needles.get(longest.hash) ?? [];
      sharing.push({ phrase, offset: longest.start });
      this.#needles.set(longest.hash, sharing);
    }
  }

  scan(text: string): Set<string> {
    const found = new Set<string>();
    forEachWord(text, this.#filter, (hash, start) => {
      for (const { phrase, offset } of this.#needles.get(hash) ?? []) {
        if (found.has(phrase) || !standsAt(text, phrase, start - offset)) continue;
        // `--dry` is not spelled by `--dry-run`.
        if (phrase[0] !== "-" || text[start - offset + phrase.length] !== "-") found.add(phrase);
      }
    });
    return found;
  }
}

function forEachWord(
  text: string,
  filter: Uint8Array | null,
  visit: (hash: number, start: number, end: number) => void,
): void {
  const { length } = text;
  for (let index = 0; index < length; index++) {
    let code = text.charCodeAt(index);
    if (!isWordCharacter(code)) continue;
    const start = index;
    let hash = 0;
    do {
      hash = (Math.imul(hash, 131) + code) & HASH_MASK;
      code = ++index < length ? text.charCodeAt(index) : 0;
    } while (isWordCharacter(code));
    if (filter === null || filter[hash & FILTER_MASK] === 1) visit(hash, start, index);
  }
}
