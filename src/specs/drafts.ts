import { z } from "zod";
import type { Context } from "../drift/context.ts";
import { asList } from "../project/data-file.ts";
import { type Feature, nearestFeature, ownerOf } from "../project/shadowrepo/features.ts";
import type { Fields, Records } from "../project/shadowrepo/records.ts";
import type { Spec } from "../project/shadowrepo/specs.ts";
import { only } from "../system/collections.ts";
import { redact } from "../text/redact.ts";
import { resolveAnchors } from "./anchors.ts";
import type { Draft, Written } from "./writer.ts";

export const LEAST_CONFIDENCE = 0.5;

/** A spec that an agent wrote, or a part of one, that was not kept. */
export const droppedSchema = z.object({
  spec_id: z.string(),
  what: z.enum(["spec", "anchor", "relation"]),
  why: z.string(),
});
export type Dropped = z.infer<typeof droppedSchema>;

export interface Admission {
  added: string[];
  /** Specs that gained an anchor. */
  extended: string[];
  dropped: Dropped[];
}

export function kebabCase(text: string): string {
  const plain = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/(?<=[a-z])(?=[A-Z])/g, "-");
  return (plain.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-");
}

const wording = (text: string) =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

/** Adds what the writers wrote to `records`, less what fails ShadowRepo's gate for a spec. */
export async function admit(
  context: Context,
  records: Pick<Records, "specs" | "readSpecs">,
  features: Feature[],
  answers: Written[],
): Promise<Admission> {
  const known = await records.readSpecs();
  const dropped: Dropped[] = [];
  const admitted = new Map<string, { draft: Draft; fields: Fields }>();
  const summaries = new Set(known.filter(({ isStale }) => !isStale).map(({ summary }) => wording(summary)));
  const now = new Date().toISOString();

  // The most confident comes first, and so wins over its duplicates.
  for (const draft of answers.flatMap(({ specs }) => specs).sort((a, b) => b.confidence - a.confidence)) {
    const { anchors, problems } = await resolveAnchors(context, draft.anchors);
    const feature = featureOf(features, draft.feature_id, anchors[0]?.file ?? "");
    const id = freeId(known, [kebabCase(feature), draft.type, kebabCase(draft.slug) || `spec-${admitted.size + 1}`]);
    dropped.push(...problems.map((why): Dropped => ({ spec_id: id, what: "anchor", why })));
    const isDuplicate = admitted.has(id) || summaries.has(wording(draft.summary));
    const fault = isDuplicate ? "it repeats another spec" : faultOf({ ...draft, anchors });
    if (fault) {
      dropped.push({ spec_id: id, what: "spec", why: fault });
      continue;
    }
    summaries.add(wording(draft.summary));
    const fields = {
      spec_id: id,
      feature_name: feature,
      type: draft.type,
      summary: redact(draft.summary.trim()),
      detail: redact(draft.detail.trim()),
      evidence: redact(draft.evidence.trim()) || null,
      anchors,
      relations: [],
      confidence: draft.confidence,
      provenance: draft.provenance,
      state: "active",
      created_at: now,
      updated_at: now,
    };
    admitted.set(id, { draft, fields });
  }

  const added = [...admitted.keys()].sort();
  const ids = [...known.map(({ id }) => id), ...added];
  for (const id of added) {
    const { draft, fields } = admitted.get(id) as { draft: Draft; fields: Fields };
    fields.relations = draft.relations.flatMap(({ type, target }) => {
      const found = findId(ids, target);
      if (found && found !== id) return { type, target_spec_id: found };
      dropped.push({ spec_id: id, what: "relation", why: `${target} is no other spec` });
      return [];
    });
    records.specs.push(fields);
  }
  return { added, extended: await extend(context, records, answers, dropped), dropped };
}

function faultOf({ summary, detail, anchors, confidence }: Draft): string | null {
  if (!wording(summary)) return "it has no summary";
  if (!wording(detail) || wording(detail) === wording(summary)) return "it gives no reason";
  if (confidence < LEAST_CONFIDENCE || confidence > 1) return `its confidence, ${confidence}, is not from 0.5 to 1`;
  return anchors.length === 0 ? "none of its anchors resolves" : null;
}

function featureOf(features: Feature[], named: string, file: string): string {
  const feature = features.find(({ feature_id }) => kebabCase(feature_id) === kebabCase(named));
  return (feature ?? ownerOf(features, file) ?? nearestFeature(features, file))?.feature_id ?? "project";
}

/** A spec that is already stored is never displaced by a new one. */
function freeId(known: Spec[], segments: string[]): string {
  for (let copy = 1; ; copy++) {
    const id = `${segments.join("/")}${copy > 1 ? `-${copy}` : ""}`;
    if (!known.some((spec) => spec.id === id)) return id;
  }
}

function findId(ids: string[], written: string): string | undefined {
  const slug = kebabCase(written.split("/").at(-1) ?? "");
  return ids.includes(written) ? written : only(ids.filter((id) => id.endsWith(`/${slug}`)));
}

async function extend(
  context: Context,
  records: Pick<Records, "specs" | "readSpecs">,
  answers: Written[],
  dropped: Dropped[],
): Promise<string[]> {
  const specs = await records.readSpecs();
  const ids = specs.filter(({ isStale }) => !isStale).map(({ id }) => id);
  const extended = new Set<string>();
  for (const { spec_id, anchors: written } of answers.flatMap(({ more_anchors }) => more_anchors)) {
    const index = specs.findIndex(({ id }) => id === findId(ids, spec_id));
    const [spec, fields] = [specs[index], records.specs[index]];
    const { anchors, problems } = await resolveAnchors(context, written);
    if (!spec) problems.push("there is no such spec");
    dropped.push(...problems.map((why): Dropped => ({ spec_id, what: "anchor", why })));
    const fresh = anchors.filter(({ file }) => !spec?.anchors.some((anchor) => anchor.file === file));
    if (!spec || !fields || fresh.length === 0) continue;
    spec.anchors.push(...fresh.map((anchor) => ({ ...anchor, lines: null })));
    Object.assign(fields, { anchors: [...asList(fields.anchors), ...fresh], updated_at: new Date().toISOString() });
    extended.add(spec.id);
  }
  return [...extended];
}
