import { blocks, codeBlock, markdownCode, markdownTable, markdownText } from "../../text/markdown.ts";
import { printable } from "../../text/terminal.ts";
import { type Content, drawWith, type Renderer, type Report, splitProse } from "../report.ts";

export const render = ({ body }: Report) => asMarkdown(body);

/** Outside text renders as itself, and mentions nobody. `level` is that of the outermost sections. */
export function asMarkdown(content: Content, level = 2): string {
  const draw = (part: Content) => drawWith("markdown", renderer, part);
  const join = (parts: Content[], between: string) => parts.map(draw).filter(Boolean).join(between);
  const titled = (title: string, depth: number) => `${"#".repeat(depth)} ${markdownText(title.replace(/:$/, ""))}`;
  const bulleted = (items: string[]) => items.map((item) => `- ${item.replaceAll("\n", "\n  ")}`).join("\n");

  const renderer: Renderer = {
    text: markdownText,
    code: ({ text }) => markdownCode(text),
    prose: ({ text }) => draw(splitProse(text)),
    place: ({ text }) => markdownCode(text),
    verbatim: ({ text }) => text,
    warning: ({ text }) => `\n${markdownText(text)}`,
    strong: ({ content }) => `**${draw(content)}**`,
    soft: ({ content }) => draw(content),
    badge: ({ content }) => draw(content),
    link: ({ content }) => draw(content),
    tags: ({ parts }) => join(parts, " "),
    lines: ({ parts }) => join(parts, "\n"),
    stack: ({ parts }) => join(parts, "\n\n"),
    heading: ({ title, isTitle }) => titled(title, isTitle ? 1 : level),
    section({ title, body }) {
      const drawn = asMarkdown(body, level + 1);
      return drawn && blocks(titled(title, level), drawn);
    },
    list: ({ items }) => bulleted(items.map(draw).filter(Boolean)),
    facts: ({ pairs }) => bulleted(pairs.flatMap(([label, value]) => (draw(value) ? `${label}: ${draw(value)}` : []))),
    table({ header, rows }) {
      const drawn = rows.map(({ cells }) => cells.map((cell) => draw(cell).replace(/\n+/g, " ")));
      return rows.length > 0
        ? markdownTable(
            header.map(({ title }) => title),
            drawn,
          )
        : "";
    },
    details({ label, summary, body }) {
      const title = draw(label);
      return blocks(title && `### ${title}`, draw(summary), draw(body));
    },
    filter: ({ content }) => draw(content),
    excerpt: ({ text }) => text && codeBlock(printable(text)),
    output: ({ text }) => (text ? codeBlock(printable(text)) : ""),
    edit({ file, old, new: now }) {
      return codeBlock(printable([`--- ${file}`, old.replace(/^/gm, "-"), now.replace(/^/gm, "+")].join("\n")), "diff");
    },
    figures: () => "",
    funnel: () => "",
    bar: () => "",
  };
  return draw(content);
}
