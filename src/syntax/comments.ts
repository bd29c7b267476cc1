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
  dashes: lexer(QUOTED, String.raw`--\[\[[^]*?\]\]|--.*|/\*[^]*?\*/|\{-[^]*?-\}`),
  lisp: lexer(longString('"'), ";.*"),
  markup: new RegExp(`(${MARKUP_COMMENT})`, "g"),
  none: null,
};

/**
 * The text with its comments (and Python docstrings) blanked, so offsets still hold. This is a lexer, far
 * cheaper than parsing, for asking whether a word stands in code.
 */
export function stripComments(text: string, style: CommentStyle): string {
  const pattern = LEXERS[style];
  if (!pattern) return text;
  const kept: string[] = [];
  let copied = 0;
  for (const match of text.matchAll(pattern)) {
    if (match[1] === undefined && !(style === "python" && isDocstring(text, match))) continue;
    kept.push(text.slice(copied, match.index), blank(match[0]));
    copied = match.index + match[0].length;
  }
  return kept.join("") + text.slice(copied);
}

/** A triple-quoted string that begins a line, unless the line before leads into it as a value. */
function isDocstring(text: string, match: RegExpExecArray): boolean {
  if (!/^(?:"""|''')/.test(match[0])) return false;
  const before = text.slice(Math.max(0, match.index - 200), match.index).replace(/[rRuU]$/, "");
  const code = before.trimEnd();
  return (code === "" || before.includes("\n", code.length)) && !/[([,=+\\]/.test(code.slice(-1));
}
