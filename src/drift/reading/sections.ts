import GithubSlugger from "github-slugger";
import MarkdownIt from "markdown-it";
import { findBlocks } from "./blocks.ts";

/** A place in a page that a link can point to. */
export interface Section {
  /** In lower case; the first is the one to write in a link. */
  anchors: string[];
  /** The words below the heading, by which it is recognised after a rename. */
  words: Set<string>;
}

const CUSTOM_ID = /\s*(?:\{:?\s*#([\w-]+)[^}]*\}|\[#([\w-]+)\]|\{\/\*\s*#?([\w-]+)\s*\*\/\})\s*$/;
const HTML_ID = /<[a-z][^>]*?\s(?:id|name)\s*=\s*["']?([^"'\s>]+)|\{:?\s*#([\w-]+)\s*\}/gi;

const inline = new MarkdownIt({ html: true });

function plainText(heading: string): string {
  const tokens = inline.parseInline(heading, {})[0]?.children ?? [];
  return tokens.map(({ type, content }) => (type === "html_inline" || type === "image" ? "" : content)).join("");
}

export function findSections(text: string): Section[] {
  const slugger = new GithubSlugger();
  const lines = text.split("\n");
  const headings = findBlocks(text, "mdx").filter(({ kind }) => kind === "heading");
  const sections = headings.map(({ label, end }, index) => {
    const custom = CUSTOM_ID.exec(label)?.slice(1).find(Boolean)?.toLowerCase();
    const slug = slugger.slug(plainText(label.replace(CUSTOM_ID, "")));
    const body = lines.slice(end, headings[index + 1]?.start).join(" ");
    // Site generators other than GitHub's squeeze and trim the hyphens.
    const squeezed = slug.replace(/-+/g, "-").replace(/^-|-$/g, "");
    return { anchors: custom ? [custom, slug] : [slug, squeezed], words: new Set(body.match(/\S+/g)) };
  });
  const marks = [...text.matchAll(HTML_ID)].map(([, id, other]) => (id ?? other ?? "").toLowerCase());
  return [...sections, ...marks.map((id) => ({ anchors: [id], words: new Set<string>() }))];
}
