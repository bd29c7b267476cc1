import type { Extent } from "../format.ts";

// CommonMark's blocks and GitHub's tables, with what site generators add. markdown-it finds the same blocks in plain
// Markdown, but takes four times as long, and every run of `check` with an empty cache would pay for that.

/** A run of whole lines. */
export interface Block extends Extent {
  /** `directive` is a line that opens a MyST directive or is mkdocstrings' `:::`, and `script` is code that nobody sees. */
  kind: "prose" | "heading" | "row" | "code" | "directive" | "script";
  /** A heading's depth, or a row's place in its table. */
  level: number;
  /** A heading's text, or what follows the marks of a fence or a directive. */
  info: string;
  infoOffset: number;
}

const QUOTE = -1;
const MAX_DEPTH = 40;
const LIST_MARKER = /^(?:[-+*]|(\d{1,9})[.)])(?=[ \t]|$)/;
const RULE = /^(?:-[- \t]*|\*[* \t]*|_[_ \t]*)$/;
const FENCE = /^(?:(`{3,})[^`]*$|(~{3,}))/;
const TABLE_RULE = /^\|? *:?-+:? *(?:\| *:?-+:? *)*\|?$/;
/** MkDocs' admonitions, tabs and definitions, and footnotes: what is indented below them is prose. */
const OPENS_INDENTED = /^(?:(?:!!!|\?\?\?\+?)(?: ?"| \w| ?\w+(?: |$))|===[+!]* +["']|: {1,3}\S|\[\^[^\]]+\]:)/;
/** mkdocstrings names an object by its dotted path or its signature, where a container has a plain word. */
const AUTODOC = /^::: +[A-Za-z_]\w*(?:(?:\.\w+)+|\(.*\))$/;
const CONTAINER = /^(?::{3,}|\/{3,}(?= |$))/;
const PROSE_DIRECTIVE =
  /^(?:\{(?:note|tip|hint|warning|caution|danger|attention|important|error|seealso|admonition|dropdown|card|margin|sidebar|topic|figure|only|deprecated|version\w+|(?:tab|grid|py:)[\w-]*)\}|mdx-code-block)/;
const ONLY_TAGS = /^(?:<\/?[A-Za-z][\w.-]*(?:\s[^<>]*)?\/?>\s*)+$|^\{[%{].*[%}]\}$/;
const RAW_OPENING = /^(?:<!--|\{\/\*|<(script|style|pre)(?=[\s>]|$))/i;
const MODULE_LINE = /^(?:import\s+(?:["'{*]|\w+(?:,|\s+from\s))|export\s+(?:const|function|default|\{))/;

/** In MDX, indentation nests components and never marks code. */
export function findBlocks(page: string, from: number, isMdx: boolean): Block[] {
  return new BlockScanner(page, isMdx).scan(from);
}

const countCells = (row: string) => row.replace(/^\||\|$/g, "").split(/(?<!\\)\|/).length;

class BlockScanner {
  private readonly page: string;
  private readonly isMdx: boolean;
  private readonly blocks: Block[] = [];
  /** The quotes that are open, and the width of each list item or admonition, outermost first. */
  private readonly nesting: number[] = [];
  /** The marks that close the open `:::` containers, and the fences that hold prose. */
  private readonly containers: string[] = [];
  /** Closing marks that the rest of the page lacks, so that each is searched for in vain only once. */
  private readonly missing = new Set<string>();
  /** What the last line leaves open. */
  private open: "paragraph" | "table" | "tags" | "fence" | "indented" | "options" | "module" | "item" | null = null;
  private fence = "";
  /** The text of the open paragraph's last line. */
  private lastText = "";
  private line: Extent = { start: 0, end: 0 };
  /** The first character of the line that is still to be read, and its column. */
  private at = 0;
  private column = 0;
  /** The column at which the innermost container's content begins. */
  private margin = 0;

  constructor(page: string, isMdx: boolean) {
    this.page = page;
    this.isMdx = isMdx;
  }

  scan(from: number): Block[] {
    for (let start = from; start < this.page.length; start = this.line.end + 1) {
      this.line = { start, end: this.endOfLine(start) };
      this.at = start;
      this.column = this.margin = 0;
      this.advance(0);
      this.readLine();
    }
    return this.blocks;
  }

  private endOfLine(offset: number): number {
    const end = this.page.indexOf("\n", offset);
    return end < 0 ? this.page.length : end;
  }

  /** Passes over a marker of that length and the space after it. */
  private advance(length: number): void {
    this.at += length;
    this.column += length;
    for (let next = this.page[this.at]; next === " " || next === "\t"; next = this.page[++this.at]) {
      this.column += next === " " ? 1 : 4 - (this.column % 4);
    }
  }

  private passQuote(): void {
    const after = this.column + 1;
    this.advance(1);
    this.margin = Math.min(this.column, after + 1);
  }

  private get isBlank(): boolean {
    return this.at >= this.line.end;
  }

  private get isIndented(): boolean {
    return this.column - this.margin >= 4;
  }

  private get last(): Block {
    return this.blocks.at(-1) as Block;
  }

  /** How many of the open containers the line stays in. */
  private passNesting(): number {
    let depth = 0;
    for (const width of this.nesting) {
      if (width === QUOTE) {
        if (this.page[this.at] !== ">") break;
        this.passQuote();
      } else if (this.isBlank || this.column >= this.margin + width) this.margin += width;
      else break;
      depth++;
    }
    return depth;
  }

  private readLine(): void {
    let depth = this.passNesting();
    if (depth === this.nesting.length && this.continuesListing()) return;
    // A list item with nothing on its first line ends at a blank one.
    if (this.open === "item" && this.isBlank) depth = Math.min(depth, this.nesting.length - 1);
    if (this.open !== "paragraph" && depth < this.nesting.length) this.open = null;
    while (!this.isBlank) {
      const text = this.page.slice(this.at, this.line.end).trimEnd();
      const isInside = depth === this.nesting.length;
      const width = depth < MAX_DEPTH ? this.openContainer(text, isInside) : null;
      if (width === null) {
        if (this.readLeaf(text, isInside)) this.nesting.length = depth;
        if (this.open !== "fence" && OPENS_INDENTED.test(text) && depth < MAX_DEPTH)
          this.nesting[depth] = this.column - this.margin + 4;
        return;
      }
      this.nesting.length = depth++;
      this.nesting.push(width);
      this.open = width !== QUOTE && this.isBlank ? "item" : null;
      if (this.isBlank) return;
    }
    this.nesting.length = depth;
    this.open = null;
  }

  private continuesListing(): boolean {
    if (this.open === "fence") {
      const isClosing =
        this.page.startsWith(this.fence, this.at) &&
        (this.isMdx || !this.isIndented) &&
        /^(?:`+|~+)\s*$/.test(this.page.slice(this.at, this.line.end));
      if (isClosing) this.open = null;
      else this.last.end = this.line.end;
      return true;
    }
    if (this.open === "module" ? this.isBlank : this.open !== "indented" && this.open !== "options") return false;
    if (this.isBlank) return true;
    if (this.open === "options" && this.column > this.margin) return true;
    if (this.open !== "module" && !this.isIndented) return false;
    this.last.end = this.line.end;
    return true;
  }

  /** Passes the marker of a container that opens here, and gives its width. */
  private openContainer(text: string, isInside: boolean): number | null {
    const { margin, column } = this;
    if (this.isIndented && !this.isMdx) {
      if (this.open === "paragraph" || (this.open !== "tags" && this.containers.length === 0)) return null;
      this.margin = column;
      return column - margin;
    }
    if (text[0] === ">") {
      this.passQuote();
      return QUOTE;
    }
    const marker = LIST_MARKER.exec(text);
    if (!marker || isRule(text)) return null;
    const { length } = marker[0];
    if (this.open === "paragraph" && isInside && (text.length === length || Number(marker[1] ?? 1) !== 1)) return null;
    this.advance(length);
    this.margin = this.isBlank || this.column - column - length > 4 ? column + length + 1 : this.column;
    return this.margin - margin;
  }

  private add(kind: Block["kind"], open: typeof this.open, level = 0, info = "", infoOffset = this.at): true {
    this.blocks.push({ kind, start: this.line.start, end: this.line.end, level, info, infoOffset });
    this.open = open;
    return true;
  }

  /** False when the line only goes on with a paragraph, which it may do from outside that paragraph's containers. */
  private readLeaf(text: string, isInside: boolean): boolean {
    const inParagraph = this.open === "paragraph";
    if (this.isIndented && !this.isMdx) {
      if (!inParagraph) return this.add("code", "indented");
    } else if (/^[^\p{L}]/u.test(text) && ((inParagraph && isInside && this.underline(text)) || this.readMarked(text)))
      return true;
    this.lastText = text;
    if (inParagraph) {
      this.last.end = this.line.end;
      return false;
    }
    if (this.open === "table") return this.add("row", "table", this.last.level + 1);
    if (this.isMdx && this.column === 0 && MODULE_LINE.test(text)) return this.add("script", "module");
    return this.add("prose", ONLY_TAGS.test(text) ? "tags" : "paragraph");
  }

  /** A line that makes a heading of the paragraph above it, or a table's header of that paragraph's last line. */
  private underline(text: string): boolean {
    const { last, line, page } = this;
    if (/^(?:=+|-+)$/.test(text)) {
      Object.assign(last, {
        kind: "heading",
        level: text[0] === "=" ? 1 : 2,
        info: page.slice(last.infoOffset, last.end).trim(),
      });
      this.open = null;
      return true;
    }
    if (
      !this.lastText.includes("|") ||
      !TABLE_RULE.test(text.replace(/\s+/g, " ")) ||
      countCells(text) !== countCells(this.lastText)
    )
      return false;
    const start = page.lastIndexOf("\n", line.start - 2) + 1;
    if (start > last.start) this.blocks.push({ ...last, start, kind: "row" });
    Object.assign(last, start > last.start ? { end: start - 1 } : { kind: "row" });
    this.open = "table";
    return true;
  }

  /** The lines that begin with a mark, and end a paragraph. */
  private readMarked(text: string): boolean {
    const hashes = /^#{1,6}(?=[ \t]|$)/.exec(text)?.[0].length;
    if (hashes)
      return this.add(
        "heading",
        null,
        hashes,
        text
          .slice(hashes)
          .replace(/[ \t]#+$/, "")
          .trim(),
      );
    if (text === this.containers.at(-1) || isRule(text)) {
      if (!isRule(text)) this.containers.pop();
      this.open = null;
      return true;
    }
    const fence = FENCE.exec(text);
    const marks = fence?.[1] ?? fence?.[2] ?? CONTAINER.exec(text)?.[0];
    if (marks) return this.openFenced(text, marks);
    if (OPENS_INDENTED.test(text)) return this.add("prose", /^[:[]/.test(text) ? "paragraph" : null);
    return this.readRaw(text);
  }

  private openFenced(text: string, marks: string): true {
    const info = text.slice(marks.length).trimStart();
    const infoOffset = this.at + text.length - info.length;
    if (AUTODOC.test(text)) return this.add("directive", "options", 0, info, infoOffset);
    if (/^[:/]/.test(marks) || PROSE_DIRECTIVE.test(info)) {
      if (info) this.containers.push(marks);
      else this.containers.pop();
      return this.add(/^\{[\w:-]+\}/.test(info) ? "directive" : "prose", null, 0, info, infoOffset);
    }
    this.fence = marks;
    this.add("code", "fence", 0, info, infoOffset);
    this.last.start = this.line.end + 1;
    return true;
  }

  /** HTML and JSX are read as prose, but for comments, scripts and listings, which may hold anything. */
  private readRaw(text: string): boolean {
    const opening = RAW_OPENING.exec(text);
    if (!opening) return false;
    const tag = opening[1]?.toLowerCase();
    const closing = tag ? `</${tag}>` : opening[0] === "<!--" ? "-->" : "*/}";
    const close = this.missing.has(closing) ? -1 : this.page.indexOf(closing, this.at);
    if (close < 0) this.missing.add(closing);
    // A comment at the start of a line of words is a part of their paragraph.
    if (close < 0 || (!tag && close < this.line.end && !text.endsWith(closing))) return false;
    this.line.end = this.endOfLine(close);
    return this.add(tag === "pre" ? "code" : tag ? "script" : "prose", null);
  }
}

function isRule(text: string): boolean {
  return RULE.test(text) && text.replace(/\s/g, "").length >= 3;
}
