import type { Extent, Format, Outline } from "./format.ts";
import { extentOf, type Line, linesOf, skipLines } from "./lines.ts";
import { addLink, addRegion, emptyOutline, hide, trimmed } from "./outline.ts";
import { readInline } from "./rst/inline.ts";
import { drawnTable, GRID_BORDER, listTable, type Row, SIMPLE_BORDER } from "./rst/tables.ts";
import { bodyOf, listingLanguage, readArgument, readEntry } from "./sphinx.ts";

const ADORNMENT = /^([!-/:-@[-`{-~])\1+$/;
const LIST_MARKER = /^(?:[-*+•]|\(?(?:\d+|#|[a-z])[.)]|:[\w][^:`]*:) +/;
const EXPLICIT = /^\.\.(?: |$)/;
const DIRECTIVE = /^\.\. +(?:\|[^|]+\| +)?([\w.+-]+(?::[\w.+-]+)*) ?::(?: +|$)/;
const TARGET = /^\.\. +_(?:`([^`]+)`|((?:[^:\\]|\\.|:(?=\S))+)):(?: +|$)/;
const OPTION = /^:([\w-]+):(?: +(.*))?$/;
const LOOKS_LIKE_PYTHON = /^[ \t]*(?:(?:from [\w.]+ )?import \w|(?:async )?def \w|class \w|@\w|[\w.]+ = |[\w.]+\()/m;

export const rst: Format = {
  extensions: ["rst", "rest"],
  mayInclude: (text) => /include\s*::/i.test(text),
  outline(text) {
    const outline = emptyOutline();
    readRst(text, outline, { start: 0, end: text.length });
    return outline;
  },
};

/** Adds what a part of a page holds to the page's outline. */
export function readRst(page: string, outline: Outline, part: Extent): void {
  new BlockReader(page, outline, linesOf(page, part)).read();
}

/** Indented text is read like any other, so it needs no stack. Each method takes a line's index, and gives the next one to read. */
class BlockReader {
  private readonly page: string;
  private readonly outline: Outline;
  private readonly lines: Line[];
  /** Adornments in the order of their first use, which is what gives a title its depth. */
  private readonly styles: string[] = [];
  /** What the last `highlight` directive set. */
  private language = "";

  constructor(page: string, outline: Outline, lines: Line[]) {
    this.page = page;
    this.outline = outline;
    this.lines = lines;
  }

  read(): void {
    for (let index = 0; index < this.lines.length; ) index = this.block(index, this.lines[index] as Line);
  }

  private block(index: number, line: Line): number {
    const { lines } = this;
    const { text } = line;
    if (!text) return index + 1;
    if (EXPLICIT.test(text)) return this.explicit(index, line);
    if (GRID_BORDER.test(text) || SIMPLE_BORDER.test(text)) {
      const { rows, end } = drawnTable(lines, index);
      this.rows(rows);
      return end;
    }
    const next = lines[index + 1];
    if (ADORNMENT.test(text) && text !== "::" && text !== ">>>") {
      if (!next?.text || lines[index + 2]?.text !== text) return index + 1;
      this.title(next, text.slice(0, 2));
      return index + 3;
    }
    if (next?.indent === line.indent && ADORNMENT.test(next.text) && next.text.length >= Math.min(4, text.length)) {
      this.title(line, next.text.charAt(0));
      return index + 2;
    }
    if (!text.startsWith(">>>")) return this.paragraph(index, line);
    return this.listing(
      index,
      skipLines(lines, index, ({ text }) => text !== ""),
      "pycon",
    );
  }

  private title(line: Line, style: string): void {
    if (!this.styles.includes(style)) this.styles.push(style);
    const region = addRegion(this.outline, "heading", line, this.styles.indexOf(style) + 1);
    region.label = readInline(this.page, this.outline, region);
    this.outline.anchors.push({ offset: line.start, title: region.label, id: null, marks: "" });
  }

  private paragraph(index: number, line: Line): number {
    const marker = LIST_MARKER.exec(line.text)?.[0] ?? "";
    // The text of a field may go on at any depth.
    const indent = line.indent + (marker.startsWith(":") ? 1 : marker.length);
    const goesOn = (next: Line) => (marker ? next.indent >= indent : next.indent === indent);
    const end = skipLines(
      this.lines,
      index + 1,
      (next) => next.text !== "" && goesOn(next) && !EXPLICIT.test(next.text),
    );
    const last = this.lines[end - 1] as Line;
    readInline(this.page, this.outline, addRegion(this.outline, "prose", { start: line.start, end: last.end }));
    return last.text.endsWith("::") ? this.listing(end, this.endOfIndented(end, Math.max(indent, last.indent))) : end;
  }

  private endOfIndented(from: number, indent: number): number {
    return skipLines(this.lines, from, (line) => !line.text || line.indent > indent);
  }

  private listing(from: number, end: number, language = ""): number {
    const extent = extentOf(this.lines.slice(from, end));
    if (extent) addRegion(this.outline, "code", extent, 0, language || this.guessLanguage(extent));
    return end;
  }

  /** Sphinx takes a listing with no language for Python if it parses as such. */
  private guessLanguage({ start, end }: Extent): string {
    const code = this.page.slice(start, end).trimStart();
    if (code.startsWith(">>>")) return "pycon";
    if (code.startsWith("$ ")) return "console";
    return this.language || (LOOKS_LIKE_PYTHON.test(code) ? "python" : "");
  }

  private rows(rows: Row[]): void {
    for (const row of rows) {
      const region = addRegion(this.outline, "row", row, row.place);
      region.cells = row.cells.map((cell) => trimmed(this.page, cell));
      readInline(this.page, this.outline, region);
    }
  }

  /** What begins with two dots: a directive, a target, a footnote, or else a comment. */
  private explicit(index: number, line: Line): number {
    const directive = DIRECTIVE.exec(line.text);
    if (directive) return this.directive(index, line, directive[1]?.toLowerCase() ?? "", directive[0].length);
    if (/^\.\. +\[/.test(line.text)) return this.paragraph(index, line);
    const isEmpty = line.text === ".." && !this.lines[index + 1]?.text;
    const target = TARGET.exec(line.text);
    const end =
      isEmpty || target
        ? skipLines(this.lines, index + 1, (next) => next.indent > line.indent && !EXPLICIT.test(next.text))
        : this.endOfIndented(index + 1, line.indent);
    const last = extentOf(this.lines.slice(index, end))?.end ?? line.end;
    const rest = trimmed(this.page, { start: line.offset + (target?.[0].length ?? 2), end: last });
    const text = this.page.slice(rest.start, rest.end);
    if (!target) this.outline.comments.push({ start: line.offset, end: last, text });
    else if (!text) this.label(target[1] ?? target[2] ?? "", line);
    else if (!text.endsWith("_")) addLink(this.outline, text, rest.start);
    return end;
  }

  private label(id: string, line: Line): void {
    this.outline.anchors.push({
      offset: line.start,
      title: null,
      id: id.replaceAll("\\", ""),
      marks: "",
      isLabel: true,
    });
  }

  private directive(index: number, line: Line, name: string, markerLength: number): number {
    const { lines, outline } = this;
    const argument = line.text.slice(markerLength);
    const body = bodyOf(name);
    const belongs = (next: Line) => next.indent > line.indent;
    const wraps = (next: Line) => belongs(next) && !OPTION.test(next.text) && !EXPLICIT.test(next.text);
    const afterArgument = argument && body === "prose" ? skipLines(lines, index + 1, wraps) : index + 1;
    const afterOptions = skipLines(lines, afterArgument, (next) => belongs(next) && OPTION.test(next.text));
    const options = new Map(
      lines.slice(afterArgument, afterOptions).map(({ text }) => {
        const [, key, value = ""] = OPTION.exec(text) ?? [];
        return [key, value];
      }),
    );
    const label = options.get("name") ?? options.get("label");
    if (label) this.label(label, line);
    if (name === "highlight")
      this.language = /^(?:none|default)$/.test(argument) ? "" : listingLanguage(name, argument);
    if (name.startsWith("auto") || name === "raw") outline.isPartlyGenerated = true;
    if (body === "prose") {
      const region = addRegion(outline, "prose", { start: line.start, end: lines[afterArgument - 1]?.end ?? line.end });
      const offset = line.offset + markerLength;
      if (readArgument(outline, region, name, argument, offset)) hide(region, region.start, region.end);
      else readInline(this.page, outline, region, offset);
      if (name !== "list-table") return afterOptions;
    }
    const end = this.endOfIndented(afterOptions, line.indent);
    if (body === "listing") this.listing(afterOptions, end, listingLanguage(name, argument));
    else if (body === "prose") this.rows(listTable(lines.slice(afterOptions, end), options.has("header-rows")));
    else if (body === "entries") {
      for (const entry of lines.slice(afterOptions, end)) readEntry(outline, name, entry);
    }
    return end;
  }
}
