export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

export function wholeWord(word: string): RegExp {
  return new RegExp(`(?<![\\p{L}\\p{N}_])${escapeRegExp(word)}(?![\\p{L}\\p{N}_])`, "u");
}

const ASCII_WORD = new Uint8Array(128).map((_, code) => Number(/\w/.test(String.fromCharCode(code))));

/** Letters, digits and the underscore. Scripts written without spaces do not count, so they end a word. */
export function isWordCharacter(code: number): boolean {
  return code < 128 ? ASCII_WORD[code] === 1 : code >= 0xc0 && code < 0x2000;
}

/** Whether `phrase` stands at `index` and is not the inside of a longer word. */
export function standsAt(text: string, phrase: string, index: number): boolean {
  const joins = (inner: number, outer: number) =>
    isWordCharacter(text.charCodeAt(inner)) && isWordCharacter(text.charCodeAt(outer));
  const end = index + phrase.length;
  return index >= 0 && text.startsWith(phrase, index) && !joins(index, index - 1) && !joins(end - 1, end);
}

/** The offsets at which a word or phrase stands whole. */
export function* occurrences(text: string, phrase: string): Generator<number> {
  if (phrase === "") return;
  for (let index = text.indexOf(phrase); index >= 0; index = text.indexOf(phrase, index + 1)) {
    if (standsAt(text, phrase, index)) yield index;
  }
}

export function hasWord(text: string, phrase: string): boolean {
  return !occurrences(text, phrase).next().done;
}

/** The line around an offset, in two parts. Each is cut short, since a generated file can be one line. */
export function lineAround(text: string, start: number, end: number): { before: string; after: string } {
  const before = text.slice(Math.max(0, start - 300), start);
  const after = text.slice(end, end + 300);
  return { before: before.slice(before.lastIndexOf("\n") + 1), after: after.split("\n", 1)[0] as string };
}

/** `parseHTTPConfig` gives parse, http and config. */
export function wordsOfName(name: string): string[] {
  return (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+/gu) ?? []).map((word) => word.toLowerCase());
}

/** Dice's coefficient: 1 for equal sets, 0 for sets with nothing in common. */
export function similarity(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const item of a) if (b.has(item)) shared++;
  return a.size + b.size === 0 ? 1 : (2 * shared) / (a.size + b.size);
}

/** Jaccard's index: the share of all their items that both have. It is 0 for two empty sets. */
export function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = [...a].filter((item) => b.has(item)).length;
  return shared === 0 ? 0 : shared / (a.size + b.size - shared);
}
