import { inspect, stripVTControlCharacters } from "node:util";
import { oneLine, printable } from "../../text/terminal.ts";
import { type Content, drawWith, type NodeOf, type Renderer, type Report } from "../report.ts";

const COLOURS = { red: "red", amber: "yellow", green: "green", blue: "cyan", grey: "dim" } as const;

/** GitHub Actions obeys these at the start of a line, after blanks too. Code such as `::std::max` is left as it is. */
const WORKFLOW_COMMAND =
  /^([^\S\n]*):(?=:(?:error|warning|notice|debug|echo|(?:end)?group|(?:add|remove|set|save|stop)-)\b)/gim;

export const render = ({ body }: Report, isColoured = false) => asText(body, isColoured);

/** For a terminal, or the log of a CI job. */
export function asText(content: Content, isColoured = false): string {
  const draw = (part: Content) => drawWith("text", renderer, part);
  const join = (parts: Content[], between: string) => parts.map(draw).filter(Boolean).join(between);
  const paint = (style: string, text: string) => {
    const [on, off] = inspect.colors[style] ?? [];
    return isColoured && text ? `\u001b[${on}m${text}\u001b[${off}m` : text;
  };
  const quote = (text: string) =>
    printable(text)
      .trimEnd()
      .replace(/^/gm, `${paint("dim", "|")} `)
      .replaceAll("##[", "## [");

  const renderer: Renderer = {
    text: oneLine,
    code: ({ text }) => paint("cyan", oneLine(text)),
    prose: ({ text }) => oneLine(text),
    place: ({ text }) => paint("cyan", oneLine(text)),
    verbatim: ({ text }) => text,
    warning: ({ text }) => `\n  ${paint("red", oneLine(text))}`,
    strong: ({ content }) => paint("bold", draw(content)),
    soft: ({ content }) => paint("dim", draw(content)),
    badge: ({ content, tone }) => paint(COLOURS[tone], draw(content)),
    link: ({ content }) => draw(content),
    tags: ({ parts }) => join(parts, " "),
    lines: ({ parts }) => join(parts, "\n"),
    stack: ({ parts }) => join(parts, "\n\n"),
    heading: ({ title }) => paint("bold", oneLine(title)),
    section({ title, body }) {
      const drawn = draw(body);
      return drawn && `${paint("bold", oneLine(title))}\n${drawn}`;
    },
    list({ items, isBulleted }) {
      const drawn = items.map(draw).filter(Boolean).map(indent);
      return drawn.map((item) => (isBulleted ? item.replace(/^ /, "-") : item)).join("\n");
    },
    facts({ pairs }) {
      const drawn = pairs.map(([label, value]) => [label, draw(value)]).filter(([, value]) => value);
      return drawn.map(([label, value]) => `${paint("dim", `${label}:`)} ${value}`).join("\n");
    },
    table({ header, rows, look }) {
      if (rows.length === 0) return "";
      const titles = header.map(({ title }) => (look ? title : paint("dim", title)));
      return layOut([...(look === "bare" ? [] : [titles]), ...rows.map(({ cells }) => cells.map(draw))], look);
    },
    details({ label, summary, body }) {
      const [first, ...rest] = [label, summary, body].map(draw).filter(Boolean);
      return [first, ...rest.map((part) => indent(part.replaceAll("\n\n", "\n")))].join("\n");
    },
    filter: ({ content }) => draw(content),
    excerpt: ({ text }) => quote(text),
    output: ({ text }) => (text ? quote(text) : ""),
    edit: (edit) => quote(`${edit.old.replace(/^/gm, "-")}\n${edit.new.replace(/^/gm, "+")}`),
    figures: () => "",
    funnel: () => "",
    bar: () => "",
  };
  return draw(content).replace(WORKFLOW_COMMAND, "$1: ");
}

const indent = (text: string) => text.replace(/^(?=.)/gm, "  ");

function layOut(rows: string[][], look: NodeOf<"table">["look"]): string {
  const widthOf = (cell = "") => stripVTControlCharacters(cell).length;
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, widthOf(row[column])), 0),
  );
  const padded = rows.map((row) => row.map((cell, column) => cell + " ".repeat((widths[column] ?? 0) - widthOf(cell))));
  if (look !== "piped") return padded.map((row) => row.join("  ").trimEnd()).join("\n");
  const [header, ...body] = padded.map((row) => `| ${row.join(" | ")} |`);
  return [header, `|${widths.map((width) => "-".repeat(width + 2)).join("|")}|`, ...body].join("\n");
}
