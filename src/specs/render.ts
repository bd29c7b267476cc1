import { mkdir, readFile } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { z } from "zod";
import { requireSpecs } from "../drift/specs/survey.ts";
import { openRepository } from "../git/repository.ts";
import { withView } from "../git/view.ts";
import { textIn } from "../project/data-file.ts";
import { type Feature, readFeature, withDescendants } from "../project/shadowrepo/features.ts";
import { openRecords } from "../project/shadowrepo/records.ts";
import { only } from "../system/collections.ts";
import { messageOf, SignalboxError } from "../system/errors.ts";
import { writeInside } from "../system/files.ts";
import { flag, type OptionsOf } from "../system/options.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { redact } from "../text/redact.ts";
import { count } from "../text/terminal.ts";
import { GUIDE_MARK, writeGuide } from "./guide.ts";
import { overviewOf, specsOverviewSchema } from "./overview.ts";
import { withDrift } from "./show.ts";

export const renderOptions = {
  feature: flag.text("[feature]", "only this feature and those below it"),
  output: flag.text("-o, --output <file>", "write to this file in place of stdout"),
};
export type RenderSpecsOptions = OptionsOf<typeof renderOptions>;

export const renderSpecsResultSchema = outcomeSchema.extend({
  format: z.enum(["onboarding", "feature-detail"]),
  content: z.string().describe("Markdown."),
  source_specs: z.array(z.string()),
  target_path: z.string().nullable(),
  overview: specsOverviewSchema,
});
export type RenderSpecsResult = z.infer<typeof renderSpecsResultSchema>;

/** A Markdown guide made from the specs alone, with no model. */
export async function renderSpecs(options: RenderSpecsOptions = {}): Promise<RenderSpecsResult> {
  const { cwd = process.cwd(), feature: named, output } = options;
  const repository = await openRepository(cwd);
  const notes = new OutcomeNotes();
  return withView(repository, { notes }, async (view) => {
    const stored = await requireSpecs(view);
    const records = await openRecords(view.read);
    const features = records.features.map(readFeature);
    const focus = named === undefined ? null : findFeature(features, named);
    const ids = focus && withDescendants(features, focus).map(({ feature_id }) => feature_id);
    const wanted = stored.specs.filter(({ feature }) => !ids || ids.includes(feature ?? ""));
    const found = await withDrift(view, stored, wanted, notes);
    const specs = found.map(({ spec }) => spec);
    const drifted = new Set(found.filter((one) => one.drifted).map(({ spec }) => spec));
    if (drifted.size > 0) {
      notes.warn(
        `The code under ${count(drifted.size, "spec")} in this guide has changed. Run \`signalbox specs update\`.`,
      );
    }
    const project = textIn(records.meta.repo_name) ?? basename(repository.root);
    const allSpecs = stored.specs.filter(({ isStale }) => !isStale);
    const content = redact(writeGuide({ project, features, focus, specs, allSpecs, drifted }));
    if (output !== undefined) await saveGuide(resolve(cwd, output), content);
    return {
      ...notes.outcome(),
      format: focus ? "feature-detail" : "onboarding",
      content,
      source_specs: specs.map(({ id }) => id),
      target_path: output ?? null,
      overview: await overviewOf(view, stored, {
        project,
        features: focus ? withDescendants(features, focus) : features,
        specs: found,
        isWholeProject: !focus,
      }),
    };
  });
}

function findFeature(features: Feature[], named: string): Feature {
  const wanted = named.toLowerCase();
  const found =
    features.find(({ feature_id }) => feature_id === named) ??
    only(features.filter(({ feature_id, name }) => name.toLowerCase() === wanted || feature_id.endsWith(`/${wanted}`)));
  if (found) return found;
  const known = features.map(({ feature_id }) => feature_id).join(", ");
  throw new SignalboxError(`There is no feature ${named}. The features are: ${known || "none"}.`);
}

/** It replaces only a file that holds `mark`. */
export async function saveGuide(path: string, content: string, mark = GUIDE_MARK): Promise<void> {
  const existing = await readFile(path, "utf8").catch(() => "");
  if (existing.trim() !== "" && !existing.includes(mark)) {
    throw new SignalboxError(`${path} is not a guide that signalbox wrote. Name another file, or delete it first.`);
  }
  await mkdir(dirname(path), { recursive: true }).catch((error) => {
    throw new SignalboxError(`Cannot write ${path}: ${messageOf(error)}`, { cause: error });
  });
  await writeInside(dirname(path), basename(path), content);
}
