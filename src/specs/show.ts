import { z } from "zod";
import { createContext } from "../drift/context.ts";
import { findBase } from "../drift/specs/base.ts";
import { isAccepted, requireSpecs, type StoredSpecs, surveySpecs } from "../drift/specs/survey.ts";
import { openRepository } from "../git/repository.ts";
import { namedPaths, type View, withView } from "../git/view.ts";
import { ownerOf, readFeature } from "../project/shadowrepo/features.ts";
import { openRecords } from "../project/shadowrepo/records.ts";
import { SPEC_TYPES, type Spec } from "../project/shadowrepo/specs.ts";
import { flag, type OptionsOf, required } from "../system/options.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { isUnder } from "../text/paths.ts";

export const showOptions = { path: required(flag.text("<file>", "a file or a folder")) };
export type ShowSpecsOptions = OptionsOf<typeof showOptions>;

export const shownSpecSchema = z.object({
  spec_id: z.string(),
  feature_name: z.string().nullable(),
  type: z.string(),
  summary: z.string(),
  detail: z.string().nullable(),
  evidence: z.string().nullable(),
  confidence: z.number().nullable(),
  anchors: z.array(
    z.object({
      file: z.string(),
      symbols: z.array(z.string()),
      line_range: z.tuple([z.number(), z.number()]).nullable(),
    }),
  ),
  drifted: z
    .boolean()
    .nullable()
    .describe(
      "Whether its code has changed since it was last confirmed. Null when the clone lacks the history to tell.",
    ),
});
export type ShownSpec = z.infer<typeof shownSpecSchema>;

export const showSpecsResultSchema = outcomeSchema.extend({
  path: z.string().describe("From the repository's root."),
  feature: z
    .object({ feature_id: z.string(), name: z.string(), description: z.string() })
    .nullable()
    .describe("The feature that owns the file."),
  specs: z.array(shownSpecSchema),
});
export type ShowSpecsResult = z.infer<typeof showSpecsResultSchema>;

/** The active specs that are anchored to a file, under its present name or an earlier one. */
export async function showSpecs({ cwd = process.cwd(), path: typed }: ShowSpecsOptions): Promise<ShowSpecsResult> {
  const notes = new OutcomeNotes();
  return withView(await openRepository(cwd), { notes }, async (view) => {
    const stored = await requireSpecs(view);
    const [path = ""] = await namedPaths(view, [typed]);
    const isHere = ({ file }: { file: string }) => isUnder(path, file);
    const candidates = stored.specs.filter(({ anchors }) =>
      anchors.some((anchor) => isHere(anchor) || !view.history.files.has(anchor.file)),
    );
    const shown = (await withDrift(view, stored, candidates, notes)).filter(
      ({ spec, changes }) => spec.anchors.some(isHere) || changes.some(isHere),
    );
    const owner = ownerOf((await openRecords(view.read)).features.map(readFeature), path);
    return {
      ...notes.outcome(),
      path: path || ".",
      feature: owner ? { feature_id: owner.feature_id, name: owner.name, description: owner.description } : null,
      specs: shown.map(shownSpec),
    };
  });
}

export type SurveyedSpec = Awaited<ReturnType<typeof withDrift>>[number];

export function shownSpec({ spec, drifted }: SurveyedSpec): ShownSpec {
  const { id, feature, type, summary, detail, evidence, confidence } = spec;
  const anchors = spec.anchors.map(({ file, symbols, lines }) => ({ file, symbols, line_range: lines }));
  return { spec_id: id, feature_name: feature, type, summary, detail, evidence, confidence, anchors, drifted };
}

/** The active ones among the specs, by type and then by confidence, each with how its code has changed. */
export async function withDrift(view: View, stored: StoredSpecs, specs: Spec[], notes: OutcomeNotes) {
  const rank = ({ type }: Spec) => (SPEC_TYPES.includes(type) ? SPEC_TYPES.indexOf(type) : SPEC_TYPES.length);
  const active = specs
    .filter(({ isStale }) => !isStale)
    .sort((a, b) => rank(a) - rank(b) || (b.confidence ?? 0) - (a.confidence ?? 0));
  // The specs are what was asked for, so history that is missing is only worth a warning.
  const aside = new OutcomeNotes();
  const base = await findBase(view, stored.baseCommit, null, aside);
  for (const { why } of aside.outcome().not_checked) notes.warn(`These specs may be out of date: ${why}.`);
  const surveyed = base ? await surveySpecs(createContext(view.history), active, base, aside) : null;
  return active.map((spec) => {
    const changes = surveyed?.get(spec) ?? [];
    return { spec, changes, drifted: surveyed && changes.some((one) => !isAccepted(stored.acceptances, spec, one)) };
  });
}
