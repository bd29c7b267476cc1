import { lineFinder, partitionPoint } from "../text/lines.ts";
import type { Fact, Facts, Version } from "./facts/facts.ts";
import type { Format, Outline, Region } from "./formats/format.ts";
import { formatOf, PLAIN_FORMAT } from "./formats/formats.ts";
import type { Mention } from "./reference.ts";

const formatFor = (path: string | null): Format => (path !== null && formatOf(path)) || PLAIN_FORMAT;

export const OUTLINE: Fact<Outline> = { name: "outline", make: (text, path) => formatFor(path).outline(text) };

/** A page's text with its structure, for a close look at one place. */
export class Contents {
  readonly text: string;
  readonly outline: Outline;
  readonly lineAt: (offset: number) => number;

  constructor(text: string, outline: Outline) {
    this.text = text;
    this.outline = outline;
    this.lineAt = lineFinder(text);
  }

  columnAt(offset: number): number {
    return offset - (offset === 0 ? -1 : this.text.lastIndexOf("\n", offset - 1));
  }

  regionAt(offset: number): Region | undefined {
    const { regions } = this.outline;
    const region = regions[partitionPoint(regions, ({ end }) => end <= offset)];
    return region && region.start <= offset ? region : undefined;
  }

  /** The headings above an offset, nearest first. */
  headingsAbove(offset: number): Region[] {
    const headings: Region[] = [];
    for (const region of this.outline.regions.toReversed()) {
      const level = headings.at(-1)?.level ?? Number.POSITIVE_INFINITY;
      if (region.kind === "heading" && region.start <= offset && region.level < level) headings.push(region);
    }
    return headings;
  }

  /** The sentence around a mention, with its white space squeezed. A row or a line of code counts as one. */
  sentenceAround({ reference, offset }: Mention): { before: string; after: string } {
    const { text } = this;
    const end = offset + reference.text.length;
    const region = this.regionAt(offset);
    const before = text.slice(Math.max(region?.start ?? 0, offset - 400), offset);
    const after = text.slice(end, Math.min(region?.end ?? text.length, end + 400));
    const boundary = region?.kind === "prose" ? /(?<!\be\.g|\bi\.e)[.!?。][*_)]*\s+(?=[^a-z\s])/ : /\n/;
    const squeeze = (part = "") => part.replace(/\s+/g, " ");
    return { before: squeeze(before.split(boundary).at(-1)), after: squeeze(after.split(boundary)[0]) };
  }
}

/** A text that makes claims: a doc in the repository, or an issue or a task from outside it. */
export class Page {
  /** Null for a text from outside the repository. */
  readonly path: string | null;
  /** Its blob at the tip. Null for a text that git does not hold. */
  readonly id: string | null;
  /** The commit at which all of it was written, where that is known. Otherwise each sentence is dated by history. */
  readonly writtenAt: string | null;
  /** What the page's kind is judged by: its path below the folder that the user named. Empty when it was named itself. */
  readonly unnamedPath: string;
  readonly mentions: Mention[];
  readonly #read: () => Promise<Contents>;
  #contents: Promise<Contents> | undefined;

  static inRepository(facts: Facts, file: Version, mentions: Mention[], unnamedPath: string): Page {
    const read = async () => new Contents(await facts.text(file.id), await facts.of(OUTLINE, file));
    return new Page({ ...file, writtenAt: null, unnamedPath, mentions }, read);
  }

  static fromText(text: string, mentions: Mention[], writtenAt: string, path: string | null = null): Page {
    const read = async () => new Contents(text, formatFor(path).outline(text));
    return new Page({ path, id: null, writtenAt, unnamedPath: "", mentions }, read);
  }

  private constructor(about: Omit<Page, "contents">, read: () => Promise<Contents>) {
    this.path = about.path;
    this.id = about.id;
    this.writtenAt = about.writtenAt;
    this.unnamedPath = about.unnamedPath;
    this.mentions = about.mentions;
    this.#read = read;
  }

  /** Read when first asked for, which for most pages is never. */
  contents(): Promise<Contents> {
    this.#contents ??= this.#read();
    return this.#contents;
  }
}
