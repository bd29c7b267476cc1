import MarkdownIt from "markdown-it";
import type { Anchor } from "../format.ts";

const CUSTOM_ID = /\s?(?:\{:? ?#([^\s{}]+)[^{}]*\}|\[#([\w-]+)\]|\{\/\* ?#?([\w-]+) ?\*\/\}|<!-- ?#([\w-]+) ?-->)$/;

let parser: InstanceType<typeof MarkdownIt> | undefined;

function withoutMarkup(source: string): string {
  if (!/[\\`*_~[<&]/.test(source)) return source;
  parser ??= new MarkdownIt({ html: true });
  // The page's link definitions are out of sight here, so a reference is given a destination.
  const tokens = parser.parseInline(source.replace(/\]\[[^[\]]*\]/g, "]()"), {})[0]?.children ?? [];
  return tokens.map(({ type, content }) => (type === "html_inline" || type === "image" ? "" : content)).join("");
}

/** `source` is the heading without its `#` marks. */
export function headingAnchor(source: string, offset: number): Anchor & { title: string } {
  const [marks = "", ...ids] = CUSTOM_ID.exec(source) ?? [];
  const title = withoutMarkup(source.slice(0, source.length - marks.length));
  return { offset, title, id: ids.find(Boolean) ?? null, marks };
}
