import type { Outline, Region } from "../format.ts";
import { addCode, addLink, hide, isAbsoluteUrl, matchAt, withoutPunctuation } from "../outline.ts";

const MARK = new RegExp(
  [
    String.raw`\\[^\n]`,
    "``(?<doubled>[^`]+)``",
    "(?<![\\w`\"'])`(?<code>[^\\s`](?:[^`]*[^\\s`])?)`(?![\\w`])",
    String.raw`\+\+\+[^+]*\+\+\+|\bpass:[a-z,]{0,20}\[[^[\]]*\]`,
    String.raw`<<(?<reference>[\w#/.:][^<>,]*)(?:,(?<title>[^<>]*))?>>`,
    String.raw`\[\[\[?(?<id>[\w:.-]+)(?:,[^[\]]*)?\]\]\]?|\[#(?<shortId>[\w:-]+)[^[\]\w:-]?[^[\]]{0,80}\]`,
    String.raw`\[\.?line-through\]#+(?<struck>[^#]+)#+`,
    String.raw`\b(?<macro>link|xref|image|anchor)::?(?<target>[^\s[\]:][^\s[\]]{0,500})\[(?<label>[^[\]]*)\]`,
    String.raw`(?<url>\bhttps?:\/\/[^\s[\]<>"]+|\{[\w-]+\}[^\s[\]{]*(?=\[))(?:\[(?<words>[^[\]]*)\])?`,
    String.raw`\{[\w-]+\}`,
  ].join("|"),
  "g",
);

/** Reads the marks of a region from `from` on, and gives its words as a reader sees them. */
export function readInline(page: string, outline: Outline, region: Region, from = region.start): string {
  const text = page.slice(from, region.end);
  let words = "";
  let copied = 0;
  for (let mark = matchAt(MARK, text, 0); mark; mark = matchAt(MARK, text, copied)) {
    words += withoutEmphasis(text.slice(copied, mark.index)) + readMark(outline, region, mark, from + mark.index);
    copied = mark.index + mark[0].length;
  }
  return (words + withoutEmphasis(text.slice(copied))).trim();
}

const withoutEmphasis = (text: string) => text.replace(/\*|(?<!\w)_|_(?!\w)/g, "");

function readMark(outline: Outline, region: Region, { 0: whole, groups = {} }: RegExpExecArray, at: number): string {
  const { reference, macro, target = "", url, struck } = groups;
  if (whole.startsWith("\\")) return whole.slice(1);
  if (struck) {
    region.struck.push({ start: at, end: at + whole.length });
    return struck;
  }
  hide(region, at, at + whole.length);
  const code = (groups.code ?? groups.doubled)?.replace(/^(\+{1,3})(.+)\1$/s, "$2");
  const id = groups.id ?? groups.shortId ?? (macro === "anchor" ? target : undefined);
  const offset = at + whole.indexOf(target, macro?.length);
  if (code) addCode(region, code, at + whole.indexOf(code));
  else if (id) outline.anchors.push({ offset: at, title: null, id, marks: "" });
  else if (reference) addReference(outline, reference.trim(), at + 2);
  else if (macro === "xref") addReference(outline, target, offset);
  else if (macro === "image" && !isAbsoluteUrl(target)) addLink(outline, target, offset, "include", "listing");
  else if (macro) addLink(outline, target, offset);
  else if (url) addLink(outline, url === whole ? withoutPunctuation(url) : url, at);
  return id || macro === "image" ? "" : (code ?? groups.label ?? groups.title ?? groups.words ?? whole);
}

/** With neither `#` nor an extension, it names a place in the same document, by its id or its title. */
function addReference(outline: Outline, text: string, offset: number): void {
  if (/#|\.a(?:scii)?doc$/.test(text)) addLink(outline, text, offset, "document");
  else if (!/[{\n]/.test(text)) outline.links.push({ text, offset, target: "", anchor: text, by: "document" });
}
