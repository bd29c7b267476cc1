import type { Edit } from "../findings/probe.ts";
import type { RunResult } from "../runs/workflow.ts";
import type { Outcome } from "../system/outcome.ts";
import type { Alert } from "./alert.ts";

/** What a command has to say, in no format yet. */
export interface Report {
  outcome: Outcome & Partial<RunResult<object>>;
  body: Content;
  /** The command's first word. With it come the top of its page, and its findings as code scanning takes them. */
  command?: string;
  banner?: { subject?: string | null | undefined; headline: string; lead: Content; needsAttention: boolean };
  alerts?: Alert[];
}

/** A string is text, which each format escapes. A list is its items one after another. What is empty is left out. */
export type Content = Node | string | number | false | null | undefined | Content[];

export type Medium = "text" | "markdown" | "html";
export type Tone = "red" | "amber" | "green" | "blue" | "grey";

/** Each kind of thing that a report can hold. The function of the same name below says what it is for. */
interface Kinds {
  code: { text: string };
  prose: { text: string };
  place: { text: string };
  verbatim: { text: string };
  warning: { text: string };
  strong: { content: Content };
  soft: { content: Content };
  badge: { content: Content; tone: Tone };
  link: { content: Content; url: string | null };
  only: { content: Content; media: Medium[] };
  tags: { parts: Content[] };
  lines: { parts: Content[] };
  stack: { parts: Content[]; isSideBySide?: boolean };
  section: { title: string; body: Content; look?: "panel" | "folded"; total?: number };
  heading: { title: string; isTitle?: boolean };
  list: { items: Content[]; isBulleted: boolean };
  facts: { pairs: [label: string, value: Content][] };
  table: { header: Heading[]; rows: Row[]; look?: "bare" | "piped" };
  details: { summary: Content; body: Content } & DetailsOptions;
  filter: { content: Content; noun: string; groups: string[] };
  excerpt: { caption: string; file: string; text: string; firstLine: number | null; cited?: [number, number] | null };
  output: { text: string | null; caption?: string; tone?: Tone };
  edit: Edit & { caption?: string };
  figures: { items: Figure[] };
  funnel: { stages: { label: string; left: number; lost?: string | false }[] };
  bar: { part: number; whole: number; tone: Tone };
}

export type NodeOf<Kind extends keyof Kinds> = { kind: Kind } & Kinds[Kind];
export type Node = { [Kind in keyof Kinds]: NodeOf<Kind> }[keyof Kinds];

/** A format: how it draws each kind, and plain text. */
export type Renderer = { text(text: string): string } & {
  [Kind in keyof Kinds as Exclude<Kind, "only">]: (node: NodeOf<Kind>) => string;
};

export function drawWith(medium: Medium, renderer: Renderer, content: Content): string {
  if (Array.isArray(content)) return content.map((part) => drawWith(medium, renderer, part)).join("");
  if (typeof content === "string" || typeof content === "number") return renderer.text(String(content));
  if (!content) return "";
  if (content.kind === "only") return content.media.includes(medium) ? drawWith(medium, renderer, content.content) : "";
  return renderer[content.kind]((content.kind === "table" ? columnsIn(medium, content) : content) as never);
}

function columnsIn(medium: Medium, table: NodeOf<"table">): NodeOf<"table"> {
  const isShown = (_: unknown, column: number) => (table.header[column]?.on ?? medium) === medium;
  const rows = table.rows.map((row) => ({ ...row, cells: row.cells.filter(isShown), keys: row.keys?.filter(isShown) }));
  return { ...table, header: table.header.filter(isShown), rows };
}

