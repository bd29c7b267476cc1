import { matchesIn } from "../../text/matches.ts";
import type { Mention, SymbolReference } from "../reference.ts";
import { DOTTED, isCompound, symbol } from "./code.ts";

// What a listing names. Most of it is the reader's own, so each name keeps the form in which it is used.

const NAMED = new RegExp(String.raw`(?<![\p{L}\p{N}_$/\\-])${DOTTED}(?:-[a-z0-9]+)*`, "gu");
const IMPORTED =
  /\bimport\s+(?:type\s+)?(?:\w+, *)?\{([^}]*)\}|\{([^{}]*)\} = require\(|^[\s>]*from\s+\S+\s+import\s+(\([^)]*\)|.*)|^\s*use\s+(.*);/gm;
const CALLED = /^(?:<[^<>\n]*>)?!?\(/;
const KEYED = /^["']?\??[ \t]*(?::(?!:)|=(?![=>]))/;
const CONTROL_WORDS =
  /^(?:if|for|while|switch|catch|return|function|func|fn|def|new|await|async|typeof|in|and|or|not|require|import|print|super|this|self)$/;
const LOOKS_LIKE_CODE = /[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[^_]_[^_]/;

/** The names in a listing. In `isData`, a file of settings, a key counts even when it is one plain word. */
export function readListing(code: string, isData = false): Mention[] {
  const imported = importedNames(code);
  const mentions: Mention[] = [];
  for (const { 0: dotted, index } of matchesIn(code, NAMED)) {
    const end = index + dotted.length;
    const form = imported.has(index) ? "import" : formAt(code, index, end);
    const add = (text: string, as: SymbolReference["form"]) => {
      const callee = as === "key" && code[end] === "=" ? calleeAround(code, index) : undefined;
      mentions.push({ reference: { ...symbol(text, "example", as), ...(callee && { callee }) }, offset: index });
    };
    if (dotted.includes("-") && !dotted.includes("->")) {
      if (form === "key" || form === "string") add(dotted, form);
    } else if (/[.:#>]/.test(dotted)) {
      // In `app.make_client.retry()`, each step may be the one that went.
      for (const { 0: part, index: at } of matchesIn(dotted, /[^.:#>-]+/g)) {
        const isLast = at + part.length === dotted.length;
        const partForm = isLast && form !== "word" ? form : at > 0 ? "member" : "word";
        const isOfType = isLast && /(?:^|\W)[A-Z]\w*\W+\w+$/.test(dotted);
        if (isTelling(part, partForm, isData) || isOfType) add(dotted.slice(0, at + part.length), partForm);
      }
    } else if (isTelling(dotted, form, isData)) {
      add(dotted, code[index - 1] === "." && form === "word" ? "member" : form);
    }
  }
  return mentions;
}

function isTelling(name: string, form: SymbolReference["form"], isData: boolean): boolean {
  if (name.length < 3) return false;
  if (form === "import" || (form === "key" && isData)) return true;
  if (form === "call") return !CONTROL_WORDS.test(name);
  return LOOKS_LIKE_CODE.test(name) && isCompound(name);
}

function formAt(code: string, start: number, end: number): SymbolReference["form"] {
  const after = code.slice(end, end + 60);
  if (CALLED.test(after)) return "call";
  if (KEYED.test(after)) return "key";
  return /["'`]/.test(code[start - 1] ?? "") && code[start - 1] === after[0] ? "string" : "word";
}

/** The offsets of the names that import statements list. */
function importedNames(code: string): Set<number> {
  const offsets = new Set<number>();
  for (const match of matchesIn(code, IMPORTED)) {
    const names = match.slice(1).find(Boolean) ?? "";
    const start = match.index + match[0].lastIndexOf(names);
    for (const { index } of matchesIn(names, /(?<!\bas )\b(?!as\b|type\b)\w+\b(?!::)/g)) offsets.add(start + index);
  }
  return offsets;
}

/** The function within whose parentheses an offset lies. */
export function calleeAround(code: string, offset: number): string | undefined {
  let depth = 0;
  for (let at = offset - 1; at >= Math.max(0, offset - 600); at--) {
    if (code[at] === ")") depth++;
    else if (code[at] === "(" && depth-- === 0) return /\w+$/.exec(code.slice(Math.max(0, at - 64), at))?.[0];
  }
  return undefined;
}

const PRINTED_LINE = /^[ \t]*(?![$>#%\s])([^\n]*?\b[A-Za-z]+ [a-z]+ [a-z]+\b[^\n]*?)[ \t]*$/gm;

/** The lines of a terminal's listing that read as a program's words. */
export function readOutput(listing: string): Mention[] {
  return matchesIn(listing, PRINTED_LINE).flatMap(({ 0: line, 1: text = "", index }): Mention[] =>
    text.length > 300
      ? []
      : [{ reference: { kind: "message", text, isOutput: true }, offset: index + line.indexOf(text) }],
  );
}
