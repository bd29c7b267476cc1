import { z } from "zod";
import type { Context } from "../drift/context.ts";
import { acceptanceOf, surveySpecs } from "../drift/specs/survey.ts";
import { openRepository, type Repository } from "../git/repository.ts";
import type { View } from "../git/view.ts";
import { asRecord } from "../project/data-file.ts";
import { ACCEPTED_FILE, type Acceptances, withAcceptances } from "../project/shadowrepo/accepted.ts";
import { type FileText, FOLDER, type Records, writeRecords } from "../project/shadowrepo/records.ts";
import { META_FILE } from "../project/shadowrepo/specs.ts";
import type { Run } from "../runs/run.ts";
import { SignalboxError } from "../system/errors.ts";
import { readInside } from "../system/files.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { ENOUGH_COVERAGE, measureCoverage } from "./gates.ts";

export const specStatsSchema = z.object({
  total_files: z.number(),
  total_features: z.number(),
  total_specs: z.number(),
  coverage_percent: z.number(),
});
export type SpecStats = z.infer<typeof specStatsSchema>;

export async function openForWriting(cwd = process.cwd()): Promise<Repository> {
  const repository = await openRepository(cwd);
  if (repository.bare) throw new SignalboxError("This repository has no working tree. Run this in a checkout.");
  return repository;
}

/** Brings coverage.json and the totals in meta.json into line with the specs. */
export async function recount(records: Records, files: string[]): Promise<SpecStats> {
  const specs = await records.readSpecs();
  const coverage = measureCoverage(specs, files);
  const { coverage_percent, covered_files } = coverage;
  const stale = specs.filter(({ isStale }) => isStale).length;
  const olderKeys = {
    total_files: files.length,
    anchored_files: Array.isArray(records.coverage.anchored_files) ? covered_files : covered_files.length,
    anchored_ratio: coverage_percent / 100,
    stale_specs: stale,
    active_specs: specs.length - stale,
  };
  const inUse = Object.entries(olderKeys).filter(([key]) => key in records.coverage);
  Object.assign(records.coverage, coverage, Object.fromEntries(inUse));
  const stats = {
    total_files: files.length,
    total_features: records.features.length,
    total_specs: specs.length,
    coverage_percent,
  };
  const { meta } = records;
  meta.stats = { ...asRecord(meta.stats), ...stats };
  if ("build_status" in meta) meta.build_status = coverage_percent >= ENOUGH_COVERAGE ? "COMPLETE" : "PARTIAL";
  return stats;
}

export interface Vouching {
  base: string;
  acceptances: Acceptances;
  /** Whether a spec is known to fit the pinned code. If so, its earlier acceptance is replaced. */
  fits(id: string): boolean;
}

/**
 * The files to write. Where the pinned code is ahead of the base (it is not committed, or the base could not move),
 * what differs under the specs that fit it is recorded as accepted, so that `check` does not report it again.
 */
export async function filesToWrite(view: View, context: Context, records: Records, vouching: Vouching) {
  const { base, acceptances, fits } = vouching;
  const specs = await records.readSpecs();
  const current = specs.filter(({ id, isStale }) => fits(id) && !isStale);
  const surveyed = [...(await surveySpecs(context, current, base, new OutcomeNotes()))];
  const ids = [...Object.keys(acceptances.specs), ...current.map(({ id }) => id)].filter(fits);
  const entries = ids.map((id) => {
    const changes = surveyed.flatMap(([spec, found]) => (spec.id === id ? found : []));
    return [id, changes.length > 0 ? acceptanceOf(changes, view.head) : null] as const;
  });
  const text = withAcceptances(acceptances, new Map(entries));
  const accepted = text === withAcceptances(acceptances, new Map()) ? [] : [{ path: ACCEPTED_FILE, text }];
  const edited = records.edited();
  const isMeta = ({ path }: FileText) => path === META_FILE;
  return [...edited.filter((file) => !isMeta(file)), ...accepted, ...edited.filter(isMeta)];
}

/** The texts were recorded by an earlier step, so a run that is cut off between two files finishes them on resume. */
export async function save(run: Run, files: FileText[]): Promise<string[]> {
  if (files.length === 0) return [];
  await run.step("write", () => writeRecords(run.root, files).then(() => true), { input: files });
  if (await readInside(run.root, `${FOLDER}/index.html`)) {
    run.notes.warn(`${FOLDER}/index.html still shows the old specs. \`signalbox specs render\` writes a guide.`);
  }
  return files.map(({ path }) => path);
}
