import { foldersAbove, isUnder } from "../../text/paths.ts";
import { asList, textIn } from "../data-file.ts";

export interface Feature {
  feature_id: string;
  name: string;
  /** `business`, `platform` or `cross-cutting`. The last owns no files. */
  type: string;
  description: string;
  key_files: string[];
  parent: string | null;
}

export function readFeature(item: Record<string, unknown>): Feature {
  const id = textIn(item.feature_id) ?? textIn(item.id) ?? textIn(item.name) ?? "";
  return {
    feature_id: id,
    name: textIn(item.name) ?? id,
    type: textIn(item.type) ?? "",
    description: textIn(item.description) ?? "",
    key_files: asList(item.key_files).flatMap((path) => textIn(path) ?? []),
    parent: textIn(item.parent),
  };
}

export function ownerOf(features: Feature[], path: string): Feature | undefined {
  return features.find(({ key_files }) => key_files.includes(path));
}

/** The feature with the most files in the nearest folder that has any. */
export function nearestFeature(features: Feature[], path: string): Feature | undefined {
  for (const folder of foldersAbove(path)) {
    const share = ({ key_files }: Feature) => key_files.filter((file) => isUnder(folder, file)).length;
    const [best] = features.filter(share).sort((a, b) => share(b) - share(a));
    if (best) return best;
  }
  return features.find(({ type }) => type !== "cross-cutting");
}

/** The feature and those below it, parents first. */
export function withDescendants(features: Feature[], top: Feature): Feature[] {
  const found = new Set<Feature>();
  const visit = (feature: Feature) => {
    if (found.has(feature)) return;
    found.add(feature);
    for (const child of features) if (child.parent === feature.feature_id) visit(child);
  };
  visit(top);
  return [...found];
}
