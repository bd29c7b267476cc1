import { findAffected } from "../../drift/sections/affected.ts";
import { readSections } from "../../drift/sections/section.ts";
import { unique } from "../../system/collections.ts";
import { OutcomeNotes } from "../../system/outcome.ts";
import { blocks, codeBlock, markdownCode } from "../../text/markdown.ts";
import type { Round } from "./context.ts";
import { withChangeEngine } from "./drift.ts";
import { section } from "./sections.ts";

const MOST_SECTIONS = 5;
const MOST_CHARACTERS = 6000;

/** A section of the docs, and the changed files that it seems to describe. */
export interface AffectedDoc {
  place: string;
  text: string;
  paths: string[];
}

/** What `check --affected` would list, in its order. */
export function findAffectedDocs(round: Round): Promise<AffectedDoc[]> {
  const scope = { paths: [], ignore: [round.prepared.config.check?.ignore ?? []].flat() };
  return withChangeEngine(round, async ({ codebase }) => {
    const affected = await findAffected(codebase, await readSections(codebase, scope, new OutcomeNotes()));
    return affected.map(({ section: { page, line, endLine, text }, changes }) => ({
      place: `${page.path}:${line}-${endLine}`,
      text,
      paths: unique(changes.map(({ path }) => path)),
    }));
  });
}

/** Quotes no more than `budget` characters. A section that does not fit is named, and the reader opens it. */
export function affectedDocsSection(all: AffectedDoc[], files: string[], budget = MOST_CHARACTERS): string {
  let left = Math.min(budget, MOST_CHARACTERS);
  const own = all.filter(({ paths }) => paths.some((path) => files.includes(path))).slice(0, MOST_SECTIONS);
  const named: string[] = [];
  const parts = own.flatMap(({ place, text }) => {
    if (text.length > left) {
      named.push(markdownCode(place));
      return [];
    }
    left -= text.length;
    return `${markdownCode(place)}:\n${codeBlock(text)}`;
  });
  const rule =
    "A search tied these to your files, and most will still be true. If the change makes a sentence false, such as a default, a limit or a list that reads as complete, report it as `MINOR` and quote the sentence from its page. Silence about something new is no defect.";
  return section(
    "Docs that describe this code",
    rule,
    blocks(...parts, named.length > 0 && `Open ${named.join(", ")}.`),
  );
}
