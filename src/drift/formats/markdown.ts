import { findFrontMatter } from "../../text/front-matter.ts";
import { matchesIn } from "../../text/matches.ts";
import type { Extent, Format, Outline } from "./format.ts";
import { linesOf } from "./lines.ts";
import { type Block, findBlocks } from "./markdown/blocks.ts";
import { headingAnchor } from "./markdown/headings.ts";
import { mayInclude, readIncludes } from "./markdown/includes.ts";
import { InlineReader, outsideLabels } from "./markdown/inline.ts";
import { readSettings } from "./markdown/settings.ts";
import { addCode, addRegion, emptyOutline, hide, trimmed } from "./outline.ts";
import { readRst } from "./rst.ts";
import { bodyOf, listingLanguage, readArgument, readEntry } from "./sphinx.ts";

/** Docusaurus reads `.md` as MDX too, which shows in a page that imports from its theme or uses its tabs. */
const USES_COMPONENTS = /^(?:import .* from ["']@(?:theme|site)\/|<Tabs\b)/m;
const MYST_DIRECTIVE = /^\{([\w:-]+)\} */;
const MYST_LABEL = /^\(([^\s()]+)\)=$/gm;

/** What is indented below mkdocstrings' `:::`, as far as the end of its list of members. */
const OPTIONS_WITH_MEMBERS = /\s*?\n(?: +\S.*\n){0,30}? +members:((?:\s*?\n +- \w+)+)/y;

export const markdown: Format = {
  extensions: ["md", "markdown", "mdc"],
  outline: (text) => outlineOf(text, USES_COMPONENTS.test(text)),
  mayInclude,
};

export const mdx: Format = { extensions: ["mdx"], outline: (text) => outlineOf(text, true), mayInclude };

function outlineOf(page: string, isMdx: boolean): Outline {
  const outline = emptyOutline();
  const frontMatter = findFrontMatter(page)?.whole ?? "";
  if (frontMatter) outline.frontMatter = { start: 0, end: frontMatter.length };
  readSettings(frontMatter, outline);
  const outside = outsideLabels(page);
  for (const block of findBlocks(page, frontMatter.length, isMdx)) {
    const { kind, level, info } = block;
    if (kind === "script") continue;
    if (kind === "code") readListing(page, outline, block);
    else if (kind === "directive") readDirective(page, outline, block);
    else {
      const anchor = kind === "heading" ? headingAnchor(info, block.start) : null;
      if (anchor) outline.anchors.push(anchor);
      const region = addRegion(outline, kind, block, level, anchor?.title.trim());
      if (kind === "row") region.cells = cellsOf(page, block);
      new InlineReader(page, region, outline, outside).read();
    }
  }
  readIncludes(page, outline);
  for (const { 1: id = "", index } of page.includes(")=") ? matchesIn(page, MYST_LABEL) : []) {
    outline.anchors.push({ offset: index, title: null, id, marks: "", isLabel: true });
  }
  return outline;
}

function readListing(page: string, outline: Outline, block: Block): void {
  const [marker = "", directive = ""] = MYST_DIRECTIVE.exec(block.info) ?? [];
  const isListing = bodyOf(directive) === "listing";
  if (directive && !isListing) readDirective(page, outline, block);
  if (block.end <= block.start) return;
  if (directive === "eval-rst") readRst(page, outline, block);
  else if (bodyOf(directive) === "entries")
    for (const line of linesOf(page, block)) readEntry(outline, directive, line);
  else {
    const label = isListing
      ? listingLanguage(directive, block.info.slice(marker.length))
      : /^[\s{.]*([\w+#-]*)/.exec(block.info)?.[1]?.toLowerCase();
    addRegion(outline, "code", block, 0, label);
  }
}

/** The line that opens a MyST directive, or mkdocstrings' `::: name`. */
function readDirective(page: string, outline: Outline, { info, infoOffset }: Block): void {
  const line = { start: page.lastIndexOf("\n", infoOffset) + 1, end: infoOffset + info.length };
  const [marker = "", directive] = MYST_DIRECTIVE.exec(info) ?? [];
  OPTIONS_WITH_MEMBERS.lastIndex = line.end;
  const [options = "", members = ""] = (!directive && OPTIONS_WITH_MEMBERS.exec(page)) || [];
  line.end += options.length;
  const region = addRegion(outline, "prose", line);
  if (directive) readArgument(outline, region, directive, info.slice(marker.length), infoOffset + marker.length);
  else addCode(region, info, infoOffset, "symbol");
  for (const { 0: name, index } of matchesIn(members, /\w+/g)) {
    addCode(region, name, line.end - members.length + index, "symbol");
  }
  if (!directive || directive.startsWith("auto")) outline.isPartlyGenerated = true;
  hide(region, line.start, line.end);
}

/** A bar divides cells even in inline code, unless it is escaped. */
function cellsOf(page: string, { start, end }: Extent): Extent[] {
  const row = page.slice(start, end);
  const bars = matchesIn(row, /(?<!\\)\|/g).map(({ index }) => start + index);
  const cells = [start - 1, ...bars].map((bar, index) => trimmed(page, { start: bar + 1, end: bars[index] ?? end }));
  return cells.slice(/^[\s>]*\|/.test(row) ? 1 : 0, bars.at(-1) === start + row.trimEnd().length - 1 ? -1 : undefined);
}
