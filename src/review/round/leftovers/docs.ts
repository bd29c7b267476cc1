import { describeDrift } from "../../../drift/describe.ts";
import { findDrift } from "../../../drift/find-drift.ts";
import { readDocument } from "../../../drift/reading/document.ts";
import type { Drift, Reference } from "../../../drift/reference.ts";
import { selectDocs } from "../../../drift/select-docs.ts";
import type { History } from "../../../git/history.ts";
import { groupBy, mapLimited, unique } from "../../../system/collections.ts";
import { OutcomeNotes } from "../../../system/outcome.ts";
import { hasWord } from "../../../text/names.ts";
import { changedLines } from "../change.ts";
import type { Round } from "../context.ts";
import type { Leftover } from "./leftover.ts";
import { fateOf, isUnmistakable, type Lost } from "./names.ts";

const wordsIn = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];

/** What the docs name that resolved at the base and does not at the head: names, paths, links, flags, scripts and values. */
export async function leftoversInDocs(
  round: Round,
  history: History,
  gonePaths: string[],
  lost: Lost[],
): Promise<Leftover[]> {
  const { prepared, change } = round;
  const removedLines = [...change.values()].flatMap((file) => changedLines(file, "before"));
  const removed = new Set([...removedLines, ...gonePaths].flatMap(wordsIn));
  if (removed.size === 0) return [];

  // What `check` would say of docs that it leaves out is no part of a review.
  const notes = new OutcomeNotes();
  const ignore = [prepared.config.check?.ignore ?? []].flat();
  const pages = await mapLimited(await selectDocs(history, { paths: [], ignore }, notes), 32, async (read) => {
    const doc = await read();
    if (!doc) return [];
    return readDocument(doc.text, { dialect: doc.path.endsWith(".mdx") ? "mdx" : "markdown", withPast: false })
      .filter(({ reference }) => wordsIn(reference.text).some((word) => removed.has(word)))
      .map((placed) => ({ ...placed, home: doc.path, page: doc.text }));
  });
  const citations = pages.flat();
  if (citations.length === 0) return [];
  const originOf = (home: string) => ({ commit: prepared.base_commit, home: change.get(home)?.before.path ?? home });
  const date = async (all: typeof citations) => new Map(all.map((one) => [one, originOf(one.home)]));
  const { drifts } = await findDrift(history, citations, date, notes);

  // To the engine a name holds while any code spells it, and here that code may be a leftover too.
  const lostByName = new Map(lost.filter(isUnmistakable).map((one) => [one.name, one]));
  const stale = citations.flatMap((citation) => {
    const { reference, home, page, line } = citation;
    const drift = drifts.get(citation);
    const gone = reference.kind === "symbol" ? lostByName.get(reference.name) : undefined;
    const found = drift ? fateOfDrift(reference, drift) : gone && fateOf(gone);
    const showsTheRename = found?.successor && hasWord(page.split("\n")[line - 1] ?? "", found.successor);
    return found && !showsTheRename ? { ...found, file: home, line } : [];
  });
  return [...groupBy(stale, ({ file, name }) => `${file}\0${name}`).values()].flatMap((same) =>
    same
      .slice(0, 1)
      .map((first): Leftover => ({ ...first, lines: unique(same.map(({ line }) => line)), severity: "MINOR" })),
  );
}

function fateOfDrift(reference: Reference, drift: Drift): Pick<Leftover, "name" | "fate" | "successor"> {
  return {
    name: drift.name,
    fate: describeDrift(reference.text, drift, reference.kind === "value" ? reference.literal : undefined),
    successor: drift.successor?.text ?? drift.value ?? null,
  };
}
