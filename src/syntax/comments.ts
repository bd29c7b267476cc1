import { blank } from "../text/lines.ts";
import type { CommentStyle } from "./languages.ts";

const oneLineString = (quote: string) => String.raw`${quote}[^${quote}\\\n]*(?:\\[^][^${quote}\\\n]*)*${quote}`;
const longString = (quote: string) => String.raw`${quote}[^${quote}\\]*(?:\\[^][^${quote}\\]*)*${quote}`;

const QUOTED = `${oneLineString('"')}|${oneLineString("'")}`;
const TRIPLE_QUOTED = `"""[^]*?"""|'''[^]*?'''`;
const REGEX_LITERAL = String.raw`/(?<=(?:[=(,:;!&|?[]|=>|return) ?/)(?![*/])(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/`;
const SLASH_COMMENT = String.raw`//(?<!://).*|/\*[^]*?\*/`;
const HASH_COMMENT = String.raw`#(?<=(?:^|\s)#).*`;
const MARKUP_COMMENT = "<!--[^]*?-->";

/** Strings are matched only so that a comment sign inside one is passed over. The group is the comment. */
const lexer = (strings: string, comments: string) => new RegExp(`(${comments})|${strings}`, "g");

const LEXERS: Record<CommentStyle, RegExp | null> = {
  script: lexer(`${QUOTED}|${longString("`")}|${REGEX_LITERAL}`, `${SLASH_COMMENT}|${MARKUP_COMMENT}`),
  c: lexer(`"""[^]*?"""|${QUOTED}|\`[^\`]*\``, SLASH_COMMENT),
  rust: lexer(String.raw`r(#+)"[^]*?"\2|${longString('"')}|'(?:[^'\\]|\\.)'`, SLASH_COMMENT),
  php: lexer(QUOTED, String.raw`${SLASH_COMMENT}|#(?!\[).*`),
  python: lexer(`${TRIPLE_QUOTED}|${QUOTED}`, "#.*"),
  hash: lexer(QUOTED, String.raw`${HASH_COMMENT}|\n=begin[^]*?\n=end`),
  cmake: lexer(String.raw`${longString('"')}|\[(=*)\[[^]*?\]\3\]`, String.raw`#\[(=*)\[[^]*?\]\2\]|#.*`),
  dashes: lexer(QUOTED, String.raw`--\[\[[^]*?\]\]|--.*|/\*[^]*?\*/|\{-[^]*?-\}`),
  lisp: lexer(longString('"'), ";.*"),
  markup: new RegExp(`(${MARKUP_COMMENT})`, "g"),
  none: null,
};

/** A comment (Python's docstrings are among them) or a string, with its signs or quotes. */
export interface Lexeme {
  start: number;
  end: number;
  isComment: boolean;
}

/** In source order. This is a lexer, far cheaper than parsing, for asking whether a word stands in code. */
export function findLexemes(text: string, style: CommentStyle): Lexeme[] {
  const pattern = LEXERS[style];
  if (!pattern) return [];
  return Array.from(text.matchAll(pattern), (match) => ({
    start: match.index,
    end: match.index + match[0].length,
    isComment: match[1] !== undefined || (style === "python" && isDocstring(text, match)),
  }));
}

/** The text with the spans blanked, so offsets still hold. They are in order and do not overlap. */
export function blankSpans(text: string, spans: readonly { start: number; end: number }[]): string {
  const kept: string[] = [];
  let copied = 0;
  for (const { start, end } of spans) {
    kept.push(text.slice(copied, start), blank(text.slice(start, end)));
    copied = end;
  }
  return kept.join("") + text.slice(copied);
}

export function stripComments(text: string, style: CommentStyle): string {
  const comments = findLexemes(text, style).filter(({ isComment }) => isComment);
  return blankSpans(text, comments);
}

/** A triple-quoted string that begins a line, unless the line before leads into it as a value. */
function isDocstring(text: string, match: RegExpExecArray): boolean {
  if (!/^(?:"""|''')/.test(match[0])) return false;
  const before = text.slice(Math.max(0, match.index - 200), match.index).replace(/[rRuU]$/, "");
  const code = before.trimEnd();
  return (code === "" || before.includes("\n", code.length)) && !/[([,=+\\]/.test(code.slice(-1));
}
