import type { Extent } from "./format.ts";

export interface Line extends Extent {
  /** Without the space at both ends, so that it is empty for a blank line. */
  text: string;
  /** Where `text` begins in the page. */
  offset: number;
  /** The column of `text`, with a tab stop at every eighth. */
  indent: number;
}

export function linesOf(page: string, within: Extent = { start: 0, end: page.length }): Line[] {
  let start = within.start;
  return page
    .slice(within.start, within.end)
    .split("\n")
    .map((whole) => {
      const text = whole.trim();
      const lead = text ? whole.length - whole.trimStart().length : 0;
      let indent = 0;
      for (let index = 0; index < lead; index++) indent += whole[index] === "\t" ? 8 - (indent % 8) : 1;
      const line = { start, end: start + whole.length, text, offset: start + lead, indent };
      start = line.end + 1;
      return line;
    });
}

/** The first line from `from` on that fails the test, or else the number of lines. */
export function skipLines(lines: Line[], from: number, passes: (line: Line) => boolean): number {
  let index = from;
  while (index < lines.length && passes(lines[index] as Line)) index++;
  return index;
}

/** From the first line with text on it to the last. Null when all are blank. */
export function extentOf(lines: Line[]): Extent | null {
  const first = lines.find(({ text }) => text);
  const last = lines.findLast(({ text }) => text);
  return first && last ? { start: first.start, end: last.end } : null;
}
