import { type Context, createContext } from "../drift/context.ts";
import type { Since } from "../drift/since.ts";
import type { AnchorChange } from "../drift/specs/anchor.ts";
import { findBase } from "../drift/specs/base.ts";
import { findChangedFiles } from "../drift/specs/changed-files.ts";
import { describeChange } from "../drift/specs/describe.ts";
import { isAccepted, type StoredSpecs, surveySpecs } from "../drift/specs/survey.ts";
import { isAncestor } from "../git/repository.ts";
import type { View } from "../git/view.ts";
import type { Spec } from "../project/shadowrepo/specs.ts";
import { groupBy, unique } from "../system/collections.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { lineFinder } from "../text/lines.ts";
import type { SpecCheck, SpecDrift } from "./result.ts";

const SEVERITIES: Record<string, SpecDrift["severity"]> = {
  contract: "high",
  constraint: "high",
  convention: "low",
  context: "low",
  change: "low",
};
const RANK = { high: 0, medium: 1, low: 2 };
const MOST_CHANGES_NAMED = 4;

export interface SpecScope {
  since: Since | null;
  isWanted(path: string): boolean;
}

/** Null, with a note, when the history that the specs need is missing. */
export async function checkSpecs(
  view: View,
  stored: StoredSpecs,
  scope: SpecScope,
  notes: OutcomeNotes,
): Promise<SpecCheck | null> {
  const { history } = view;
  const { since, isWanted } = scope;
  const base = await findBase(view, stored.baseCommit, since?.fork ?? null, notes);
  if (!base) return null;
  const context = createContext(history);
  for (const { id } of stored.specs.filter(({ isStale }) => isStale)) notes.skipped(id, "its state is stale");
  const active = stored.specs.filter(({ isStale }) => !isStale);
  // A file that is gone may have been renamed into the wanted paths.
  const wanted = active.filter(
    ({ anchors }) => anchors.length === 0 || anchors.some(({ file }) => isWanted(file) || !history.files.has(file)),
  );

  const drifts: SpecDrift[] = [];
  for (const [spec, changes] of await surveySpecs(context, wanted, base, notes)) {
    if (![...spec.anchors, ...changes].some(({ file }) => isWanted(file))) continue;
    const open = changes.filter(
      (change) => !isAccepted(stored.acceptances, spec, change) && (!since || since.includes(change.commit ?? "")),
    );
    for (const group of groupBy(open, ({ type }) => type).values())
      drifts.push(await toDrift(view, context, spec, group));
  }
  drifts.sort((a, b) => RANK[a.severity] - RANK[b.severity] || a.spec_id.localeCompare(b.spec_id, "en"));

  const start = since && (await isAncestor(history.git, base, since.fork)) ? since.fork : base;
  const anchored = new Set(active.flatMap(({ anchors }) => anchors.map(({ file }) => file)));
  const files = await findChangedFiles(context, await history.snapshot(start), anchored, isWanted, notes);
  const orphaned = drifts.filter(({ drift_type }) => drift_type === "anchor_orphaned");
  return {
    checked_at: new Date().toISOString(),
    git_range: `${start}..${view.isWorkingTree ? "HEAD" : view.head}`,
    changed_files: files,
    drifts,
    held: null,
    new_file_gaps: files.added,
    stats: {
      files_changed: files.modified.length + files.added.length + files.deleted.length + files.renamed.length,
      specs_affected: unique(drifts.map(({ spec_id }) => spec_id)).length,
      new_files_unanchored: files.added.length,
      orphaned_anchors: orphaned.flatMap(({ affected_files }) => affected_files).length,
    },
  };
}

async function lineNow({ sources }: Context, { part, versions }: AnchorChange): Promise<number | null> {
  if (!part || !versions) return null;
  const parsed = await sources.parse(versions.after);
  const [span] = part.find(parsed);
  return span ? lineFinder(parsed.text)(span.start) : null;
}

async function toDrift(view: View, context: Context, spec: Spec, changes: AnchorChange[]): Promise<SpecDrift> {
  const notes = await Promise.all(changes.map(({ commit }) => (commit ? view.describe(commit) : null)));
  const sentences = unique(changes.map((change, index) => describeChange(change, notes[index] ?? null)));
  const lines = await Promise.all(changes.map((change) => lineNow(context, change)));
  const more = sentences.length - MOST_CHANGES_NAMED;
  return {
    spec_id: spec.id,
    drift_type: (changes[0] as AnchorChange).type,
    severity: Object.hasOwn(SEVERITIES, spec.type) ? (SEVERITIES[spec.type] as SpecDrift["severity"]) : "medium",
    affected_files: unique(changes.map(({ anchor }) => anchor.file)),
    summary: [...sentences.slice(0, MOST_CHANGES_NAMED), ...(more > 0 ? [`and ${more} more`] : [])].join("; "),
    changes: changes.map(({ type, file, anchor, part, heir }, index) => ({
      file: anchor.file,
      definition: part?.name ?? null,
      commit: notes[index]?.commit ?? null,
      renamed_to: type === "anchor_missing" ? file : (heir?.name ?? null),
      current_file: file,
      line: lines[index] ?? null,
    })),
    judgement: null,
  };
}
