import { matchesIn } from "../../text/matches.ts";
import { readInline } from "./asciidoc/inline.ts";
import type { Extent, Format, Outline } from "./format.ts";
import { extentOf, type Line, linesOf, skipLines } from "./lines.ts";
import { addLink, addRegion, emptyOutline, trimmed } from "./outline.ts";

const TITLE = /^(={1,6}|#{1,6}) +(?=\S)/;
const DELIMITER = /^(?:([-.+/=*_])\1{3,}|--|[|,:!]={3,}|```[\w+#-]*)$/;
const ATTRIBUTES = /^\[(?:[\w#.%,"'][^\n]*|\[[^[\]]+\])?\]$/;
const BLOCK_ID = /^\[\[([^,\]]+)|^\[[\w.%-]*#([\w:-]+)|[[,] ?id="?([\w:.-]+)/;
const SETTING = /^:(!?[\w-]+!?):(?: +(.*))?$/;
const INCLUDE = /^include::([^[\s][^[]*)\[.*\]$/;
const CONDITION = /^(?:ifn?def|ifeval|endif)::/;
const LIST_MARKER = /^(?:\*+|-|\.+|\d+\.|<(?:\d+|\.)>) |\S(?:::|;;)(?: |$)/;

export const asciidoc: Format = {
  extensions: ["adoc", "asciidoc"],
  outline: (text) => new BlockReader(text).read(),
};

const isComment = (text: string) => /^\/\/(?!\/)/.test(text);
const standsAlone = ({ text, indent }: Line) =>
  indent === 0 &&
  (text === "+" || isComment(text) || [DELIMITER, ATTRIBUTES, INCLUDE, CONDITION].some((form) => form.test(text)));

/** Blocks that hold other blocks are read through, so it needs no stack. Each method takes a line's index, and gives the next one to read. */
class BlockReader {
  private readonly page: string;
  private readonly outline = emptyOutline();
  private readonly lines: Line[];
  /** The lines in square brackets above the block that comes next. */
  private attributes: Line[] = [];

  constructor(page: string) {
    this.page = page;
    this.lines = linesOf(page);
  }

  read(): Outline {
    for (let index = 0; index < this.lines.length; ) {
      const line = this.lines[index] as Line;
      index = this.readsAhead(line) ? index + 1 : this.block(index, line);
    }
    this.takeAttributes();
    return this.outline;
  }

  /** Whether the line is no block itself, and at most tells of what follows. */
  private readsAhead(line: Line): boolean {
    const { outline } = this;
    const { text } = line;
    if (line.indent > 0) return false;
    const setting = SETTING.exec(text);
    if (setting) outline.settings[setting[1] ?? ""] = setting[2] ?? "";
    else if (isComment(text)) outline.comments.push({ start: line.start, end: line.end, text: text.slice(2).trim() });
    else if (ATTRIBUTES.test(text)) this.attributes.push(line);
    else if (INCLUDE.test(text)) this.include(line);
    else if (/^\.[^\s.]/.test(text)) readInline(this.page, outline, addRegion(outline, "prose", line), line.start + 1);
    else return text === "" || text === "+" || CONDITION.test(text);
    return true;
  }

  private include(line: Line, within?: "listing"): void {
    const target = INCLUDE.exec(line.text)?.[1];
    if (!target) return;
    if (!within && /[{$:]/.test(target)) this.outline.isPartlyGenerated = true;
    addLink(this.outline, target, line.offset + "include::".length, "include", within);
  }

  /** A section takes the id that is given above it. For any other block, that id is an anchor of its own. */
  private takeAttributes(isSection = false): { id: string | null; list: string } {
    const ids = this.attributes.flatMap(({ text, start }) => {
      const id = BLOCK_ID.exec(text)?.slice(1).find(Boolean);
      return id ? [{ offset: start, title: null, id, marks: "" }] : [];
    });
    const own = isSection ? ids.pop() : undefined;
    for (const anchor of ids) this.outline.anchors.push(anchor);
    const list = this.attributes.findLast(({ text }) => !text.startsWith("[["))?.text ?? "";
    this.attributes = [];
    return { id: own?.id ?? null, list };
  }

  private block(index: number, line: Line): number {
    const { lines, outline, page } = this;
    const title = line.indent === 0 ? TITLE.exec(line.text) : null;
    const { id, list } = this.takeAttributes(title !== null);
    if (title) {
      const region = addRegion(outline, "heading", line, title[1]?.length);
      region.label = readInline(page, outline, region, line.start + title[0].length);
      outline.anchors.push({ offset: line.start, title: region.label, id, marks: "" });
      return index + 1;
    }
    const language =
      /^\[(?:source)?[^,\]]*, *([\w+#-]+)(?=[,\]])/.exec(list)?.[1] ?? outline.settings["source-language"] ?? "";
    if (line.indent === 0 && DELIMITER.test(line.text)) return this.delimited(index, line, language);
    const isListing = /^\[(?:source|listing|literal)\b/.test(list) || (line.indent > 0 && !LIST_MARKER.test(line.text));
    const end = skipLines(
      lines,
      index + 1,
      (next) => next.text !== "" && !standsAlone(next) && (isListing || !LIST_MARKER.test(next.text)),
    );
    const extent = { start: line.start, end: lines[end - 1]?.end ?? line.end };
    if (isListing) addRegion(outline, "code", extent, 0, list ? language.toLowerCase() : "");
    else readInline(page, outline, addRegion(outline, "prose", extent));
    return end;
  }

  private delimited(index: number, { text, start }: Line, language: string): number {
    if (/^(?:[=*_]|--$)/.test(text)) return index + 1;
    const closing = text.startsWith("```") ? "```" : text;
    const end = skipLines(this.lines, index + 1, (line) => line.text !== closing || line.indent > 0);
    const body = this.lines.slice(index + 1, end);
    const extent = extentOf(body);
    if (!extent) return end + 1;
    if (text.startsWith("/")) {
      const words = this.page.slice(extent.start, extent.end).trim();
      this.outline.comments.push({ start, end: this.lines[end]?.end ?? extent.end, text: words });
    } else if (text.endsWith("=")) this.table(body);
    else if (!text.startsWith("+")) {
      addRegion(this.outline, "code", extent, 0, (text.startsWith("`") ? text.slice(3) : language).toLowerCase());
      for (const line of body) this.include(line, "listing");
    }
    return end + 1;
  }

  /** A cell begins at a bar, wherever that stands. The first line, or else the first run of lines, tells how many make a row. */
  private table(body: Line[]): void {
    const barsIn = ({ text, offset }: Line) => matchesIn(text, /(?<!\\)\|/g).map(({ index }) => offset + index);
    const first = skipLines(body, 0, ({ text }) => !text);
    const inFirstLine = barsIn(body[first] as Line).length;
    const firstRun = body.slice(
      first,
      skipLines(body, first, ({ text }) => text !== ""),
    );
    const width = inFirstLine > 1 ? inFirstLine : firstRun.flatMap(barsIn).length;
    const rows: (Extent & { bars: number[] })[] = [];
    for (const line of body.filter(({ text }) => text)) {
      const bars = barsIn(line);
      const row = rows.at(-1);
      if (!row || (bars.length > 0 && row.bars.length >= width)) rows.push({ start: line.start, end: line.end, bars });
      else {
        row.end = line.end;
        for (const bar of bars) row.bars.push(bar);
      }
    }
    for (const [place, { bars, ...extent }] of rows.entries()) {
      const region = addRegion(this.outline, "row", extent, place);
      region.cells = bars.map((bar, index) =>
        trimmed(this.page, { start: bar + 1, end: bars[index + 1] ?? extent.end }),
      );
      readInline(this.page, this.outline, region);
    }
  }
}
