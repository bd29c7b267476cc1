import { z } from "zod";
import { type Context, createContext } from "../drift/context.ts";
import { findBase } from "../drift/specs/base.ts";
import { writeBrief } from "../drift/specs/brief.ts";
import { findChangedFiles } from "../drift/specs/changed-files.ts";
import { notedStep, type Pin, startPinned, withPinnedView } from "../drift/specs/pinned.ts";
import { isAccepted, noSpecsError, requireSpecs, surveySpecs } from "../drift/specs/survey.ts";
import type { View } from "../git/view.ts";
import { ACCEPTED_FILE } from "../project/shadowrepo/accepted.ts";
import { nearestFeature, readFeature } from "../project/shadowrepo/features.ts";
import { openRecords } from "../project/shadowrepo/records.ts";
import { readShadowRepo } from "../project/shadowrepo/specs.ts";
import type { Run } from "../runs/run.ts";
import type { RunOptions } from "../runs/start.ts";
import type { RunEnd, Workflow } from "../runs/workflow.ts";
import { mapLimited } from "../system/collections.ts";
import { readerOf } from "../system/files.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { applyUpdate, updateReportSchema } from "./apply-update.ts";
import { sourceFiles } from "./inventory.ts";
import { askReviser } from "./revise.ts";
import { openForWriting, save } from "./save.ts";
import { toScopes } from "./scopes.ts";
import { askWriter } from "./writer.ts";

export interface UpdateSpecsOptions {
  cwd?: string | undefined;
}

export const updateSpecsResultSchema = outcomeSchema.extend({
  ...updateReportSchema.shape,
  written: z.array(z.string()).describe("The files that were written."),
});
export type UpdateSpecsResult = z.infer<typeof updateSpecsResultSchema>;

/** Brings `.shadowrepo/` up to date with the working tree. An agent is asked only about changed code and new files. */
export async function updateSpecs(options: UpdateSpecsOptions & RunOptions = {}): Promise<RunEnd<UpdateSpecsResult>> {
  const repository = await openForWriting(options.cwd);
  const read = readerOf(repository.root);
  const stored = await readShadowRepo(read);
  if ("missing" in stored) throw noSpecsError(stored);
  // A file that could not be rewritten should stop the update before any job is paid for.
  await openRecords(read);
  return startPinned(
    updateWorkflow,
    repository,
    { options: {}, facts: [stored, (await read(ACCEPTED_FILE))?.toString()] },
    options,
  );
}

export const updateWorkflow: Workflow<Pin, UpdateSpecsResult> = {
  name: "specs-update",
  roles: ["spec-reviser", "spec-writer"],
  run: (run, pin) => withPinnedView(run, pin, (view) => update(run, view)),
};

async function update(run: Run, view: View): Promise<UpdateSpecsResult> {
  const context = createContext(view.history);
  const work = await notedStep(run, "survey", null, (notes) => findWork(view, context, notes));
  if (!work) {
    const nothing = { specs: [], unresolved: [], uncovered_files: [], dropped: [], written: [] };
    return { ...run.notes.outcome(), ...nothing, previous_base_commit: null, base_commit: null };
  }
  const { briefs, gaps, features, existing } = work;
  const sizes = await sourceFiles(view.history);
  const newFiles = gaps.filter((path) => sizes.has(path));
  // Without an agent, the anchors can still be mended.
  const hasAgent = run.agentFor("spec-reviser").backend !== null;
  if (!hasAgent) {
    for (const what of [...briefs.map(({ spec }) => spec.spec_id), ...newFiles]) {
      run.notes.notChecked(what, "it needs an agent. Install claude or codex, or choose one with --agent");
    }
  }

  run.phase("updating specs");
  const likelyOwners = new Map(newFiles.map((path) => [path, nearestFeature(features, path)]));
  const expected = features.map((one) => ({
    ...one,
    key_files: newFiles.filter((path) => likelyOwners.get(path) === one),
  }));
  const writing = (hasAgent ? toScopes(expected, newFiles, sizes) : []).map(({ name, files }) =>
    askWriter(run, { id: `write/${name}`, task: "added", files, features: expected, existing }),
  );
  const revising = (hasAgent ? briefs : []).map((brief) => askReviser(run, context, brief));
  const [revisions, written] = await run.all([run.all(revising), run.all(writing)]);

  const answers = {
    base: work.base,
    recordedBase: work.recordedBase,
    revisions: revisions.filter((one) => one !== null),
    written: written.filter((one) => one !== null),
    gaps,
    isComplete: run.notes.outcome().complete,
  };
  const compose = () => applyUpdate(view, context, answers, [...sizes.keys()]);
  const { report, texts } = await run.step("compose", compose, { input: answers });
  const saved = await save(run, texts);
  return { ...run.notes.outcome(), ...report, written: saved };
}

/** What there is to ask an agent. Null when the history that the specs need is missing. */
async function findWork(view: View, context: Context, notes: OutcomeNotes) {
  const stored = await requireSpecs(view);
  const base = await findBase(view, stored.baseCommit, null, notes);
  if (!base) return null;
  const active = stored.specs.filter(({ isStale }) => !isStale);
  const changed = [...(await surveySpecs(context, active, base, notes))].filter(([spec, changes]) =>
    changes.some((change) => change.type === "content_changed" && !isAccepted(stored.acceptances, spec, change)),
  );
  const anchored = new Set(active.flatMap(({ anchors }) => anchors.map(({ file }) => file)));
  const files = await findChangedFiles(context, await view.history.snapshot(base), anchored, () => true, notes);
  return {
    base,
    recordedBase: stored.baseCommit,
    briefs: await mapLimited(changed, 4, ([spec, changes]) => writeBrief(view, context, spec, changes)),
    gaps: files.added,
    features: (await openRecords(view.read)).features.map(readFeature),
    existing: active.map(({ id, feature, summary }) => ({ id, feature, summary })),
  };
}
