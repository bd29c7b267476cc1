import { stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { z } from "zod";
import { pruneCache } from "../system/cache.ts";
import { mapLimited } from "../system/collections.ts";
import { SignalboxError } from "../system/errors.ts";
import { namesIn, removeFolder, removeUnused } from "../system/folders.ts";
import { isLocked, tryLock } from "../system/lock.ts";
import { flag, type OptionsOf } from "../system/options.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { cacheFolder } from "../system/state-folder.ts";
import { lockFolder, readRecord, runFolders } from "./store.ts";

const DAY_MS = 86_400_000;

/** Removes the checkouts that killed runs left. Those of a host lie elsewhere in the run's folder, and stay. */
export async function clearAbandonedCheckouts(): Promise<void> {
  await mapLimited(await runFolders(), 8, async (folder) => {
    // Listed before the lock is looked at: a process that resumes the run after that makes checkouts of other names.
    const names = await namesIn(join(folder, "checkouts"));
    if (names.length === 0 || isLocked(lockFolder(folder))) return;
    // Another run may be clearing the same folder, or a sandbox may forbid it. Neither is this run's concern.
    for (const name of names) await removeFolder(join(folder, "checkouts", name)).catch(() => {});
  });
}

export const cleanOptions = {
  runIds: flag.list("[run...]", "these runs, whatever their age"),
  olderThanDays: flag.number("--older-than <days>", "runs last touched longer ago than this (default: 14)"),
  all: flag.on("--all", "every run that is not running, those that wait for their host too"),
  dryRun: flag.on("--dry-run", "only say which"),
};
export type CleanOptions = OptionsOf<typeof cleanOptions>;

export const cleanResultSchema = outcomeSchema.extend({
  removed: z.array(z.string()),
  dry_run: z.boolean(),
  cache_bytes: z
    .number()
    .describe("The size of what went from the cache of `check`: all that was unused for a month, or with --all, all."),
});
export type CleanResult = z.infer<typeof cleanResultSchema>;

/** Removes old runs with all they hold. A run that is running is never removed. */
export async function cleanRuns({ runIds = [], dryRun = false, ...age }: CleanOptions = {}): Promise<CleanResult> {
  const olderThanDays = age.all ? 0 : (age.olderThanDays ?? 14);
  const folders = await runFolders();
  const unknown = runIds.find((id) => !folders.some((folder) => basename(folder) === id));
  if (unknown) throw new SignalboxError(`There is no run ${unknown}. \`signalbox runs\` lists them.`);
  const notes = new OutcomeNotes();
  const removed: string[] = [];
  for (const folder of folders) {
    const id = basename(folder);
    const chosen =
      runIds.length > 0 ? runIds.includes(id) : (await lastTouched(folder)) <= Date.now() - olderThanDays * DAY_MS;
    if (!chosen) continue;
    const available = dryRun ? !isLocked(lockFolder(folder)) : await removeRun(folder);
    if (available) removed.push(id);
    else notes.skipped(id, "it is running");
  }
  if (!dryRun) await clearAbandonedCheckouts();
  if (!dryRun && runIds.length === 0) await clearCaches(Date.now() - olderThanDays * DAY_MS);
  const cache_bytes = runIds.length === 0 ? pruneCache({ all: olderThanDays === 0, dryRun }) : 0;
  return { removed: removed.sort(), dry_run: dryRun, cache_bytes, ...notes.outcome() };
}

/** Results of builds and tests, and compilers' caches. `base-health` is where release 0.1 kept its results. */
async function clearCaches(unusedSince: number): Promise<void> {
  for (const name of ["health", "builds", "base-health"]) await removeUnused(cacheFolder(name), unusedSince);
}

async function removeRun(folder: string): Promise<boolean> {
  const lock = tryLock(lockFolder(folder));
  if (!lock) return false;
  try {
    // With its record gone first, a run that is half removed cannot be resumed.
    await removeFolder(join(folder, "run.json"));
    await removeFolder(folder);
    return true;
  } finally {
    lock.release();
  }
}

/** A run that is damaged, or of another version, is as old as its folder. */
async function lastTouched(folder: string): Promise<number> {
  const record = await readRecord(folder).catch(() => null);
  return record ? Date.parse(record.updated_at) : ((await stat(folder).catch(() => null))?.mtimeMs ?? Date.now());
}
