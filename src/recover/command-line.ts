/** The words of a command line, split at spaces outside quotes. Nothing is expanded, since no shell will see them. */
export function splitCommandLine(line: string): string[] {
  const words = line.match(/(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^\s"'])+/g) ?? [];
  return words.map((word) =>
    word.replace(/"((?:[^"\\]|\\.)*)"|'([^']*)'/g, (_, double?: string, single?: string) => {
      return single ?? double?.replace(/\\(["\\])/g, "$1") ?? "";
    }),
  );
}

/** A line that a shell, and `splitCommandLine`, reads as these words. */
export function joinCommandLine(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)).join(" ");
}
