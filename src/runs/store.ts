import { randomBytes } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { z } from "zod";
import { mapLimited } from "../system/collections.ts";
import { SignalboxError } from "../system/errors.ts";
import { namesIn } from "../system/folders.ts";
import { isLocked } from "../system/lock.ts";
import { knownStateFolders, stateFolder } from "../system/state-folder.ts";
import { isKey } from "./keys.ts";
import type { StopReason } from "./limits.ts";
import type { Settings } from "./settings.ts";
import { readStored, writeStored } from "./stored.ts";

export const runStatusSchema = z.enum(["running", "waiting", "interrupted", "failed", "incomplete", "complete"]);
export type RunStatus = z.infer<typeof runStatusSchema>;

export const pendingJobSchema = z.object({
  id: z.string(),
  role: z.string(),
});
export type PendingJob = z.infer<typeof pendingJobSchema>;

/** All that is needed to run a workflow again, and how its last run ended. */
export interface RunRecord {
  workflow: string;
  identity: string | null;
  root: string;
  commit: string;
  options: unknown;
  /** Kept for the caller, so that a resumed run prints as it would have. */
  presentation: unknown;
  settings: Settings;
  created_at: string;
  updated_at: string;
  status: RunStatus;
  pending: PendingJob[];
  stopped: StopReason | null;
  error: string | null;
}

export interface StoredRun {
  id: string;
  folder: string;
  /** Its status is "running" only while a process holds the lock. */
  record: RunRecord;
}

export const lockFolder = (runFolder: string): string => join(runFolder, "lock");

export async function createRunFolder(workflow: string, now: Date): Promise<string> {
  const runs = join(stateFolder(), "runs");
  const day = now.toISOString().slice(0, 10).replaceAll("-", "");
  const folder = join(runs, `${workflow}-${day}-${randomBytes(3).toString("hex")}`);
  await mkdir(runs, { recursive: true, mode: 0o700 });
  // The state folder may lie in a repository, as when HOME is one.
  await writeFile(join(runs, ".gitignore"), "*\n");
  await mkdir(folder, { mode: 0o700 });
  return folder;
}

export async function saveRun(run: StoredRun, changes: Partial<RunRecord>): Promise<void> {
  run.record = { ...run.record, ...changes, updated_at: new Date().toISOString() };
  await writeStored(join(run.folder, "run.json"), run.record, { exact: run.record.status !== "complete" });
}

export function readRecord(folder: string): Promise<RunRecord | null> {
  return readStored<RunRecord>(join(folder, "run.json"));
}

export async function readRun(folder: string): Promise<StoredRun | null> {
  // A driver locks before it writes "running", and writes its ending before it unlocks. Look on both sides of the read.
  const wasLive = isLocked(lockFolder(folder));
  const record = await readRecord(folder);
  if (!record) return null;
  const live = wasLive || isLocked(lockFolder(folder));
  const status = live ? "running" : record.status === "running" ? "interrupted" : record.status;
  return { id: basename(folder), folder, record: { ...record, status } };
}

export async function runFolders(): Promise<string[]> {
  const parents = knownStateFolders().map((folder) => join(folder, "runs"));
  const lists = await Promise.all(
    parents.map(async (parent) => (await namesIn(parent)).filter(isKey).map((name) => join(parent, name))),
  );
  return lists.flat();
}

/** Newest first. A run that cannot be read is reported and left out. */
export async function storedRuns(warn: (message: string) => void = () => {}): Promise<StoredRun[]> {
  const runs = await mapLimited(await runFolders(), 16, (folder) =>
    readRun(folder).catch((error) => {
      if (!(error instanceof SignalboxError)) throw error;
      warn(error.message);
      return null;
    }),
  );
  return runs.filter((run) => run !== null).sort((a, b) => b.record.created_at.localeCompare(a.record.created_at));
}

export async function requireRun(id: string): Promise<StoredRun> {
  const folder = (await runFolders()).find((path) => basename(path) === id);
  const run = folder && (await readRun(folder));
  if (run) return run;
  throw new SignalboxError(`There is no run ${id}. \`signalbox runs\` lists them; check SIGNALBOX_HOME if you set it.`);
}
