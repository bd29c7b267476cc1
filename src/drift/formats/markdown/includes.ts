import { partitionPoint } from "../../../text/lines.ts";
import { matchesIn } from "../../../text/matches.ts";
import type { Outline } from "../format.ts";
import { addLink } from "../outline.ts";

/** The ways to show one file within another. Each ends with the path. */
const INCLUDE = new RegExp(
  [
    // pymdownx.snippets, markdown-include and markdown-it-include
    String.raw`(?<!;-*)-8<-+ +["']([^"':\n]+)(?=["':])|\{!>? ?([^\s!{]+)(?= ?!)|!!!include\(([^()\s]+)`,
    // include-markdown, Jekyll and mdBook
    String.raw`\{%-?\s*include(?:-markdown|_relative)?\s+["']?([^\s"'%{]+)|\{\{ ?#(?:rustdoc_)?include +([^\s:{}]+)`,
    // VitePress
    String.raw`<!-- ?@include: *([^\s#{]+?)(?=[\s#{]|-->)|^<<< +([^\s#{[]+)`,
    // MDX
    String.raw`^import \w+ from ["']([^"'\n]+\.mdx?)(?=["'])|^import \w+ from ["']!!raw-loader!([^"'\n]+)`,
  ].join("|"),
  "gm",
);
const MAY_INCLUDE = /8<|\{!|include|<<< |import /;
const SNIPPET_BLOCK = /^[ \t]*-+8<-+\n((?:[^\n<]+\n)+)[ \t]*-+8<-+$/gm;

/** A Sphinx directive counts too, in MyST's spelling or its own. */
export function mayInclude(page: string): boolean {
  return MAY_INCLUDE.test(page) && (/8<|include *(?:\}|::)/.test(page) || page.search(INCLUDE) >= 0);
}

/** Most of these work before the page is parsed, and so within listings too. */
export function readIncludes(page: string, outline: Outline): void {
  if (!MAY_INCLUDE.test(page)) return;
  const add = (text: string, offset: number, isListing: boolean) => {
    const region = outline.regions[partitionPoint(outline.regions, ({ end }) => end <= offset)];
    const code = region?.code[partitionPoint(region.code, (code) => code.offset <= offset) - 1];
    if (code && offset < code.offset + code.text.length) return;
    const isInListing = region?.kind === "code" && region.start <= offset;
    addLink(outline, text, offset, "include", isListing || isInListing ? "listing" : undefined);
  };
  for (const match of matchesIn(page, INCLUDE)) {
    const path = match.slice(1).find(Boolean) ?? "";
    add(path, match.index + match[0].length - path.length, /^<<<|raw-loader!/.test(match[0]));
  }
  for (const { 0: block, 1: paths = "", index } of matchesIn(page, SNIPPET_BLOCK)) {
    const offset = index + block.indexOf("\n") + 1;
    for (const path of matchesIn(paths, /^([ \t]*)([^\s;:]+)/gm))
      add(path[2] ?? "", offset + path.index + (path[1]?.length ?? 0), false);
  }
}
