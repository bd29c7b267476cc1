import MarkdownIt from "markdown-it";
import { blank } from "../../text/lines.ts";

/** A run of whole lines in a Markdown text. Lines count from 0, and `end` is past the last. */
export interface Block {
  kind: "prose" | "heading" | "row" | "code";
  start: number;
  end: number;
  /** A heading's depth. */
  level: number;
  /** A heading's text, or the language of a fence. */
  label: string;
}

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n[\s\S]*?\n\1[ \t]*(?=\n|$)/;

/** Inline parsing is off: markdown-it keeps no positions inside a block, so callers read the lines themselves. */
function createParser(disabled: string[]) {
  return new MarkdownIt().disable(["inline", "reference", "linkify", "replacements", "smartquotes", ...disabled]);
}

const parsers = { markdown: createParser([]), mdx: createParser(["code"]) };

export function frontMatterOf(text: string): string {
  return FRONT_MATTER.exec(text)?.[0] ?? "";
}

/** MDX has no indented code: there, indentation is for nesting components. */
export function findBlocks(text: string, dialect: keyof typeof parsers = "markdown"): Block[] {
  const blocks: Block[] = [];
  const tokens = parsers[dialect].parse(text.replace(FRONT_MATTER, blank), {});
  for (const [index, { type, map, tag, info, markup }] of tokens.entries()) {
    if (!map) continue;
    const [start, end] = map;
    const block = { start, end, level: 0, label: "" };
    if (type === "paragraph_open") blocks.push({ ...block, kind: "prose" });
    else if (type === "tr_open") blocks.push({ ...block, kind: "row" });
    else if (type === "heading_open") {
      blocks.push({ ...block, kind: "heading", level: Number(tag[1]), label: tokens[index + 1]?.content ?? "" });
    } else if (type === "fence" || type === "code_block") {
      const label = /^[\s{.]*([\w+#-]*)/.exec(info)?.[1]?.toLowerCase() ?? "";
      blocks.push({ ...block, kind: "code", start: markup ? start + 1 : start, label });
    }
  }
  return blocks;
}
