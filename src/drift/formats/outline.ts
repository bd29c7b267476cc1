import type { Extent, Link, Outline, Region } from "./format.ts";

const SCHEME = /^(?:[a-z][a-z0-9+.-]*:|\/\/)/i;

export function emptyOutline(): Outline {
  return { regions: [], links: [], anchors: [], comments: [], frontMatter: null };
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
export function addCode(region: Region, raw: string, offset: number): void {
  const text = raw.trim().replaceAll("\n", " ");
  if (text) region.code.push({ text, offset: offset + raw.length - raw.trimStart().length });
}

export function isAbsoluteUrl(destination: string): boolean {
  return SCHEME.test(destination);
}

/** Adds a link to a path or a web address. Other schemes, and destinations that a template fills in, lead nowhere known. */
export function addUrl(outline: Outline, text: string, offset: number, by: Link["by"] = "url"): void {
  if (/[{}]|\$[A-Z(]/.test(text) || (isAbsoluteUrl(text) && !/^https?:\/\//i.test(text))) return;
  const [, target = "", anchor = ""] = /^([^?#]*)[^#]*#?(.*)$/s.exec(text) ?? [];
  if (target || anchor)
    outline.links.push({ text, offset, target: decoded(target), anchor: decoded(anchor) || null, by });
}

function decoded(text: string): string {
  if (!/[%\\]/.test(text)) return text;
  try {
    return decodeURIComponent(text.replace(/\\(?=\W|_)/g, ""));
  } catch {
    return text;
  }
}

/** The offset at which each line starts, and then where one more line would. */
export function lineStarts(text: string): number[] {
  const starts = [0];
  for (let i = text.indexOf("\n"); i >= 0; i = text.indexOf("\n", i + 1)) starts.push(i + 1);
  starts.push(text.length + 1);
  return starts;
}

/** The match of a sticky pattern that begins exactly at `offset`. */
export function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}
