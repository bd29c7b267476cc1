import { z } from "zod";
import { type Feature, nearestFeature, withDescendants } from "../project/shadowrepo/features.ts";
import { defineRole } from "../runs/role.ts";
import type { Run } from "../runs/run.ts";
import { groupBy } from "../system/collections.ts";
import { folderOf, foldersAbove, joinInside } from "../text/paths.ts";
import { redact } from "../text/redact.ts";
import { fillTemplate } from "../text/template.ts";
import { kebabCase } from "./drafts.ts";
import { bulleted } from "./inventory.ts";
import prompt from "./prompts/plan.md";

const MOST_LINES = 1500;

const planned = z.object({
  feature_id: z.string().min(1),
  name: z.string().min(1),
  type: z.enum(["business", "platform", "cross-cutting"]),
  description: z.string(),
  parent: z.string().nullable().default(null),
  paths: z.array(z.string()),
});
type Planned = z.infer<typeof planned>;

const planner = defineRole("spec-planner", z.object({ features: z.array(planned) }));

/** The feature tree, in which each source file has one owner. Null when the agent gave none. */
export async function planFeatures(run: Run, files: string[], documents: string[]): Promise<Feature[] | null> {
  const result = await run.ask({
    id: "features",
    role: planner,
    prompt: fillTemplate(prompt, {
      count: files.length,
      files: bulleted(outline(files)),
      documents: bulleted(documents),
    }),
    input: { files, documents },
    check: ({ features }) =>
      toTree(features, files).some(({ key_files }) => key_files.length > 0) ? null : "no feature owns any source file",
  });
  return result.status === "done" ? toTree(result.answer.features, files) : null;
}

/** Every file or, when they are too many, their folders, cut as deep as fits. */
function outline(files: string[]): string[] {
  let lines = files;
  for (let depth = 12; lines.length > MOST_LINES && depth > 0; depth--) {
    const folders = groupBy(files, (file) => folderOf(file).split("/").slice(0, depth).join("/"));
    lines = [...folders].map(([folder, inside]) => `${folder || "."}/ (${inside.length} files)`);
  }
  return lines;
}

const featureId = (written: string) => written.split("/").map(kebabCase).filter(Boolean).join("/");

function toTree(answers: Planned[], files: string[]): Feature[] {
  const claims = answers.map((answer) => {
    const [own, parent] = [featureId(answer.feature_id) || "feature", featureId(answer.parent ?? "")];
    const id = parent && parent !== own && !own.startsWith(`${parent}/`) ? `${parent}/${own}` : own;
    const written = answer.type === "cross-cutting" ? [] : answer.paths;
    const paths = new Set(written.map((path) => joinInside("", path.replace(/(?:^|\/)\*\*?(?:\/\*)?$/, ""))));
    const size = files.filter((file) => [file, ...foldersAbove(file)].some((path) => paths.has(path))).length;
    return { ...answer, id, paths, size };
  });
  // Of two features with one id, the one with more files stays.
  const kept = [...groupBy(claims, ({ id }) => id).values()].flatMap((twins) =>
    twins.sort((a, b) => b.size - a.size).slice(0, 1),
  );
  const ownerId = (file: string) =>
    [file, ...foldersAbove(file)].flatMap((path) => kept.filter(({ paths }) => paths.has(path)))[0]?.id;
  const owned = groupBy(files, ownerId);
  const features: Feature[] = kept.map(({ id, name, type, description }) => ({
    feature_id: id,
    name: redact(name),
    type,
    description: redact(description),
    key_files: owned.get(id) ?? [],
    parent: foldersAbove(id).find((above) => kept.some((other) => other.id === above)) ?? null,
  }));
  for (const [feature, strays] of groupBy(owned.get(undefined) ?? [], (file) => nearestFeature(features, file))) {
    feature?.key_files.push(...strays);
  }
  const hasPurpose = ({ type, key_files }: Feature) => type === "cross-cutting" || key_files.length > 0;
  return features.filter((feature) => withDescendants(features, feature).some(hasPurpose));
}
