import type { Extent, InlineCode, Link, Outline, Region } from "./format.ts";

const SCHEME = /^(?:[a-z][a-z0-9+.-]*:|\/\/)/i;

export function emptyOutline(): Outline {
  return {
    regions: [],
    links: [],
    anchors: [],
    comments: [],
    frontMatter: null,
    settings: {},
    isPartlyGenerated: false,
  };
}

export function addRegion(
  outline: Outline,
  kind: Region["kind"],
  { start, end }: Extent,
  level = 0,
  label = "",
): Region {
  const region = { kind, start, end, level, label, code: [], hidden: [], struck: [], cells: [] };
  outline.regions.push(region);
  return region;
}

/** `raw` is what stands between the marks of inline code, at `offset`. */
export function addCode(region: Region, raw: string, offset: number, role?: InlineCode["role"]): void {
  const text = raw.trim().replaceAll("\n", " ");
  if (text) region.code.push({ text, offset: offset + raw.length - raw.trimStart().length, ...(role && { role }) });
}

/** Keeps `hidden` in order and free of overlaps, provided that no extent ends before an earlier one. */
export function hide({ hidden }: Region, start: number, end: number): void {
  while ((hidden.at(-1)?.start ?? -1) >= start) hidden.pop();
  const from = Math.max(start, hidden.at(-1)?.end ?? 0);
  if (from < end) hidden.push({ start: from, end });
}

export function isAbsoluteUrl(destination: string): boolean {
  return SCHEME.test(destination);
}

/** Other schemes than the web's, and destinations that a template fills in, lead nowhere known and are left out. */
export function addLink(
  outline: Outline,
  text: string,
  offset: number,
  by: Link["by"] = "url",
  within?: Link["within"],
): void {
  if (/[{}\n]|\$[A-Z(]|<%/.test(text) || (isAbsoluteUrl(text) && !/^https?:\/\//i.test(text))) return;
  const [, target = "", anchor = ""] = /^([^?#]*)[^#]*#?(.*)$/s.exec(text) ?? [];
  if (!target && !anchor) return;
  outline.links.push({
    text,
    offset,
    target: decoded(target),
    anchor: decoded(anchor) || null,
    by,
    ...(within && { within }),
  });
}

function decoded(text: string): string {
  if (!/[%\\]/.test(text)) return text;
  try {
    return decodeURIComponent(text.replace(/\\(?=\W|_)/g, ""));
  } catch {
    return text;
  }
}

/** A URL in running text, less the punctuation of the sentence around it. */
export function withoutPunctuation(url: string): string {
  let { length } = url;
  while (length > 0 && ".,:;!?*_~'".includes(url.charAt(length - 1))) length--;
  return url.slice(0, length);
}

/** The part of an extent that is left when the space at both its ends is taken off. */
export function trimmed(page: string, { start, end }: Extent): Extent {
  const text = page.slice(start, end);
  const from = start + text.length - text.trimStart().length;
  return { start: from, end: from + text.trim().length };
}

/** The match of a sticky pattern at `offset`, or the next one of a global pattern. */
export function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}
