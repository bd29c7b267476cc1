import type { Definition } from "./definitions.ts";
import type { Brackets, Lexed } from "./lexed.ts";

// Kotlin, Swift and Scala open each definition with a keyword and nest with braces, so they need no grammar.

export const OUTLINED = new Set(["kt", "kts", "swift", "scala"]);

const ANNOTATION = String.raw`@[\w.:]+(?:\( *\))?`;
const MODIFIERS =
  "public|private|protected|internal|fileprivate|package|open|final|abstract|sealed|static|override|data|value|inner|" +
  "inline|infix|operator|suspend|tailrec|external|const|lateinit|lazy|weak|unowned|mutating|nonmutating|indirect|" +
  "convenience|required|dynamic|optional|nonisolated|distributed|annotation|companion|expect|actual|implicit|" +
  String.raw`(?:enum|case)(?= (?:class|object)\b)|fun(?= interface\b)|class(?= (?:func|var)\b)`;
const KINDS: [Definition["kind"], string][] = [
  ["type", "class|struct|enum|interface|protocol|trait|object|actor|typealias|associatedtype"],
  ["function", "fun|func|def|macro|init|constructor|subscript"],
  ["variable", "val|var|let|case"],
  ["extension", "extension"],
];
const KEYWORDS = KINDS.map(([, keywords]) => `(${keywords})`).join("|");
const DECLARATION = new RegExp(
  String.raw`(?<=^|[\n;{,(])[ \t]*((?:(?:${ANNOTATION}|(?:${MODIFIERS})(?:\( *\))?)\s+)*)(?:${KEYWORDS})\b`,
  "g",
);
/** After the keyword: type parameters, the receiver of an extension, and the name. */
const NAME = /[ \t]*(?:<[^(=\n]*?>[ \t]+)?((?:\w+(?:<[^(=\n]*>)?\??\.)*)`?(\w+)/y;
const DEEPEST_TYPE = 20;
const UNNAMED = /^(?:init|constructor|subscript)$/;
const CONTINUES = /[,:=.>&|+]$/;
const CONTINUATION = /\s*(?:[:{.=]|->|\?[.:]|(?:where|extends|with|by|throws|async)\b|(?:\w+ )?constructor *\()/y;

/** In source order. */
export function findOutline(lexed: Lexed): Definition[] {
  return level(lexed, { start: 0, end: lexed.skeleton.length }, undefined);
}

interface Holder {
  name: string;
  isEnum: boolean;
  depth: number;
}

/** The definitions directly inside a span, and those inside the types among them. */
function level(lexed: Lexed, span: { start: number; end: number }, holder: Holder | undefined): Definition[] {
  const { flat, groups } = flatten(lexed, span.start, span.end);
  const definitions = holder?.isEnum ? enumEntries(flat, span.start, holder.name) : [];
  for (const match of flat.matchAll(DECLARATION)) {
    const which = match.slice(2).findIndex(Boolean);
    const [kind, keyword] = [KINDS[which]?.[0] ?? "variable", match[which + 2] as string];
    const after = match.index + match[0].length;
    NAME.lastIndex = after;
    const [, receiver = "", written] = UNNAMED.test(keyword) ? [0, "", keyword] : (NAME.exec(flat) ?? []);
    const isCompanion = keyword === "object" && /\bcompanion\s/.test(match[0]);
    const name = isCompanion ? holder?.name : written;
    if (typeof name !== "string" || (keyword === "case" && !holder?.isEnum)) continue;
    const length = statementEnd(flat, after, kind === "variable" && keyword !== "case" && flat[0] === "(");
    const [start, end] = [span.start + match.index + match[0].search(/\S/), span.start + length];
    const head = flat.slice(after, length).split("{", 1)[0] as string;
    const assigned = kind === "variable" ? head.indexOf("=") : -1;
    const definition: Definition = {
      name,
      owner: /\w+(?=(?:<.*>)?\??\.$)/.exec(String(receiver))?.[0] ?? holder?.name ?? null,
      kind: isCompanion ? "extension" : kind,
      local: false,
      bases: kind === "type" || kind === "extension" ? basesIn(head) : [],
      value:
        assigned < 0 || length - after > 200 ? null : lexed.code.slice(span.start + after + assigned + 1, end).trim(),
      start,
      end,
    };
    definitions.push(definition);
    if (keyword === "case") {
      for (const { 1: other = "", index } of head.matchAll(/,\s*(\w+)/g)) {
        definitions.push({ ...definition, name: other, value: null, start: span.start + after + index + 1 });
      }
    }
    const depth = (holder?.depth ?? 0) + 1;
    if ((kind !== "type" && kind !== "extension") || depth > DEEPEST_TYPE) continue;
    const isEnum = /\benum\s/.test(`${match[0]} `);
    // A primary constructor declares properties between its parentheses.
    for (const group of groups.filter((pair) => pair.start >= span.start + after && pair.end <= end)) {
      const isBody = group.sign === "{";
      const inner = { start: group.start + Number(isBody), end: group.end - 1 };
      definitions.push(...level(lexed, inner, { name, isEnum: isEnum && isBody, depth }));
    }
  }
  return definitions;
}

/** The span's text with nothing between its brackets. It may itself begin with a bracket, which is left open. */
function flatten(lexed: Lexed, start: number, end: number): { flat: string; groups: Brackets[] } {
  const { skeleton } = lexed;
  const opening = /[([{]/g;
  const groups: Brackets[] = [];
  let flat = "";
  let copied = start;
  opening.lastIndex = start + 1;
  for (let match = opening.exec(skeleton); match && match.index < end; match = opening.exec(skeleton)) {
    const pair = lexed.bracketsAt(match.index) as Brackets;
    groups.push(pair);
    flat += skeleton.slice(copied, pair.start + 1) + " ".repeat(Math.max(0, pair.end - pair.start - 2));
    copied = Math.max(pair.start + 1, pair.end - 1);
    opening.lastIndex = pair.end;
  }
  return { flat: flat + skeleton.slice(copied, end), groups };
}

function statementEnd(flat: string, from: number, endsAtComma: boolean): number {
  const stop = endsAtComma ? /,(?![^<\n]*>)|\n|$/g : /[;\n]|$/g;
  for (stop.lastIndex = from; ; ) {
    const { 0: sign, index } = stop.exec(flat) as RegExpExecArray;
    const written = flat.slice(from, index).trimEnd();
    CONTINUATION.lastIndex = index;
    const goesOn = (CONTINUES.test(written) && !/[\w?\]>]>$/.test(written)) || CONTINUATION.test(flat);
    if (sign !== "\n" || !goesOn) return from + written.length;
  }
}

/** Kotlin lists an enum's entries first, with no keyword. */
function enumEntries(flat: string, offset: number, owner: string): Definition[] {
  const entries = (flat.split(";", 1)[0] as string).matchAll(/(?<=^|,)\s*((?:@\S+\s+)*)([A-Z]\w*)(?=\s*(?:[,({]|$))/g);
  return /^\s*(?:@\S+\s+)*[A-Z]/.test(flat.replace(/\( *\)/g, ""))
    ? Array.from(entries, ({ 0: whole, 2: name = "", index }) => {
        const [start, end] = [offset + index + whole.search(/\S/), offset + index + whole.length];
        return { name, owner, kind: "variable", local: false, bases: [], value: null, start, end };
      })
    : [];
}

function basesIn(head: string): string[] {
  const list = /(?::|\bextends\b)(.*?)(?:\bwhere\b|$)/s.exec(head.replace(/<[^>]*>+/g, ""))?.[1] ?? "";
  return list.match(/(?<![@\w])[A-Z]\w*(?![\w.])/g) ?? [];
}