export const code = (text: string): Node => ({ kind: "code", text });
/** A sentence in which backticks mark code. */
export const prose = (text: string | null | undefined): Node => ({ kind: "prose", text: text ?? "" });
export const sentences = (...parts: (string | false | null | undefined)[]) => prose(parts.filter(Boolean).join(" "));
export const splitProse = (text: string): Content =>
  text.split(/(?<!`)`([^`\n]+)`(?!`)/).map((piece, index) => (index % 2 === 1 ? code(piece) : piece));
/** A path, or `path:line`. */
export const place = (text: string): Node => ({ kind: "place", text });
/** Text that is ready to print, as a terminal and as Markdown. Nothing in it is escaped. */
export const verbatim = (text: string): Node => ({ kind: "verbatim", text });
/** A line of its own that says what is wrong. */
export const warning = (text: string): Node => ({ kind: "warning", text });
export const strong = (...content: Content[]): Node => ({ kind: "strong", content });
export const soft = (...content: Content[]): Node => ({ kind: "soft", content });
export const badge = (content: Content, tone: Tone = "grey"): Node => ({ kind: "badge", content, tone });
export const link = (url: string | null, content: Content): Node => ({ kind: "link", url, content });
export const commitId = (commit: string): Node => code(commit.slice(0, 7));

const only =
  (...media: Medium[]) =>
  (...content: Content[]): Node => ({ kind: "only", media, content });
export const inTerminal = only("text");
export const inMarkdown = only("markdown");
export const onPage = only("html");
export const offPage = only("text", "markdown");
export const offTerminal = only("markdown", "html");

/** Short things side by side. */
export const tags = (...parts: Content[]): Node => ({ kind: "tags", parts });
export const lines = (...parts: Content[]): Node => ({ kind: "lines", parts });
/** Paragraphs and other blocks. */
export const stack = (...parts: Content[]): Node => ({ kind: "stack", parts });
export const pair = (...parts: Content[]): Node => ({ kind: "stack", parts, isSideBySide: true });

export const title = (text: string): Node => ({ kind: "heading", title: text, isTitle: true });
export const heading = (title: string): Node => ({ kind: "heading", title });
/** It is left out when its body is empty. A terminal keeps a colon that ends the title, and the others drop it. */
export const section = (title: string, body: Content, total?: number): Node => ({
  kind: "section",
  title,
  body,
  total,
});
export const panel = (title: string, body: Content): Node => ({ kind: "section", title, body, look: "panel" });
/** A list under a title. */
export const listed = (title: string, items: Content[]): Node => section(title, rows(items), items.length);
/** The same, closed at first on a page. */
export const folded = (title: string, items: Content[]): Node => ({
  kind: "section",
  title,
  body: rows(items),
  total: items.length,
  look: "folded",
});

export const bullets = (items: Content[]): Node => ({ kind: "list", items, isBulleted: true });
/** A list that a terminal indents, with no bullets. */
export const rows = (items: Content[]): Node => ({ kind: "list", items, isBulleted: false });
export const facts = (values: Record<string, Content>): Node => ({ kind: "facts", pairs: Object.entries(values) });

interface Heading {
  title: string;
  /** On a page it takes the width that the others leave, and a line of its own on a phone. */
  isMain?: boolean;
  /** The one medium that has this column. */
  on?: Medium;
}

interface Row {
  cells: Content[];
  /** What each cell sorts by, where that is not its text. */
  keys?: (string | number | undefined)[];
  group?: string;
}

/** A terminal draws a `bare` one with no header, and a `piped` one as Markdown would. */
export function table(titles: string[], cells: Content[][], look?: "bare" | "piped"): Node {
  return { kind: "table", header: titles.map((title) => ({ title })), rows: cells.map((cells) => ({ cells })), look };
}

export interface Column<Item> extends Heading {
  cell(item: Item): Content;
  key?(item: Item): string | number;
}

/** A table that a page lets its reader sort, search, and narrow to some groups. `noun` is what the items are. */
export function searchable<Item>(
  noun: string,
  items: Item[],
  groupOf: (item: Item) => string,
  header: Column<NoInfer<Item>>[],
): Content {
  const rows = items.map((item) => ({
    cells: header.map(({ cell }) => cell(item)),
    keys: header.map(({ key }) => key?.(item)),
    group: groupOf(item),
  }));
  return items.length > 0 && filter(noun, items.map(groupOf), { kind: "table", header, rows });
}

/** `groups` has the group of each row or `details` in the content. */
export const filter = (noun: string, groups: string[], content: Content): Node => ({
  kind: "filter",
  noun,
  groups,
  content,
});

interface DetailsOptions {
  look?: "finding" | "probe" | "feature" | "spec";
  /** For a finding: the line above its summary in a terminal, and its heading in Markdown. */
  label?: Content;
  isOpen?: boolean;
  id?: string;
  group?: string;
}

/** A summary that a page opens on more. */
export function details(summary: Content, body: Content, options: DetailsOptions = {}): Node {
  return { kind: "details", summary, body, ...options };
}

/** Code. With no `firstLine` it is unnumbered, and `cited` is the first and last line to mark. */
export const excerpt = (quoted: Kinds["excerpt"]): Node => ({ kind: "excerpt", ...quoted });
/** Many lines of outside text, set off from ours. Null stands for output that was not kept. */
export const output = (text: string | null, caption?: string, tone?: Tone): Node => ({
  kind: "output",
  text,
  caption,
  tone,
});
export const edit = (change: Kinds["edit"]): Node => ({ kind: "edit", ...change });

// Only a page draws these three, so a report also says in words what they show.

/** A tone shows only on a figure that is not 0. */
type Figure = [label: string, value: number | string, tone?: Tone];
export const figures = (...items: (Figure | false | null)[]): Node => ({
  kind: "figures",
  items: items.filter((one) => !!one),
});
/** `lost` is what fell away on the way to a stage. */
export const funnel = (...stages: Kinds["funnel"]["stages"]): Node => ({ kind: "funnel", stages });
export const bar = (part: number, whole: number, tone: Tone): Node => ({ kind: "bar", part, whole, tone });

/** A page has this at its top by itself. */
export function notChecked({ not_checked }: Outcome): Node {
  return offPage(
    listed(
      "Not checked:",
      not_checked.map(({ what, why }) => `${what}: ${why}`),
    ),
  );
}

/** The blocks, and then what was not checked. */
export function reportOf(outcome: Outcome, ...blocks: Content[]): Report {
  return { outcome, body: stack(...blocks, notChecked(outcome)) };
}
