import { matchesIn } from "../../../text/matches.ts";
import type { Extent } from "../format.ts";
import { extentOf, type Line, skipLines } from "../lines.ts";

export interface Row extends Extent {
  /** Lines of a drawn table that belong to one row have the same place. */
  place: number;
  cells: Extent[];
}

export const GRID_BORDER = /^\+[-=][-=+]*\+$/;
export const SIMPLE_BORDER = /^=+ +=[= ]*$/;

/** A table drawn with `+---+` or with `=== ===`, whose top border is at `first`. `end` is the line after it. */
export function drawnTable(lines: Line[], first: number): { rows: Row[]; end: number } {
  const top = lines[first] as Line;
  const isGrid = top.text.startsWith("+");
  const columns = matchesIn(top.text, isGrid ? /[-=]+/g : /=+/g);
  const end = isGrid ? skipLines(lines, first, ({ text }) => /^[+|]/.test(text)) : endOfSimpleTable(lines, first);
  const rows: Row[] = [];
  let place = -1;
  for (const line of lines.slice(first, end)) {
    const isBorder = isGrid ? line.text.startsWith("+") : /^[-= ]*$/.test(line.text);
    if (isGrid ? isBorder : !isBorder && (line.indent === top.indent || place < 0)) place++;
    if (isBorder) continue;
    const at = (column: number) => Math.min(line.end, line.start + top.offset - top.start + column);
    const cells = columns.slice(0, line.end - line.start).map(({ 0: rule, index }, column) => ({
      start: at(index),
      end: !isGrid && column === columns.length - 1 ? line.end : at(index + rule.length),
    }));
    rows.push({ start: line.start, end: line.end, place, cells });
  }
  return { rows, end };
}

/** It ends with the first border that a blank line follows. */
function endOfSimpleTable(lines: Line[], first: number): number {
  for (let index = first + 1; index < lines.length; index++) {
    if (SIMPLE_BORDER.test(lines[index]?.text ?? "") && !lines[index + 1]?.text) return index + 1;
  }
  return lines.length;
}

/** The body of a `list-table`, in which `*` opens a row and `-` a cell. */
export function listTable(body: Line[], hasHeader: boolean): Row[] {
  const [first] = body.filter(({ text }) => text);
  const groups: Line[][] = [];
  for (const line of body) {
    if (line.text && line.indent === first?.indent) groups.push([]);
    groups.at(-1)?.push(line);
  }
  return groups.map((group, index) => {
    const extent = extentOf(group) as Extent;
    const cellColumn = (first?.indent ?? 0) + (/^. */.exec(group[0]?.text ?? "")?.[0].length ?? 0);
    const cells: Extent[] = [];
    for (const line of group.filter(({ text }) => text)) {
      const marker = (line === group[0] ? /^. +[-*](?: |$)/ : /^[-*](?: |$)/).exec(line.text);
      if (marker && line.indent <= cellColumn) cells.push({ start: line.offset + marker[0].length, end: line.end });
      else if (cells.length > 0) (cells.at(-1) as Extent).end = line.end;
    }
    return { ...extent, place: index + (hasHeader ? 0 : 1), cells };
  });
}
