/** Offsets in a page's text. `end` is past the last character. */
export interface Extent {
  start: number;
  end: number;
}

/** Text that the page marks as code within a line. */
export interface InlineCode {
  /** With line ends as spaces, and as long as it is in the page. */
  text: string;
  offset: number;
  /** What the markup says that it is, as with Sphinx's `:func:` and `autoclass`, or mkdocstrings' `:::`. */
  role?: "symbol" | "path" | "flag" | "env";
}

/** A run of whole lines. Regions come in order and do not overlap. */
export interface Region extends Extent {
  /** `prose` is a paragraph or a list item's, `row` a table's row, and `code` the lines inside a listing. */
  kind: "prose" | "heading" | "row" | "code";
  /** A heading's depth from 1, a row's place in its table from 0 (the header), or else 0. */
  level: number;
  /** A heading's words without markup, or a listing's language in lower case. Empty when it has none. */
  label: string;
  code: InlineCode[];
  /** What a reader does not see as words about this project: code with its marks, destinations, URLs, tags, comments. */
  hidden: Extent[];
  /** What is struck through. */
  struck: Extent[];
  /** A row's cells. */
  cells: Extent[];
}

export interface Link {
  /** The destination as the page spells it, at `offset`. */
  text: string;
  offset: number;
  /** Decoded. Empty for a link within the page. A whole URL is kept whole. */
  target: string;
  anchor: string | null;
  /** How the target is named: as a path or URL, as a document of the site, by a label anywhere in it, or as a fragment to show here. */
  by: "url" | "document" | "label" | "include";
  /** Set where it is not the format's own markup in prose: a site treats these otherwise, or may not follow them at all. */
  within?: "html" | "front-matter" | "listing";
}

/** A link, wherever in its page it stands. */
export type Destination = Omit<Link, "offset">;

/** A place in a page that a link can point to. How its anchor is spelled is up to the site that shows the page. */
export interface Anchor {
  offset: number;
  /** A heading's words as a reader sees them, without its `id`. Null for a place that is no heading. */
  title: string | null;
  /** The name that the page gives it. */
  id: string | null;
  /** `id` with its marks, as in ` {#id}`, which a site that does not know them shows as words of the heading. */
  marks: string;
  /** Whether other pages can refer to it by `id` alone, as with Sphinx's `:ref:`. */
  isLabel?: true;
  /** A heading written as an HTML element, to which only GitHub gives an anchor. */
  isHtml?: true;
}

/** What a format makes of a page. It is plain data that depends on the text alone, so it can be cached. */
export interface Outline {
  regions: Region[];
  links: Link[];
  anchors: Anchor[];
  /** Comments outside code, with what they say. */
  comments: (Extent & { text: string })[];
  frontMatter: Extent | null;
  /** What the page sets for itself on one line each, in front matter or as AsciiDoc attributes. */
  settings: Record<string, string>;
  /** Whether a template or a directive writes a part of it, so that it may have more anchors than these. */
  isPartlyGenerated: boolean;
}

export interface Format {
  /** In lower case, with no dot. */
  extensions: string[];
  /** `text` has `\n` line ends. Never throws. */
  outline(text: string): Outline;
  /** False promises that the page shows no other page within it, which spares parsing it. */
  mayInclude?(text: string): boolean;
}
