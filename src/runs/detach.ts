import { spawn } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { attempt, SignalboxError } from "../system/errors.ts";
import { lastClaim } from "../system/lock.ts";
import { lockFolder, type StoredRun } from "./store.ts";

/** The build puts every chunk beside the CLI's own file. */
export const CLI_FILE = fileURLToPath(new URL("./cli.js", import.meta.url));

const logOf = (run: StoredRun) => join(run.folder, "progress.log");

/** Resumes the run in a process that outlives this one. Returns once that holds the lock, so `runs wait` sees it running. */
export async function detach(run: StoredRun): Promise<void> {
  const claims = lastClaim(lockFolder(run.folder));
  const log = openSync(logOf(run), "w", 0o600);
  const child = spawn(process.execPath, [CLI_FILE, "resume", run.id], {
    detached: true,
    stdio: ["ignore", "ignore", log],
    windowsHide: true,
  });
  closeSync(log);
  let ended = false;
  for (const event of ["exit", "error"]) child.on(event, () => (ended = true));
  const started = () => lastClaim(lockFolder(run.folder)) > claims;
  while (!ended && !started()) await sleep(20);
  child.unref();
  if (!started())
    throw new SignalboxError(`${run.id} did not start in the background: ${readFileSync(logOf(run), "utf8")}`);
}

/** Each call passes on the progress lines that a detached run has written since the last. */
export function followLog(run: StoredRun): () => void {
  const read = () => (attempt(() => readFileSync(logOf(run), "utf8")) ?? "").split("\n").slice(0, -1);
  let shown = Math.max(0, read().length - 1);
  return () => {
    const fresh = read().slice(shown);
    shown += fresh.length;
    // Warnings and errors come with the result.
    for (const line of fresh) if (line.startsWith("signalbox: ")) process.stderr.write(`${line}\n`);
  };
}
