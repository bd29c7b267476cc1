import { describeDrift } from "../../../drift/describe.ts";
import { findDrift } from "../../../drift/find-drift.ts";
import { readDocument } from "../../../drift/reading/document.ts";
import { selectDocs } from "../../../drift/select-docs.ts";
import type { History } from "../../../git/history.ts";
import { groupBy, mapLimited, unique } from "../../../system/collections.ts";
import { OutcomeNotes } from "../../../system/outcome.ts";
import { hasWord } from "../../../text/names.ts";
import { changedLines } from "../change.ts";
import type { Round } from "../context.ts";
import type { Leftover } from "./leftover.ts";

const wordsIn = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];

/** What the docs name that resolved at the base and does not at the head: names, paths, links, flags, scripts and values. */
export async function leftoversInDocs(round: Round, history: History, gonePaths: string[]): Promise<Leftover[]> {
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

  const stale = [...drifts].filter(([{ page, line }, { successor }]) => {
    return !successor || !hasWord(page.split("\n")[line - 1] ?? "", successor.text);
  });
  return [...groupBy(stale, ([{ home }, { name }]) => `${home}\0${name}`).values()].map((same): Leftover => {
    const [{ home, reference }, drift] = same[0] as (typeof same)[number];
    return {
      file: home,
      lines: unique(same.map(([{ line }]) => line)),
      severity: "MINOR",
      name: reference.text,
      fate: describeDrift(reference.text, drift, reference.kind === "value" ? reference.literal : undefined),
      successor: drift.successor?.text ?? drift.value ?? null,
    };
  });
}
