import { remember } from "../../system/collections.ts";

// Code and prose spell one idea in different ways: `maxRetries`, `--max-retries`, "the max retry count". Both are
// therefore compared by the stems of their words, and by each pair of neighbouring stems.

/** How strongly a text stands for each term. A pair is its two stems with a space between them. */
export type Terms = Map<string, number>;

const PHRASE = /[\p{L}\p{N}]+(?:(?:[-_.]+|::|[ \n])[\p{L}\p{N}]+)*/gu;
const WORD = /\p{Lu}+s?(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}]+|\d+(?:\.\d+)*/gu;
const EMPTY_WORDS = new Set(
  `a an and are as at be by can do does for from has have if in into is it its not of on or so that the then there these
  this to was we when which will with you your 0 1 const def elif else err fn func function impl let mut new nil none
  null ok pub return self some std str string true false undefined var void`.split(/\s+/),
);

function stem(word: string): string {
  if (word.length < 4) return word;
  const single = word.replace(/ies$/, "y").replace(/(?<![su])s$/, "");
  return single.replace(/(?<=...)(?:ation|ing|ion|ed|ate|e)$/, "").replace(/([^aeiou\d])\1$/, "$1");
}

/** A manual says the same few thousand words over and over. Null for an empty one. */
const stems = new Map<string, string | null>();
const MOST_STEMS_KEPT = 100_000;

export function stemsOf(text: string): string[] {
  if (stems.size > MOST_STEMS_KEPT) stems.clear();
  return (text.match(WORD) ?? []).map(stemOrNull).filter((one) => one !== null);
}

function stemOrNull(written: string): string | null {
  return remember(stems, written, () => {
    const word = written.toLowerCase();
    return EMPTY_WORDS.has(word) ? null : stem(word);
  });
}

/** In order, with repeats. */
export function termsIn(text: string): string[] {
  const terms: string[] = [];
  for (const phrase of text.match(PHRASE) ?? []) {
    const own = stemsOf(phrase);
    for (const one of own) terms.push(one);
    for (let second = 1; second < own.length; second++) terms.push(`${own[second - 1]} ${own[second]}`);
  }
  return terms;
}

/** Raises each term of the text to at least `weight`. */
export function raise(terms: Terms, text: string, weight: number): void {
  for (const term of termsIn(text)) terms.set(term, Math.max(weight, terms.get(term) ?? 0));
}

const NAMES_ITS_FOLDER = /^(?:index|mod|main|lib|readme|_+(?:init|index|main)_*)$/i;

/** What a file is called: its name without extensions or, for the likes of `index.js`, its folder's. */
export function topicOf(path: string): string {
  const [file = "", folder = ""] = path.split("/").reverse();
  const name = file.replace(/(?<=.)\..*/, "");
  return NAMES_ITS_FOLDER.test(name) ? folder.replace(/^(?:src|lib|docs?)$/, "") : name;
}
