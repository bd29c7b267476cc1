import { z } from "zod";
import type { Context } from "../drift/context.ts";
import { quotedCodeSchema } from "../drift/grounds.ts";
import type { AnchorChange } from "../drift/specs/anchor.ts";
import { findChangedFiles } from "../drift/specs/changed-files.ts";
import { isAccepted, requireSpecs, surveySpecs } from "../drift/specs/survey.ts";
import type { View } from "../git/view.ts";
import { readFeature } from "../project/shadowrepo/features.ts";
import { type Fields, type FileText, openRecords } from "../project/shadowrepo/records.ts";
import type { Spec } from "../project/shadowrepo/specs.ts";
import { unique } from "../system/collections.ts";
import { SignalboxError } from "../system/errors.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { admit, droppedSchema } from "./drafts.ts";
import { measureCoverage } from "./gates.ts";
import { applyRevision, isOrphaned, mendAnchors, mendFeatures, moveLineRanges } from "./mend.ts";
import type { Revision } from "./revise.ts";
import { filesToWrite, recount } from "./save.ts";
import type { Written } from "./writer.ts";

/** One thing that an update did to a spec. */
const specUpdateSchema = z.object({
  spec_id: z.string(),
  action: z.enum(["anchor_renamed", "anchor_dropped", "anchor_added", "stale", "holds", "rewritten", "added"]),
  note: z.string().describe("Why or, for a new spec, what it says."),
  old_summary: z.string().nullable().describe("Both null unless the spec was rewritten."),
  new_summary: z.string().nullable(),
  evidence: quotedCodeSchema.nullable(),
});
export type SpecUpdate = z.infer<typeof specUpdateSchema>;

export const updateReportSchema = z.object({
  previous_base_commit: z.string().nullable().describe("Null when the clone lacks it."),
  base_commit: z.string().nullable().describe("The same as the previous one while anything is unresolved."),
  specs: z.array(specUpdateSchema),
  unresolved: z
    .array(z.object({ spec_id: z.string(), why: z.string() }))
    .describe("Specs whose code changed, and which still need a person or an agent."),
  uncovered_files: z.array(z.string()).describe("New files that still have no spec."),
  dropped: z.array(droppedSchema),
});
export type UpdateReport = z.infer<typeof updateReportSchema>;

interface Answers {
  base: string;
  recordedBase: string | null;
  revisions: Revision[];
  written: Written[];
  gaps: string[];
  /** Whether every job was answered, and all history could be read. */
  isComplete: boolean;
}

/** Works out the new files from those on disk today, so that an edit made while the agent worked is kept. */
export async function applyUpdate(
  view: View,
  context: Context,
  answers: Answers,
  sourceFiles: string[],
): Promise<{ report: UpdateReport; texts: FileText[] }> {
  const { base } = answers;
  const { acceptances, baseCommit } = await requireSpecs(view);
  if (baseCommit !== answers.recordedBase) {
    throw new SignalboxError("The specs' base commit changed during this run. Run `signalbox specs update` again.");
  }
  const records = await openRecords(view.read, { exists: (path) => view.history.files.has(path) });
  const specs = await records.readSpecs();
  const notes = new OutcomeNotes();
  const active = specs.filter(({ isStale }) => !isStale);
  const updates: SpecUpdate[] = [];
  const unresolved: UpdateReport["unresolved"] = [];
  for (const [spec, changes] of await surveySpecs(context, active, base, notes)) {
    const fields = records.specs[specs.indexOf(spec)] as Fields;
    const before = JSON.stringify(fields);
    const open = changes.filter((change) => !isAccepted(acceptances, spec, change));
    updates.push(...mend(context, fields, spec, changes, open));
    if (open.some(({ type }) => type === "content_changed")) {
      const revision = answers.revisions.find(
        ({ of }) => of.spec_id === spec.id && of.summary === spec.summary && of.detail === spec.detail,
      );
      if (revision && revision.verdict !== "unclear") updates.push(revise(fields, spec, revision));
      else unresolved.push({ spec_id: spec.id, why: revision?.reason ?? "no agent has read it as it stands" });
    }
    if (JSON.stringify(fields) !== before) fields.updated_at = new Date().toISOString();
  }

  const { added, extended, dropped } = await admit(
    context,
    records,
    records.features.map(readFeature),
    answers.written,
  );
  const updated = await records.readSpecs();
  for (const { id, summary } of updated) {
    if (added.includes(id)) updates.push(entry(id, "added", summary));
    else if (extended.includes(id)) updates.push(entry(id, "anchor_added", "a new file upholds it too"));
  }
  const anchored = new Set(active.flatMap(({ anchors }) => anchors.map(({ file }) => file)));
  const then = await view.history.snapshot(base);
  const changed = await findChangedFiles(context, then, anchored, () => true, notes);
  await mendFeatures(context, records, then, changed, answers.gaps);

  const canMove = answers.isComplete && unresolved.length === 0;
  // With nothing to resolve the files stay as they are, or every commit of them would call for another.
  const isIdle = updates.length === 0 && answers.gaps.length === 0 && !!baseCommit && base.startsWith(baseCommit);
  const newBase = canMove && !isIdle ? view.head : base;
  const report = {
    previous_base_commit: base,
    base_commit: newBase,
    specs: updates,
    unresolved,
    uncovered_files: measureCoverage(updated, answers.gaps).uncovered_files,
    dropped,
  };
  if (isIdle || (!canMove && updates.length === 0)) return { report, texts: [] };

  if (canMove) {
    await moveLineRanges(context, records, base, newBase);
    Object.assign(records.meta, { last_commit_hash: newBase, updated_at: new Date().toISOString() });
  }
  await recount(records, sourceFiles);
  const touched = new Set(updates.map(({ spec_id }) => spec_id));
  const fits = (id: string) => canMove || (touched.has(id) && !unresolved.some(({ spec_id }) => spec_id === id));
  return { report, texts: await filesToWrite(view, context, records, { base: newBase, acceptances, fits }) };
}

function entry(spec_id: string, action: SpecUpdate["action"], note: string): SpecUpdate {
  return { spec_id, action, note, old_summary: null, new_summary: null, evidence: null };
}

function mend(
  context: Context,
  fields: Fields,
  spec: Spec,
  changes: AnchorChange[],
  open: AnchorChange[],
): SpecUpdate[] {
  if (isOrphaned(context, spec, changes)) {
    // A person who accepted the loss of its last file wants the spec kept.
    if (open.length === 0) return [];
    fields.state = "stale";
    return [entry(spec.id, "stale", `its code was deleted (${unique(changes.map(({ file }) => file)).join(", ")})`)];
  }
  const moves = changes.filter(({ type }) => type !== "content_changed");
  if (moves.length > 0) mendAnchors(fields, spec, moves);
  return moves.map(({ type, anchor, file }) =>
    type === "anchor_missing"
      ? entry(spec.id, "anchor_renamed", `${anchor.file} is now ${file}`)
      : entry(spec.id, "anchor_dropped", `${file} was deleted`),
  );
}

function revise(fields: Fields, spec: Spec, revision: Revision): SpecUpdate {
  const { verdict, reason, quoted: evidence } = revision;
  if (verdict === "retire") {
    fields.state = "stale";
    return { ...entry(spec.id, "stale", reason), evidence };
  }
  applyRevision(fields, revision);
  if (verdict === "holds") return { ...entry(spec.id, "holds", reason), evidence };
  const summaries = { old_summary: spec.summary, new_summary: revision.summary?.trim() || spec.summary };
  return { ...entry(spec.id, "rewritten", reason), ...summaries, evidence };
}
