import { matchesIn } from "../../../text/matches.ts";
import type { Outline, Region } from "../format.ts";
import { addCode, addLink, hide, isAbsoluteUrl, matchAt, withoutPunctuation } from "../outline.ts";
import { readRole } from "../sphinx.ts";
import { headingAnchor } from "./headings.ts";

const MARK = /\\[^\n]|`+|[<[\]]|~~|\{(?:\/\*|[{%#:]| #)|\b[a-z][a-z0-9+.-]{1,20}:\/\//g;
const DESTINATION = String.raw`<([^<>\n]*)>|((?:[^\s()\\]|\\\S|\([^\s()]*\))*)`;
const TITLE = String.raw`"[^"]{0,500}"|'[^']{0,500}'|\([^()]*\)`;
const INLINE_LINK = new RegExp(String.raw`(\(\s*(?!\s))(?:${DESTINATION})(?:\s+(?:${TITLE}))?\s*\)`, "y");
const DEFINITION = new RegExp(
  String.raw`(:[ \t]*\n?[ \t]*(?!\s))(?:${DESTINATION})(?:[ \t]+(?:${TITLE}))?[ \t]*$`,
  "ym",
);
const REFERENCE = /\[([^[\]]*)\]/y;
const OUTSIDE_DEFINITION = /^[ >]*\[([^[\]\n]+)\]:\s*<?https?:/gm;
const URL = /(?:[^\s<>()[\]`"|]|\([^\s<>()]*\))*/y;
const AUTOLINK = /<([a-z][a-z0-9+.-]+:[^\s<>]*)>/iy;
const TAG = /<(\/?)([A-Za-z][\w.:-]*)(?:\s(?:=>|[^<>])*)?\/?>/y;
const ATTRIBUTE = /\s(href|src|id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>{]+))/gi;
const CODE_ELEMENT = /([^<]+)<\/(?:code|tt)>/y;
const HEADING_ELEMENT = /(.{0,500}?)(?:<\/h[1-6]>|$)/isy;
/** A component may render headings, unless it is one of those that every theme has to dress its content. */
const COMPONENT =
  /^(?!(?:Tabs?|TabItem|Badge|Admonition|Details|Callout|Note|Tip|Warning|Steps?|Cards?|Link|Image)$)[A-Z][a-z]/;
const MYST_ROLE = /\{([a-z][\w:+-]*)\}$/;
const ATTRIBUTE_LIST = /\{:? ?#([\w.:-]+)(?: [^{}\n]*)?\}/y;
const CLOSING = { "<!--": "-->", "{/*": "*/}", "{{": "}}", "{%": "%}" } as const;

const normalised = (label: string) => label.trim().replace(/\s+/g, " ").toLowerCase();

/** The labels of the page's link definitions that lead to other sites. */
export function outsideLabels(page: string): Set<string> {
  return new Set(
    page.includes("]:") ? matchesIn(page, OUTSIDE_DEFINITION).map(([, label = ""]) => normalised(label)) : [],
  );
}

/** Reads the marks within one region, from left to right. Its methods take and give offsets in that region. */
export class InlineReader {
  private readonly text: string;
  private readonly region: Region;
  private readonly outline: Outline;
  private readonly outside: Set<string>;
  private readonly brackets: number[] = [];
  /** Closing marks that the rest of the region lacks, so that each is searched for in vain only once. */
  private readonly missing: string[] = [];
  private struckFrom = -1;

  constructor(page: string, region: Region, outline: Outline, outside: Set<string>) {
    this.text = page.slice(region.start, region.end);
    this.region = region;
    this.outline = outline;
    this.outside = outside;
  }

  read(): void {
    for (let mark = matchAt(MARK, this.text, 0); mark; ) {
      const end = this.readMark(mark[0], mark.index) ?? mark.index + mark[0].length;
      mark = matchAt(MARK, this.text, end);
    }
  }

  /** Where to go on from, if the mark opens something. */
  private readMark(mark: string, at: number): number | undefined {
    if (mark === "[") this.brackets.push(at);
    else if (mark === "]") return this.link(at + 1);
    else if (mark === "~~") this.strike(at, at + 2);
    else if (mark === "<") return this.text.startsWith("<!--", at) ? this.enclosed("<!--", at) : this.tag(at);
    else if (mark === "{/*" || mark === "{{" || mark === "{%") return this.enclosed(mark, at);
    else if (mark[0] === "{") return this.attributeList(at);
    else if (mark[0] === "`") return this.code(mark, at);
    else if (mark[0] !== "\\") return this.url(at);
    return undefined;
  }

  private hide(start: number, end: number): number {
    hide(this.region, this.region.start + start, this.region.start + end);
    return end;
  }

  private strike(start: number, end: number): void {
    const { struck, start: base } = this.region;
    if (this.struckFrom >= 0) struck.push({ start: base + this.struckFrom, end: base + end });
    this.struckFrom = this.struckFrom >= 0 ? -1 : start;
  }

  private find(closing: string, from: number): number {
    if (this.missing.includes(closing)) return -1;
    let at = this.text.indexOf(closing, from);
    while (at >= 0 && closing[0] === "`" && this.text[at + closing.length] === "`") {
      while (this.text[at] === "`") at++;
      at = this.text.indexOf(closing, at);
    }
    if (at < 0) this.missing.push(closing);
    return at;
  }

  private code(ticks: string, at: number): number | undefined {
    const start = at + ticks.length;
    const end = this.find(ticks, start);
    if (end < 0) return undefined;
    const { region, text } = this;
    const role = text[at - 1] === "}" ? MYST_ROLE.exec(text.slice(Math.max(0, at - 40), at)) : null;
    if (role) readRole(this.outline, region, role[1] ?? "", text.slice(start, end), region.start + start);
    else addCode(region, text.slice(start, end), region.start + start);
    return this.hide(at - (role?.[0].length ?? 0), end + ticks.length);
  }

  /** A comment, or a template's expression. */
  private enclosed(opening: keyof typeof CLOSING, at: number): number | undefined {
    const close = this.find(CLOSING[opening], at + opening.length);
    if (close < 0) return undefined;
    const end = close + CLOSING[opening].length;
    if (opening === "<!--" || opening === "{/*") {
      const text = this.text.slice(at + opening.length, close).trim();
      this.outline.comments.push({ start: this.region.start + at, end: this.region.start + end, text });
    } else this.outline.isPartlyGenerated = true;
    return this.hide(at, end);
  }

  private attributeList(at: number): number | undefined {
    const list = matchAt(ATTRIBUTE_LIST, this.text, at);
    if (!list) return undefined;
    const { kind, start } = this.region;
    if (kind !== "heading")
      this.outline.anchors.push({ offset: start + at, title: null, id: list[1] ?? "", marks: list[0] });
    return this.hide(at, at + list[0].length);
  }

  private url(at: number): number {
    const url = withoutPunctuation(matchAt(URL, this.text, at)?.[0] ?? "");
    addLink(this.outline, url, this.region.start + at);
    return this.hide(at, at + url.length);
  }

  private tag(at: number): number | undefined {
    const { text, region, outline } = this;
    const autolink = matchAt(AUTOLINK, text, at);
    if (autolink && isAbsoluteUrl(autolink[1] ?? "")) {
      addLink(outline, autolink[1] ?? "", region.start + at + 1);
      return this.hide(at, at + autolink[0].length);
    }
    const [tag, slash, name = ""] = matchAt(TAG, text, at) ?? [];
    if (!tag) return undefined;
    const end = at + tag.length;
    for (const { 0: whole, 1: key = "", 2: double, 3: single, 4: bare, index } of matchesIn(tag, ATTRIBUTE)) {
      const value = double ?? single ?? bare ?? "";
      const offset = region.start + at + index + whole.length - value.length - (bare ? 0 : 1);
      if (/^(?:href|src)$/i.test(key)) addLink(outline, value, offset, "url", "html");
      else if (value) outline.anchors.push({ offset, title: null, id: value, marks: "" });
    }
    const heading = /^h[1-6]$/i.test(name) && !slash ? matchAt(HEADING_ELEMENT, text, end) : null;
    if (heading) outline.anchors.push({ ...headingAnchor(heading[1]?.trim() ?? "", region.start + at), isHtml: true });
    if (COMPONENT.test(name)) outline.isPartlyGenerated = true;
    if (/^(?:del|s|strike)$/.test(name)) this.strike(at, end);
    const element = !slash && /^(?:code|tt)$/.test(name) ? matchAt(CODE_ELEMENT, text, end) : null;
    if (element) addCode(region, element[1] ?? "", region.start + end);
    return this.hide(at, end + (element?.[0].length ?? 0));
  }

  /** `after` is just past a closing bracket. */
  private link(after: number): number | undefined {
    const { text, region } = this;
    const open = this.brackets.pop();
    if (open === undefined) return undefined;
    const isDefinition =
      text[after] === ":" && text[open + 1] !== "^" && /(?:^|\n)[ >]*$/.test(text.slice(Math.max(0, open - 20), open));
    const link = matchAt(isDefinition ? DEFINITION : INLINE_LINK, text, after);
    if (link) {
      const [whole, lead = "", angled, plain = ""] = link;
      addLink(this.outline, angled ?? plain, region.start + after + lead.length + (angled === undefined ? 0 : 1));
      const end = after + whole.length;
      return isDefinition || isAbsoluteUrl(angled ?? plain) ? this.hideLink(open, end) : this.hide(after, end);
    }
    const [reference = "", label] = matchAt(REFERENCE, text, after) ?? [];
    const end = after + reference.length;
    const isOutside =
      this.outside.size > 0 &&
      after - open < 1000 &&
      this.outside.has(normalised(label || text.slice(open + 1, after - 1)));
    if (isOutside) return this.hideLink(open, end);
    return label && text[end] !== "(" ? this.hide(after, end) : undefined;
  }

  /** The label of a link to another site names something there. */
  private hideLink(start: number, end: number): number {
    const { code } = this.region;
    while ((code.at(-1)?.offset ?? -1) >= this.region.start + start) code.pop();
    return this.hide(start, end);
  }
}
