import { matchesIn } from "./matches.ts";

export interface ShellWord {
  /** As the program gets it, without its quotes. */
  text: string;
  /** Where it stands in the line, quotes included. */
  start: number;
  end: number;
}

export interface ShellCommand {
  words: ShellWord[];
  /** It reads the output of the command before it. */
  isPiped: boolean;
}

const QUOTED = String.raw`'([^']*)'|"((?:[^"\\]|\\.)*)"|\\([\s'"\\])`;
const QUOTED_PIECE = new RegExp(QUOTED, "gs");
const WORD = new RegExp(String.raw`(?:${QUOTED}|\S)+`, "gs");
/** The `&` of `2>&1` and `&>` belongs to its word, and a comment is no word. */
const WORD_OR_OPERATOR = new RegExp(
  String.raw`(?<operator>&&|\|\||\|&?|&(?!>)|[;\n])|(?<ignored>#[^\n]*|\\\n)|(?:${QUOTED}|\\[;&|]|[<>]&|&>|[^\s;&|])+`,
  "gs",
);

function unquote(word: string): string {
  return word.replace(
    QUOTED_PIECE,
    (_piece, single?: string, double?: string, escaped?: string) =>
      single ?? double?.replace(/\\(["\\])/g, "$1") ?? escaped ?? "",
  );
}

/**
 * Splits a command line at white space, as a shell would, with its quotes and nothing else: no variables, globs or
 * pipes. A backslash before an ordinary character is kept, for Windows paths. Null when a quote is not closed.
 */
export function splitWords(line: string): string[] | null {
  if (/['"]/.test(line.replace(QUOTED_PIECE, ""))) return null;
  return matchesIn(line, WORD).map(([word]) => unquote(word));
}

/** The simple commands of a script that someone else runs. Nothing is expanded, and a stray quote is a plain character. */
export function splitCommands(script: string): ShellCommand[] {
  const commands: ShellCommand[] = [{ words: [], isPiped: false }];
  for (const { 0: piece, index, groups: { operator, ignored } = {} } of matchesIn(script, WORD_OR_OPERATOR)) {
    const { words } = commands.at(-1) as ShellCommand;
    if (operator && words.length > 0) commands.push({ words: [], isPiped: operator === "|" || operator === "|&" });
    if (!operator && !ignored) words.push({ text: unquote(piece), start: index, end: index + piece.length });
  }
  return commands.filter(({ words }) => words.length > 0);
}

/** The line that a POSIX shell, and `splitWords`, read as these words. */
export function joinWords(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)).join(" ");
}
