import { mkdir } from "node:fs/promises";
import { readInside, writeInside } from "../../system/files.ts";
import { resolveSafely } from "../../system/safe-path.ts";

export const PHASES = ["orient", "preflight", "fanout", "aggregate", "dedupe", "open", "report"] as const;
export type Phase = (typeof PHASES)[number];

export const DEFAULT_ACTIVITY_FOLDER = ".keel/activity";

const IGNORE_FILE = ".keel/.gitignore";
const IGNORED = ["state/", "activity/", "scratch/", "worktrees/", "*.tmp"];

export interface Activity {
  /** Our run ids are already fit to be keel's file names. */
  runId: string;
  phase: Phase;
  status: "running" | "done";
  /** Why the run ended early. keel has no failed status, so this is shown as a blocked verdict. */
  failure?: string;
}

/** Replaces the run's record, from which keel's board shows its progress. */
export async function stampActivity(root: string, folder: string, activity: Activity): Promise<void> {
  // keel writes its keys in sorted order.
  const record = {
    command: "regression",
    issue: null,
    note: activity.failure ?? null,
    phase: activity.phase,
    pr: null,
    record_type: "command_activity",
    run_id: activity.runId,
    schema_version: "keel.activity.v1",
    status: activity.status,
    verdict: activity.failure ? "blocked" : null,
  };
  await mkdir(await resolveSafely(root, folder), { recursive: true });
  await topUpIgnoreFile(root);
  await writeInside(root, `${folder}/${activity.runId}.json`, `${JSON.stringify(record, null, 2)}\n`);
}

async function topUpIgnoreFile(root: string): Promise<void> {
  const text = (await readInside(root, IGNORE_FILE))?.toString("latin1") ?? "";
  const present = text.split("\n").map((line) => line.trim());
  const missing = IGNORED.filter((line) => !present.includes(line));
  if (missing.length === 0) return;
  const end = text.includes("\r\n") ? "\r\n" : "\n";
  const gap = text === "" || text.endsWith("\n") ? "" : end;
  await writeInside(root, IGNORE_FILE, Buffer.from(text + gap + missing.join(end) + end, "latin1"));
}
