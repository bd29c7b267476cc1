import { blank } from "../../text/lines.ts";
import { matchesIn } from "../../text/matches.ts";
import type { Extent, Format, Outline } from "./format.ts";
import { findBlocks } from "./markdown/blocks.ts";
import { headingAnchor } from "./markdown/headings.ts";
import { InlineReader, outsideLabels } from "./markdown/inline.ts";
import { addRegion, emptyOutline, lineStarts } from "./outline.ts";

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n(?:[\s\S]*?\n)??\1[ \t]*(?=\n|$)/;
/** Docusaurus reads `.md` as MDX too, which shows in a page that imports from its theme or uses its tabs. */
const USES_COMPONENTS = /^(?:import .* from ["']@(?:theme|site)\/|<Tabs\b)/m;

export const markdown: Format = {
  extensions: ["md", "markdown", "mdc"],
  outline: (text) => outlineOf(text, USES_COMPONENTS.test(text)),
};

export const mdx: Format = { extensions: ["mdx"], outline: (text) => outlineOf(text, true) };

function outlineOf(text: string, isMdx: boolean): Outline {
  const outline = emptyOutline();
  const frontMatter = FRONT_MATTER.exec(text)?.[0] ?? "";
  if (frontMatter) outline.frontMatter = { start: 0, end: frontMatter.length };
  const starts = lineStarts(text);
  const outside = outsideLabels(text);
  for (const block of findBlocks(blank(frontMatter) + text.slice(frontMatter.length), isMdx)) {
    const { kind, level, info } = block;
    const extent = { start: starts[block.start] ?? text.length, end: (starts[block.end] ?? text.length + 1) - 1 };
    if (extent.end <= extent.start || kind === "unseen") continue;
    if (kind === "code") {
      addRegion(outline, kind, extent, 0, /^[\s{.]*([\w+#-]*)/.exec(info)?.[1]?.toLowerCase());
    } else if (kind === "autodoc") {
      const name = /\w[\w.]*/.exec(text.slice(extent.start, extent.end));
      const region = addRegion(outline, "prose", extent);
      if (name) region.code.push({ text: name[0], offset: extent.start + name.index, role: "symbol" });
      region.hidden.push(extent);
    } else {
      const anchor = kind === "heading" ? headingAnchor(info, extent.start) : null;
      if (anchor) outline.anchors.push(anchor);
      const region = addRegion(outline, kind, extent, level, anchor?.title.trim());
      if (kind === "row") region.cells = cellsOf(text, extent);
      new InlineReader(text, region, outline, outside).read();
    }
  }
  return outline;
}

/** Each cell without the space around it. A bar divides cells even in inline code, unless it is escaped. */
function cellsOf(text: string, { start, end }: Extent): Extent[] {
  const row = text.slice(start, end);
  const bars = matchesIn(row, /(?<!\\)\|/g).map(({ index }) => index);
  const cells = [-1, ...bars].map((bar, index) => {
    const cell = row.slice(bar + 1, bars[index]);
    const from = start + bar + 1 + cell.length - cell.trimStart().length;
    return { start: from, end: from + cell.trim().length };
  });
  return cells.slice(/^[\s>]*\|/.test(row) ? 1 : 0, bars.at(-1) === row.trimEnd().length - 1 ? -1 : undefined);
}
