import { markdownCode, markdownTable, markdownText } from "../text/markdown.ts";
import { oneLine, printable } from "../text/terminal.ts";
import type { Painter } from "./paint.ts";

/** The few shapes that reports on runs are made of. Each escapes the text that it is given. */
export interface Layout {
  plain(text: string): string;
  code(text: string): string;
  heading(text: string): string;
  /** Many lines of outside text, set off from ours. */
  quote(text: string): string;
  table(header: string[], rows: string[][]): string;
}

const indent = (text: string, margin: string) => printable(text).trimEnd().replace(/^/gm, margin);

const markdownLayout: Layout = {
  plain: markdownText,
  code: markdownCode,
  heading: (text) => `## ${markdownText(text)}`,
  quote: (text) => `\n${indent(text, "    ")}`,
  table: (header, rows) =>
    markdownTable(
      header,
      rows.map((row) => row.map(markdownText)),
    ),
};

function textLayout(paint: Painter): Layout {
  return {
    plain: oneLine,
    code: (text) => paint("cyan", oneLine(text)),
    heading: (text) => paint("bold", oneLine(text)),
    quote: (text) => indent(text, "| ").replaceAll("##[", "## ["),
    table(header, rows) {
      const cells = [header, ...rows].map((row) => row.map(oneLine));
      const widths = header.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
      const lines = cells.map((row) =>
        row
          .map((cell, column) => cell.padEnd(widths[column] ?? 0))
          .join("  ")
          .trimEnd(),
      );
      return lines.map((line, index) => (index === 0 ? paint("dim", line) : line)).join("\n");
    },
  };
}

/** The text and Markdown views of a report that is written once. */
export function viewsOf<Result>(render: (result: Result, layout: Layout) => string) {
  return {
    text: (result: Result, paint: Painter) => render(result, textLayout(paint)),
    markdown: (result: Result) => render(result, markdownLayout),
  };
}
