import { describeDrift, inCommit } from "../drift/describe.ts";
import type { DocScope } from "../drift/docs.ts";
import type { Engine, Stale } from "../drift/engine.ts";
import { dateClaim } from "../drift/history/dating.ts";
import type { Page } from "../drift/page.ts";
import { FETCH_HISTORY } from "../git/repository.ts";
import type { View } from "../git/view.ts";
import { mapLimited, unique } from "../system/collections.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { count } from "../text/terminal.ts";
import type { DocFinding, RuledFinding } from "./result.ts";

/** Each list has one finding for each place, so a line can have the same finding twice. */
export interface DocCheck {
  docs: DocFinding[];
  possible: RuledFinding[];
  suppressed: RuledFinding[];
  checked: number;
  unread: string[];
}

export async function checkDocs(view: View, engine: Engine, scope: DocScope, notes: OutcomeNotes): Promise<DocCheck> {
  const { found, pages, checked, unread } = await engine.checkDocs(scope);
  const { since } = engine.codebase;
  if (view.repository.shallowEdge.size > 0 && !since?.isWhole) await noteMissingHistory(engine, pages, found, notes);
  const result: DocCheck = { docs: [], possible: [], suppressed: [], checked, unread };
  for (const [stale, finding] of await Promise.all(
    found.map(async (one) => [one, await toFinding(view, one)] as const),
  )) {
    if (stale.outcome !== "stale" && stale.ruling) result[stale.outcome].push({ ...finding, ...stale.ruling });
    else result.docs.push(finding);
  }
  return result;
}

/** A reference that was already there at the edge of a shallow clone may have resolved before it. */
async function noteMissingHistory(engine: Engine, pages: Page[], found: Stale[], notes: OutcomeNotes): Promise<void> {
  const { codebase } = engine;
  const explained = new Set(found.map(({ claim }) => claim.reference));
  const undated = await mapLimited(pages, 8, async (page) => {
    const open = (await engine.unresolved(page)).filter(({ reference }) => !explained.has(reference));
    const writings = await Promise.all(open.map((claim) => dateClaim(codebase, claim)));
    return writings.filter(({ commit }) => codebase.history.shallowEdge.has(commit ?? "")).map(() => page.path);
  });
  const docs = unique(undated.flat());
  if (docs.length === 0) return;
  const where = docs.length === 1 ? docs[0] : count(docs.length, "doc");
  notes.notChecked(
    `${count(undated.flat().length, "reference")} in ${where}`,
    `their history is missing because ${FETCH_HISTORY}`,
  );
}

async function toFinding(
  view: View,
  { claim: { page, offset, reference }, drift, isFixable }: Stale,
): Promise<DocFinding> {
  const [note, contents] = await Promise.all([view.describe(drift.commit), page.contents()]);
  return {
    file: page.path as string,
    line: contents.lineAt(offset),
    column: contents.columnAt(offset),
    kind: drift.kind,
    reference: reference.text,
    name: drift.name,
    change: drift.change,
    source_file: drift.file,
    ...note,
    renamed_to: drift.successor?.path ?? drift.successor?.text ?? null,
    replacement: drift.successor?.text ?? null,
    moved_to: drift.movedTo ?? null,
    value: drift.value ?? null,
    fixable: isFixable,
    message: `${describeDrift(reference, drift)} ${inCommit(note)}`,
  };
}
