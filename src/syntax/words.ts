import { wholeWord } from "../text/names.ts";
import type { Definition } from "./definitions.ts";
import type { Token } from "./tokens.ts";

// Stand-ins for a parser, for languages that have no grammar here. They take text without comments.

const WORD_OR_MARK = /"(?:[^"\\\n]|\\.)*"|([\p{L}_$][\p{L}\p{N}_$]*)|\d[\w.]*|\S/gu;
const OPTIONAL_MARK = /[,;](?=[ \t]*$)|,(?=\s*[)\]}])/gm;
const ASSIGNMENT = /^[ \t]*(?:[\w@]+[ \t]+)*(?:const|val|let|var|local|final)[ \t]+(\w+)(?::[^=\n]+)?[ \t]*=[ \t]*(.+)/;

export function wordTokens(source: string): Token[] {
  return [...source.replace(OPTIONAL_MARK, " ").matchAll(WORD_OR_MARK)].map(({ 0: text, 1: name, index }) => ({
    text,
    start: index,
    end: index + text.length,
    kind: name ? "name" : "other",
  }));
}

/** Each line that holds the whole word, with the more deeply indented lines below it. */
export function wordDefinitions(source: string, name: string): Definition[] {
  return [...source.matchAll(new RegExp(wholeWord(name).source, "gu"))].map(({ index }) => {
    const start = source.lastIndexOf("\n", index) + 1;
    const indent = /[ \t]*/y;
    indent.lastIndex = start;
    const depth = indent.exec(source)?.[0].length ?? 0;
    const block = new RegExp(`.*(?:\\n(?:[ \\t]{${depth + 1},}.*|[ \\t]{${depth}}[)\\]}{].*|[ \\t]*$))*`, "my");
    block.lastIndex = start;
    const text = block.exec(source)?.[0] ?? "";
    const [, assigned, value] = ASSIGNMENT.exec(text) ?? [];
    const literal = assigned === name && value ? value.replace(/[;\s]+$/, "") : null;
    const kind = literal ? "variable" : "function";
    return { name, owner: null, kind, local: false, bases: [], value: literal, start, end: start + text.length };
  });
}
