import type { Context } from "../drift/context.ts";
import type { AnchorChange } from "../drift/specs/anchor.ts";
import type { ChangedFiles } from "../drift/specs/changed-files.ts";
import { relocateLines } from "../drift/specs/relocate.ts";
import type { Snapshot } from "../git/history.ts";
import { asList, isRecord } from "../project/data-file.ts";
import { nearestFeature, ownerOf, readFeature } from "../project/shadowrepo/features.ts";
import type { Fields, Records } from "../project/shadowrepo/records.ts";
import type { Spec } from "../project/shadowrepo/specs.ts";
import { unique } from "../system/collections.ts";
import { redact } from "../text/redact.ts";
import type { Revision } from "./revise.ts";

// Edits to stored specs and features. Each touches only the keys that it has to.

/** Whether the changes leave the spec with no anchor on any file. */
export function isOrphaned({ history }: Context, spec: Spec, changes: AnchorChange[]): boolean {
  const lives = (anchor: Spec["anchors"][number]) =>
    history.files.has(anchor.file) || changes.some((one) => one.anchor === anchor && one.type === "anchor_missing");
  return changes.some(({ type }) => type === "anchor_orphaned") && !spec.anchors.some(lives);
}

/** Points renamed anchors at their new paths, and drops dead ones. */
export function mendAnchors(fields: Fields, spec: Spec, changes: AnchorChange[]): void {
  fields.anchors = asList(fields.anchors).flatMap((stored, index) => {
    const change = changes.find(({ anchor, type }) => anchor === spec.anchors[index] && type !== "content_changed");
    if (!change) return [stored];
    if (change.type === "anchor_orphaned") return [];
    return [isRecord(stored) ? { ...stored, file: change.file } : change.file];
  });
}

export function applyRevision(fields: Fields, revision: Revision): void {
  if (revision.verdict === "rewrite") {
    const set = (key: string, alias: string, value: string | null) => {
      if (value?.trim()) fields[!(key in fields) && alias in fields ? alias : key] = redact(value.trim());
    };
    set("summary", "title", revision.summary);
    set("detail", "why", revision.detail);
    set("evidence", "evidence", revision.evidence);
    if (revision.confidence !== null) fields.confidence = revision.confidence;
  }
  if (!revision.anchors) return;
  const earlier = asList(fields.anchors).filter(isRecord);
  fields.anchors = revision.anchors.map((anchor) => {
    const { line_range: lines, ...others } = earlier.find(({ file }) => file === anchor.file) ?? {};
    // An agent names no lines. Where it names no symbol either, the old lines still narrow the anchor.
    return { ...others, ...anchor, ...(lines && anchor.symbols.length === 0 ? { line_range: lines } : {}) };
  });
}

/** Restates every line range for a new base commit. */
export async function moveLineRanges(context: Context, records: Records, from: string, to: string): Promise<void> {
  const [old, now] = [await context.history.snapshot(from), await context.history.snapshot(to)];
  for (const [index, spec] of (await records.readSpecs()).entries()) {
    for (const [place, anchor] of spec.anchors.entries()) {
      const stored = asList(records.specs[index]?.anchors)[place];
      if (spec.isStale || !anchor.lines || !isRecord(stored)) continue;
      const lines = await relocateLines(context, anchor, old, now);
      if (!lines) delete stored.line_range;
      else if (lines.join() !== anchor.lines.join()) stored.line_range = lines;
    }
  }
}

/** Follows renames and deletions in `key_files`, and gives each new file to the feature of its specs or its neighbours. */
export async function mendFeatures(
  context: Context,
  records: Records,
  base: Snapshot,
  changed: ChangedFiles,
  added: string[],
) {
  for (const fields of records.features.filter(({ key_files }) => Array.isArray(key_files))) {
    const moved = asList(fields.key_files).map((path) => changed.renamed.find(({ from }) => from === path)?.to ?? path);
    const wasDeleted = (path: unknown) => typeof path === "string" && base.file(path) && !context.history.has(path);
    fields.key_files = unique(moved.filter((path) => !wasDeleted(path)));
  }
  const features = records.features.map(readFeature);
  const specs = await records.readSpecs();
  for (const path of added.filter((file) => !ownerOf(features, file))) {
    const named = specs
      .filter(({ anchors }) => anchors.some(({ file }) => file === path))
      .map(({ feature }) => feature);
    const owner =
      features.find(({ feature_id, type }) => type !== "cross-cutting" && named.includes(feature_id)) ??
      nearestFeature(features, path);
    const fields = owner && records.features[features.indexOf(owner)];
    if (fields) fields.key_files = [...asList(fields.key_files), path];
  }
}
