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

export function stemsOf(text: string): string[] {
  return (text.match(WORD) ?? [])
    .map((word) => word.toLowerCase())
    .flatMap((word) => (EMPTY_WORDS.has(word) ? [] : stem(word)));
}

/** In order, with repeats. */
export function termsIn(text: string): string[] {
  return (text.match(PHRASE) ?? []).flatMap((phrase) => {
    const stems = stemsOf(phrase);
    return [...stems, ...stems.slice(1).map((second, index) => `${stems[index]} ${second}`)];
  });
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
