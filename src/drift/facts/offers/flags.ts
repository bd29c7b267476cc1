import { lineAround } from "../../../text/names.ts";
import { TOOLS } from "../../tools.ts";
import type { Declared, Source } from "./source.ts";

const NAMES_TOOL = new RegExp(String.raw`(?:^|["'\x60(|&;]|\$\()\s*(?:${TOOLS})["'\s]`);
const STARTS_PROGRAM =
  /\b(?:spawn|exec|execa|execFile|subprocess|Popen|system)(?:Sync)?\b[.(]|\bCommand(?:Context|::new)?\(|\.(?:push|append|extend)\(|\bappend\(/;
const DASHED = /--(?<![\w-]--)(\[no-\])?([a-zA-Z][a-zA-Z0-9]*(?:[-_][a-zA-Z0-9]+)*)(?![\w-])/g;
const BARE = /^[a-z][a-zA-Z0-9]*(?:[-_.][a-zA-Z0-9]+)+$|^[a-z][a-zA-Z0-9]+$/;
const DECLARES_BARE = /(?:Flags\(\)\.\w+\(|flag\.\w+\(|\.(?:option|long)\(|\blong ?= ?)[^"']*$/;

export function readFlags(source: Source): Declared[] {
  return source.language.isCode ? [...dashed(source), ...bare(source)] : [];
}

function dashed(source: Source): Declared[] {
  return [...source.code.matchAll(DASHED)].flatMap(({ 0: written, 1: negation, 2: body, index }): Declared[] => {
    if (!isOwn(source, index, index + written.length)) return [];
    const flag: Declared = { name: `--${body}`, kind: "flag", at: index };
    return negation ? [flag, { ...flag, name: `--no-${body}`, from: written }] : [flag];
  });
}

/** Whether the code takes the flag itself, and does not just pass it to another program. */
function isOwn(source: Source, start: number, end: number): boolean {
  const { code } = source;
  if (source.dialect === "bash") {
    const { before, after } = lineAround(code, start, end);
    const isCase =
      /^[=*"']*(?: ?\| ?[^\s)]+)*\)/.test(after) && /(?:^|\sin|;;)\s*\(?(?:[^\s|]+ ?\| ?)*["']?$/.test(before);
    return isCase || /^ {2,}\w/.test(after) || /(?:==?\s*["']?|usage.*)$/i.test(before);
  }
  if (!source.literalAt(start)) return false;
  const statement = statementBefore(code, start);
  return !NAMES_TOOL.test(statement) && !STARTS_PROGRAM.test(statement);
}

/** The lines that lead up to an offset, as far back as each runs on into the next. */
function statementBefore(code: string, index: number): string {
  const lines = code.slice(Math.max(0, index - 600), index).split("\n");
  let first = lines.length - 1;
  while (first > 0 && /[[(,+\\]$/.test((lines[first - 1] as string).trimEnd())) first--;
  return lines.slice(first).join(" ");
}

function bare({ code, literals }: Source): Declared[] {
  return literals
    .filter(({ content, start, end }) => BARE.test(content) && DECLARES_BARE.test(lineAround(code, start, end).before))
    .map(({ content, start }) => ({ name: `--${content}`, kind: "flag", at: start, from: content }));
}
