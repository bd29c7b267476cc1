import { mapLimited } from "../../system/collections.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";
import type { Context } from "../context.ts";
import { type DocScope, selectDocs } from "../docs.ts";
import type { Fact, Version } from "../facts/facts.ts";
import type { Extent, Outline, Region } from "../formats/format.ts";
import { Contents, OUTLINE } from "../page.ts";
import { isPlanOrGuide, readsAsRecord, recordByPath } from "../records.ts";
import { type Terms, termsIn, topicOf } from "./terms.ts";

/** A longer section is taken in parts, so that each can be ranked, read and paid for by itself. */
const LONGEST_SECTION = 4000;
const AMONG_TESTS = /(?:^|\/)(?:tests?|__tests__)\/(?!(?:.*\/)?readme\.)/i;
const WEIGHTS = { heading: 4, above: 1.5, named: 2, prose: 1, example: 0.5 };

/** A heading with the text below it, up to the next heading of any depth. */
export interface Section extends Extent {
  page: Version;
  /** Lines count from 1. */
  line: number;
  endLine: number;
  /** Its own heading last. None for the text above a page's first heading. */
  headings: string[];
  text: string;
  /** One on each line. A manual has too many to make a map of each section's. */
  terms: string;
  /** For each term, the sum of its mentions, weighed by where they stand. */
  weights: number[];
}

type Stored = Omit<Section, "page">;

const SECTIONS: Fact<Stored[]> = {
  name: "sections",
  make: async (text, path) => split(new Contents(text, await OUTLINE.make(text, path)), topicOf(path)),
};

export async function sectionsOf({ facts }: Context, page: Version): Promise<Section[]> {
  return (await facts.of(SECTIONS, page)).map((stored) => ({ ...stored, page }));
}

/** The sections of the docs that describe the present. A record or a plan counts only when the user names it. */
export async function readSections(context: Context, scope: DocScope, notes: OutcomeNotes): Promise<Section[]> {
  const { docs } = await selectDocs(context, scope, notes);
  const sections = await mapLimited(docs, 64, async ({ path, id, unnamedPath }) => {
    if (AMONG_TESTS.test(unnamedPath)) {
      notes.skipped(path, "it lies among tests, so its prose is not read. Name it as PATH to have it read");
      return [];
    }
    const byPath = recordByPath(unnamedPath);
    const isRecord = byPath === "record" || (byPath === "ask" && readsAsRecord(await context.facts.text(id)));
    if (!isRecord && !isPlanOrGuide(unnamedPath)) return sectionsOf(context, { path, id });
    notes.skipped(path, "it tells of the past or of a plan, so its prose is not read. Name it as PATH to have it read");
    return [];
  });
  return sections.flat();
}

function split({ text, outline, lineAt }: Contents, topic: string): Stored[] {
  const parts: { above: Region[]; regions: Region[] }[] = [];
  let above: Region[] = [];
  for (const region of regionsThatFit(text, withHtmlHeadings(text, outline))) {
    const isHeading = region.kind === "heading";
    if (isHeading) above = [...above.filter(({ level }) => level < region.level), region];
    const open = parts.at(-1)?.regions;
    const fits = open && region.end - (open[0]?.start ?? 0) <= LONGEST_SECTION;
    if (!isHeading && open && (fits || open.at(-1)?.kind === "heading")) open.push(region);
    else parts.push({ above, regions: [region] });
  }
  return parts.flatMap(({ above, regions }, index) => {
    const [first, last] = [regions[0], regions.at(-1)];
    if (!first || !last || last.kind === "heading") return [];
    // The fence that closes a listing is in no region.
    const after = text.slice(last.end, parts[index + 1]?.regions[0]?.start);
    const end = last.end + (last.kind === "code" ? (/^\s*(?:`{3,}|~{3,}|-{4,})/.exec(after)?.[0].length ?? 0) : 0);
    const own = text.slice(first.start, end).trimEnd();
    const headings = above.map(({ label }) => label);
    const terms = weigh(text, regions, headings, [topic, outline.settings.title ?? ""]);
    const extent = { start: first.start, end: first.start + own.length };
    return { ...extent, line: lineAt(extent.start), endLine: lineAt(extent.end - 1), headings, text: own, ...terms };
  });
}

/** A format leaves a heading that is written as an HTML element among the prose, or in no region. */
function withHtmlHeadings(text: string, { regions, anchors }: Outline): Region[] {
  const headings = anchors.flatMap(({ isHtml, offset, title }): Region[] => {
    const start = text.lastIndexOf("\n", offset) + 1;
    const [line, level] = (isHtml && /^<h([1-6]).*/i.exec(text.slice(start, start + 1000))) || [];
    const parts = { code: [], hidden: [], struck: [], cells: [] };
    return line
      ? [{ ...parts, kind: "heading", start, end: start + line.length, level: Number(level), label: title ?? "" }]
      : [];
  });
  const others = regions.filter((one) => !headings.some(({ start, end }) => one.start >= start && one.end <= end + 1));
  return [...headings, ...others].sort((a, b) => a.start - b.start);
}

/** A listing can be a whole reference, such as a config file with comments. A long one is cut at its blank lines. */
function regionsThatFit(text: string, regions: Region[]): Region[] {
  return regions.flatMap((region) => {
    if (region.kind !== "code" || region.end - region.start <= LONGEST_SECTION) return region;
    const blocks = text.slice(region.start, region.end).matchAll(/(?:.+\n?){1,60}/g);
    return Array.from(blocks, ({ 0: block, index }) => {
      const start = region.start + index;
      return { ...region, start, end: start + block.length };
    });
  });
}

function weigh(text: string, regions: Region[], headings: string[], pageNames: string[]) {
  const terms: Terms = new Map();
  const add = (words: string, weight: number) => {
    for (const term of termsIn(words)) terms.set(term, (terms.get(term) ?? 0) + weight);
  };
  add(headings.at(-1) ?? pageNames.join(", "), WEIGHTS.heading);
  add([...new Set([...pageNames, ...headings.slice(0, -1)])].join(", "), WEIGHTS.above);
  for (const { kind, start, end, code, hidden } of regions) {
    if (kind === "heading") continue;
    const gaps = [{ end: start }, ...hidden].map((gap, index) => text.slice(gap.end, hidden[index]?.start ?? end));
    add(gaps.join(", "), kind === "code" ? WEIGHTS.example : WEIGHTS.prose);
    for (const span of code) add(span.text, WEIGHTS.named);
  }
  return { terms: [...terms.keys()].join("\n"), weights: [...terms.values()] };
}
