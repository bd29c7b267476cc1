const PIECE = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\([\s'"\\])|([^\s'"])|(\s+)|(['"])/gs;

/**
 * Splits a command line at white space, as a shell would, with its quotes and nothing else: no variables, globs or
 * pipes. A backslash before an ordinary character is kept, for Windows paths. Null when a quote is not closed.
 */
export function splitWords(line: string): string[] | null {
  const words: string[] = [];
  let word: string | null = null;
  for (const [, single, double, escaped, plain, space, unclosed] of line.matchAll(PIECE)) {
    if (unclosed) return null;
    if (!space) {
      word = (word ?? "") + (single ?? double?.replace(/\\(["\\])/g, "$1") ?? escaped ?? plain);
    } else if (word !== null) {
      words.push(word);
      word = null;
    }
  }
  return word === null ? words : [...words, word];
}

/** The line that a POSIX shell, and `splitWords`, read as these words. */
export function joinWords(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)).join(" ");
}
