import { describeDrift, inCommit } from "../drift/describe.ts";
import { findDrift } from "../drift/find-drift.ts";
import { dateInPages, type PageCitation } from "../drift/history/dating.ts";
import { startRemovedLines } from "../drift/history/ever-lost.ts";
import { readDocument } from "../drift/reading/document.ts";
import type { Drift, Origin } from "../drift/reference.ts";
import { type Doc, type DocScope, selectDocs } from "../drift/select-docs.ts";
import type { Since } from "../drift/since.ts";
import { FETCH_HISTORY } from "../git/repository.ts";
import type { View } from "../git/view.ts";
import { mapLimited, unique } from "../system/collections.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import type { StepReporter } from "../system/progress.ts";
import { escapeRegExp, wordsOfName } from "../text/names.ts";
import { folderOf } from "../text/paths.ts";
import { count } from "../text/terminal.ts";
import type { CheckPhase, DocFinding } from "./result.ts";

interface DocCitation extends PageCitation {
  column: number;
}

export interface DocCheck {
  /** One for each place, so a line can have the same finding twice. */
  findings: DocFinding[];
  checked: number;
}

export async function checkDocs(
  view: View,
  scope: DocScope,
  since: Since | null,
  notes: OutcomeNotes,
  step: StepReporter<CheckPhase>,
): Promise<DocCheck> {
  const { history } = view;
  const docs = await selectDocs(history, scope, notes);
  const removed = await startRemovedLines(history, docs.length);
  const search = async () => {
    let done = 0;
    const read = await mapLimited(docs, 32, async (readDoc) => {
      const doc = await readDoc();
      step("reading docs", ++done, docs.length);
      return doc && citationsIn(doc);
    });
    const pages = read.filter((page) => page !== null);
    const date = (suspects: DocCitation[]) => {
      step("reading history");
      return dateInPages(history, suspects);
    };
    const onRead = (files: number, total: number) => step("reading history", files, total);
    return { ...(await findDrift(history, pages.flat(), date, notes, { removed, onRead })), checked: pages.length };
  };
  const { drifts, unexplained, checked } = await search().finally(() => removed?.close());
  if (!since?.isWhole) noteMissingHistory(view, unexplained, notes);

  const caused = [...drifts].filter(([, drift]) => !since || since.includes(drift.commit));
  const findings = await mapLimited(caused, 32, async ([citation, drift]) =>
    showsTheRename(citation, drift) || knowsTheToolLeft(citation, drift)
      ? []
      : [await toFinding(view, citation, drift)],
  );
  return { findings: findings.flat(), checked };
}

function citationsIn({ path: home, text: page, isNamed }: Doc): DocCitation[] {
  const placed = readDocument(page, { dialect: home.endsWith(".mdx") ? "mdx" : "markdown", withPast: isNamed });
  return placed.map(({ reference, line, column }) => ({ reference, line, column, home, page }));
}

/** A reference that was already there at the edge of a shallow clone may have resolved before it. */
function noteMissingHistory({ repository }: View, unexplained: Map<DocCitation, Origin>, notes: OutcomeNotes): void {
  const undated = [...unexplained].filter(([, { commit }]) => repository.shallowEdge.has(commit));
  if (undated.length === 0) return;
  const docs = unique(undated.map(([{ home }]) => home));
  const where = docs.length === 1 ? docs[0] : count(docs.length, "doc");
  notes.notChecked(
    `${count(undated.length, "reference")} in ${where}`,
    `their history is missing because ${FETCH_HISTORY}`,
  );
}

/** "`old` → `new`" is right as it stands. */
function showsTheRename({ page, line, reference }: DocCitation, { successor }: Drift): boolean {
  if (!successor) return false;
  const [from, to] = [reference.text, successor.text].map(escapeRegExp);
  return new RegExp(`${from}\\W*(?:→|->|=>|is now|became)\\W*${to}`).test(page.split("\n")[line - 1] ?? "");
}

/** A page that says where a tool went means that tool's flags there. The tool is known by a folder that held the flag. */
function knowsTheToolLeft({ page }: DocCitation, { kind, change, file }: Drift): boolean {
  const tools = folderOf(file)
    .split("/")
    .filter((folder) => wordsOfName(folder).length > 1);
  if (kind !== "flag" || change !== "removed" || tools.length === 0) return false;
  const names = tools.map(escapeRegExp).join("|");
  return new RegExp(String.raw`\b(?:${names})\W{1,3}(?:has |was |is )?(?:relocated|moved to|extracted)\b`).test(page);
}

async function toFinding(
  view: View,
  { home, line, column, reference }: DocCitation,
  drift: Drift,
): Promise<DocFinding> {
  const note = await view.describe(drift.commit);
  const oldValue = reference.kind === "value" ? reference.literal : undefined;
  return {
    file: home,
    line,
    column,
    kind: drift.kind as DocFinding["kind"],
    reference: reference.text,
    ...note,
    renamed_to: drift.successor?.path ?? drift.successor?.text ?? null,
    replacement: drift.successor?.text ?? null,
    moved_to: drift.movedTo ?? null,
    value: drift.value ?? null,
    fixable: drift.successor?.certain ?? false,
    message: `${describeDrift(reference.text, drift, oldValue)} ${inCommit(note)}`,
  };
}
