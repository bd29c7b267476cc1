import { z } from "zod";
import { describeChange } from "../drift/specs/describe.ts";
import { isAccepted, type StoredSpecs } from "../drift/specs/survey.ts";
import type { View } from "../git/view.ts";
import type { Feature } from "../project/shadowrepo/features.ts";
import { unique } from "../system/collections.ts";
import { coverageSchema, measureCoverage } from "./gates.ts";
import { sourceFiles } from "./inventory.ts";
import { type SurveyedSpec, shownSpec, shownSpecSchema } from "./show.ts";

/** Its files are the source files that it owns and that exist now. */
const overviewFeatureSchema = z.object({
  feature_id: z.string(),
  name: z.string(),
  description: z.string(),
  parent: z.string().nullable(),
  covered_files: z.array(z.string()),
  uncovered_files: z.array(z.string()),
});
export type OverviewFeature = z.infer<typeof overviewFeatureSchema>;

const overviewSpecSchema = shownSpecSchema.extend({
  drift: z.array(z.string()).describe("Each change to its code that nobody has accepted, in words."),
});
export type OverviewSpec = z.infer<typeof overviewSpecSchema>;

/** The features and their active specs, with coverage and drift as they are now. */
export const specsOverviewSchema = z.object({
  project: z.string(),
  features: z.array(overviewFeatureSchema),
  specs: z.array(overviewSpecSchema),
  coverage: coverageSchema,
});
export type SpecsOverview = z.infer<typeof specsOverviewSchema>;

export interface OverviewScope {
  project: string;
  features: Feature[];
  specs: SurveyedSpec[];
  /** False measures coverage over the features' own files alone. */
  isWholeProject: boolean;
}

export async function overviewOf(view: View, stored: StoredSpecs, scope: OverviewScope): Promise<SpecsOverview> {
  const sources = await sourceFiles(view.history);
  const owned = ({ key_files }: Feature) => unique(key_files).filter((file) => sources.has(file));
  const features = scope.features.map((feature) => {
    const { feature_id, name, description, parent } = feature;
    const { covered_files, uncovered_files } = measureCoverage(stored.specs, owned(feature));
    return { feature_id, name, description, parent, covered_files, uncovered_files };
  });
  const specs = scope.specs.map(async (surveyed) => {
    const open = surveyed.changes.filter((change) => !isAccepted(stored.acceptances, surveyed.spec, change));
    const drift = open.map(async (change) =>
      describeChange(change, change.commit ? await view.describe(change.commit) : null),
    );
    return { ...shownSpec(surveyed), drift: unique(await Promise.all(drift)) };
  });
  const files = scope.isWholeProject ? [...sources.keys()] : unique(scope.features.flatMap(owned));
  return {
    project: scope.project,
    features,
    specs: await Promise.all(specs),
    coverage: measureCoverage(stored.specs, files),
  };
}
