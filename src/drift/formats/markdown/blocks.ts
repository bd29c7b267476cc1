import MarkdownIt, { type StateBlock } from "markdown-it";

/** A run of whole lines. Lines count from 0, and `end` is past the last. */
export interface Block {
  kind: "prose" | "heading" | "row" | "code" | "unseen" | "autodoc";
  start: number;
  end: number;
  /** A heading's depth, or a row's place in its table. */
  level: number;
  /** A heading's source, or what follows a fence's marks. */
  info: string;
}

/** MkDocs' admonitions, tabs and definitions, and footnotes: what is indented below them is prose. */
const OPENS_INDENTED = /^(?:(?:!!!|\?\?\?\+?) ?[\w"]|===[+!]* +["']|: {1,3}\S|\[\^[^\]]+\]:)/;
/** mkdocstrings names an object by its dotted path, where a container has a plain word. */
const AUTODOC = /^::: +[A-Za-z_]\w*(?:\.\w+)+\s*$/;
const CONTAINER = /^(?::{3,}|\/{3,}(?= |$))/;
const ONLY_TAGS = /^(?:<\/?[A-Za-z][\w.-]*(?:\s[^<>]*)?\/?>\s*)+$|^\{%.*%\}\s*$/;
const RAW_OPENING = /^(?:<!--|\{\/\*|<(script|style|pre)(?=[\s>]|$))/i;
const MODULE_LINE = /^(?:import\s+(?:["'{*]|\w+(?:,|\s+from\s))|export\s+(?:const|function|default|\{))/;

interface Reading {
  /** In MDX, indentation nests components and never marks code. */
  isMdx: boolean;
  openContainers: number;
  /** The line after the last one that held only tags. */
  afterTags: number;
  /** Closing marks that the rest of the page is known to lack. */
  missing: Set<string>;
}

const readingOf = (state: StateBlock) => state.env.reading as Reading;
const indentOf = (state: StateBlock, line: number) => state.sCount[line] ?? 0;
const textOf = (state: StateBlock, line: number) =>
  state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]);

function take(state: StateBlock, type: string, start: number, end: number): true {
  state.push(type, "", 0).map = [start, end];
  state.line = end;
  return true;
}

function readNested(state: StateBlock, line: number, end: number, indent: number): true {
  const outer = state.blkIndent;
  state.blkIndent = indent;
  state.level++;
  state.md.block.tokenize(state, line, end);
  state.level--;
  state.blkIndent = outer;
  return true;
}

function indentedProse(state: StateBlock, line: number, end: number): boolean {
  const { isMdx, openContainers, afterTags } = readingOf(state);
  const indent = indentOf(state, line);
  if (indent - state.blkIndent < 4 || !(isMdx || openContainers > 0 || afterTags === line)) return false;
  return readNested(state, line, end, indent);
}

/** The lines that site generators add to Markdown. Each ends a paragraph. */
function siteMarkup(state: StateBlock, line: number, end: number, silent: boolean): boolean {
  const text = textOf(state, line);
  const indent = indentOf(state, line);
  if (OPENS_INDENTED.test(text)) {
    if (silent) return true;
    let last = line + 1;
    if (/^[:[]/.test(text))
      while (last < end && !state.isEmpty(last) && !/^(?:: |\[)/.test(textOf(state, last))) last++;
    take(state, "paragraph_open", line, last);
    return readNested(state, last, end, indent + 4);
  }
  if (!CONTAINER.test(text)) return false;
  if (silent) return true;
  if (AUTODOC.test(text)) {
    take(state, "autodoc", line, line + 1);
    while (state.line < end && (state.isEmpty(state.line) || indentOf(state, state.line) > indent)) state.line++;
    return true;
  }
  const reading = readingOf(state);
  reading.openContainers = Math.max(0, reading.openContainers + (/\w/.test(text) ? 1 : -1));
  return take(state, "paragraph_open", line, line + 1);
}

/** HTML and JSX are read as prose, but for comments, scripts and listings, which may hold anything. */
function markup(state: StateBlock, line: number, end: number, silent: boolean): boolean {
  const text = textOf(state, line);
  const reading = readingOf(state);
  const raw = RAW_OPENING.exec(text);
  if (raw) {
    const tag = raw[1]?.toLowerCase();
    const closing = tag ? `</${tag}>` : raw[0] === "<!--" ? "-->" : "*/}";
    if (reading.missing.has(closing)) return false;
    const at = state.src.indexOf(closing, state.bMarks[line]);
    if (at < 0) reading.missing.add(closing);
    if (at < 0 || at > (state.eMarks[end - 1] ?? 0)) return false;
    let last = line;
    while ((state.eMarks[last] ?? at) < at) last++;
    // A comment at the start of a line of words is part of their paragraph.
    if (!tag && last === line && !text.trimEnd().endsWith(closing)) return false;
    return silent || take(state, tag === "pre" ? "code_block" : tag ? "script" : "paragraph_open", line, last + 1);
  }
  if (silent) return false;
  if (ONLY_TAGS.test(text)) {
    reading.afterTags = line + 1;
    return take(state, "paragraph_open", line, line + 1);
  }
  if (!reading.isMdx || indentOf(state, line) > 0 || !MODULE_LINE.test(text)) return false;
  let last = line + 1;
  while (last < end && !state.isEmpty(last)) last++;
  return take(state, "script", line, last);
}

/** Inline parsing is off: markdown-it keeps no positions inside a block. */
function createParser() {
  const parser = new MarkdownIt().disable(["reference"]);
  const { ruler } = parser.block;
  const alt = ["paragraph", "blockquote"];
  ruler.before("table", "indented_prose", indentedProse);
  ruler.after("code", "site_markup", siteMarkup, { alt });
  ruler.after("code", "markup", markup, { alt });
  parser.core.ruler.enableOnly(["block"]);
  return parser;
}

let parser: ReturnType<typeof createParser> | undefined;

export function findBlocks(text: string, isMdx: boolean): Block[] {
  parser ??= createParser();
  const reading: Reading = { isMdx, openContainers: 0, afterTags: -1, missing: new Set() };
  const tokens = parser.parse(text, { reading });
  const blocks: Block[] = [];
  let row = 0;
  for (const [index, { type, map, tag, info, content }] of tokens.entries()) {
    if (!map) continue;
    const [start, end] = map;
    const add = (kind: Block["kind"], rest?: Partial<Block>) =>
      blocks.push({ kind, start, end, level: 0, info, ...rest });
    if (type === "paragraph_open") add("prose");
    else if (type === "table_open") row = 0;
    else if (type === "tr_open") add("row", { level: row++ });
    else if (type === "heading_open") add("heading", { level: Number(tag[1]), info: tokens[index + 1]?.content ?? "" });
    else if (type === "fence") add("code", { start: start + 1, end: start + 1 + countLines(content) });
    else if (type === "code_block") add("code");
    else if (type === "script") add("unseen");
    else if (type === "autodoc") add("autodoc");
  }
  return blocks;
}

function countLines(text: string): number {
  let count = text === "" || text.endsWith("\n") ? 0 : 1;
  for (let i = text.indexOf("\n"); i >= 0; i = text.indexOf("\n", i + 1)) count++;
  return count;
}
