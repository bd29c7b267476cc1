import { wholeWord } from "../text/names.ts";
import type { Definition, Span } from "./definitions.ts";

// Stand-ins for a parser, for languages that have no grammar here. They take text without comments.

const WORD_OR_MARK = /"(?:[^"\\\n]|\\.)*"|(?<!\w)'(?:[^'\\\n]|\\.)*'|([\p{L}_$][\p{L}\p{N}_$]*)|\d[\w.]*|\S/gu;
const ASSIGNMENT = /^[ \t]*(?:[\w@]+[ \t]+)*(?:const|val|let|var|local|final)[ \t]+(\w+)(?::[^=\n]+)?[ \t]*=[ \t]*(.+)/;
const DECLARATION =
  /^[ \t]*(?:[\w@]+[ \t]+){0,5}?(?:(class|struct|enum|interface|object|protocol|trait|defmodule)|(fun|func|function|fn|defp?|sub|proc)|const|val|let|var)[ \t]+(?!(?:class|func|val|var)\b)(?:[\w.]+\.)?(\w+)/gm;

/** Semicolons, trailing commas and the kind of quote are left to the formatter. */
export function wordTokens(source: string): (Span & { text: string; kind: "name" | "other" })[] {
  const matches = [...source.matchAll(WORD_OR_MARK)];
  const isOptional = (text: string, next = "") => text === ";" || (text === "," && /^[)\]}]?$/.test(next));
  return matches
    .filter(([text], index) => !isOptional(text, matches[index + 1]?.[0]))
    .map(({ 0: text, 1: name, index }) => ({
      text: text.replace(/^'(.*)'$/, '"$1"'),
      start: index,
      end: index + text.length,
      kind: name ? "name" : "other",
    }));
}

/** The line at an offset, with the more deeply indented lines below it. */
function blockAt(source: string, offset: number): Span {
  const start = source.lastIndexOf("\n", offset) + 1;
  const indent = /[ \t]*/y;
  indent.lastIndex = start;
  const depth = indent.exec(source)?.[0].length ?? 0;
  const block = new RegExp(`.*(?:\\n(?:[ \\t]{${depth + 1},}.*|[ \\t]{${depth}}[)\\]}{].*|[ \\t]*$))*`, "my");
  block.lastIndex = start;
  return { start, end: start + (block.exec(source)?.[0].length ?? 0) };
}

/** The block of each line that holds the whole word. */
export function wordDefinitions(source: string, name: string): Definition[] {
  return [...source.matchAll(new RegExp(wholeWord(name).source, "gu"))].map(({ index }) => {
    const span = blockAt(source, index);
    const [, assigned, value] = ASSIGNMENT.exec(source.slice(span.start, span.end)) ?? [];
    const literal = assigned === name && value ? value.replace(/[;\s]+$/, "") : null;
    return {
      name,
      owner: null,
      kind: literal ? "variable" : "function",
      local: false,
      bases: [],
      value: literal,
      ...span,
    };
  });
}

/** The blocks that open with a keyword such as `fun` or `class`, outside functions. */
export function wordOutline(source: string): Definition[] {
  const definitions: Definition[] = [];
  for (const { 1: type, 2: routine, 3: name = "", index } of source.matchAll(DECLARATION)) {
    const holder = definitions.findLast(({ end }) => end > index);
    if (holder && holder.kind !== "type") continue;
    const kind = type ? "type" : routine ? "function" : "variable";
    const owner = holder?.name ?? null;
    definitions.push({ name, owner, kind, local: false, bases: [], value: null, ...blockAt(source, index) });
  }
  return definitions;
}
