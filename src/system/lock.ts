import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt, hasCode, SignalboxError } from "./errors.ts";
import { processExists, processPlace } from "./leftovers.ts";
import { processStatus } from "./process-tree.ts";
import { stateFolder } from "./state-folder.ts";

/*
 * A lock is a folder of numbered claims. Taking over from a dead holder means creating the next number, which only one
 * process can do. Removing a stale lock file in its place would race.
 */

export interface Lock {
  release(): void;
  /** Releases it, and leaves no folder behind. */
  remove(): void;
}

export interface Waiting {
  /** What the other process is doing, after "Another signalbox process has been". */
  activity: string;
  minutes?: number;
  signal?: AbortSignal | undefined;
  onWait?: () => void;
}

export class LockTimeout extends SignalboxError {}

interface Claim {
  version: 1;
  pid: number;
  place: string;
  start_time: string | null;
}

const HEARTBEAT_MS = 2000;
const SILENCE_MS = 20_000;
/** A claim is written as it is created, so one that stays empty was left by a kill. */
const WRITING_MS = 2000;

/** The folder of a lock that all the user's processes share, whichever clone they work in. */
export function sharedLock(...subject: string[]): string {
  return join(stateFolder(), "locks", createHash("sha256").update(subject.join("\0")).digest("hex").slice(0, 16));
}

/** Runs `work` while no other process holds the lock. Throws `LockTimeout` when the wait is in vain. */
export async function withLock<T>(folder: string, waiting: Waiting, work: () => Promise<T>): Promise<T> {
  const { activity, minutes = 2, signal, onWait } = waiting;
  const deadline = Date.now() + minutes * 60_000;
  let lock = tryLock(folder);
  for (; !lock; lock = tryLock(folder)) {
    if (Date.now() > deadline) {
      const holder = readClaim(join(folder, String(lastClaim(folder))));
      const who = `Another signalbox process${holder ? ` (${holder.pid})` : ""}`;
      throw new LockTimeout(`${who} has been ${activity} for over ${minutes} minutes. Let it finish, or stop it.`);
    }
    onWait?.();
    await sleep(20 + Math.random() * 60, null, { signal });
  }
  try {
    return await work();
  } finally {
    lock.remove();
  }
}

/** Null when a live process holds the lock. A dead holder on this machine is replaced at once. */
export function tryLock(folder: string): Lock | null {
  const earlier = claimsIn(folder);
  const file = join(folder, String(highest(earlier) + 1));
  if (earlier.some(isHeld) || !stake(folder, file)) return null;
  // Numbers start again once a folder is removed, so two processes may have staked different ones.
  const others = claimsIn(folder).filter((other) => other !== file);
  if (others.some(isHeld)) {
    rmSync(file, { force: true });
    return null;
  }
  const heartbeat = setInterval(() => touch(file, new Date()), HEARTBEAT_MS).unref();
  return {
    release() {
      clearInterval(heartbeat);
      touch(file, new Date(0));
    },
    remove() {
      clearInterval(heartbeat);
      for (const claim of [...others.filter((other) => !isHeld(other)), file]) rmSync(claim, { force: true });
      // This fails when the next holder has staked its claim.
      attempt(() => rmdirSync(folder));
    },
  };
}

function stake(folder: string, file: string): boolean {
  const { pid } = process;
  const claim: Claim = { version: 1, pid, place: processPlace(), start_time: processStatus(pid)?.startTime ?? null };
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, JSON.stringify(claim), { flag: "wx" });
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST", "ENOENT")) return false;
    // A full disk leaves an empty claim, which would pass for a process that is just starting.
    touch(file, new Date(0));
    throw error;
  }
}

export function isLocked(folder: string): boolean {
  return claimsIn(folder).some(isHeld);
}

/** How many times a lock that is never removed has been taken. */
export function lastClaim(folder: string): number {
  return highest(claimsIn(folder));
}

function highest(claims: string[]): number {
  return Math.max(0, ...claims.map((file) => Number(basename(file))));
}

function claimsIn(folder: string): string[] {
  try {
    return readdirSync(folder).flatMap((name) => (/^\d+$/.test(name) ? join(folder, name) : []));
  } catch (error) {
    if (hasCode(error, "ENOENT")) return [];
    throw error;
  }
}

function isHeld(file: string): boolean {
  const touched = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  if (!touched) return false;
  const claim = readClaim(file);
  const beating = Date.now() - touched < (claim ? SILENCE_MS : WRITING_MS);
  if (claim?.place !== processPlace()) return beating;
  // Without a start time, a later process with the same id would keep the lock for ever.
  if (claim.start_time === null) return beating && processExists(claim.pid);
  const status = processStatus(claim.pid);
  return status?.startTime === claim.start_time && status.state !== "Z";
}

function readClaim(file: string): Claim | null {
  return attempt(() => JSON.parse(readFileSync(file, "utf8"))) ?? null;
}

function touch(file: string, time: Date): void {
  // The folder may have been removed, and the lock with it.
  attempt(() => utimesSync(file, time, time));
}
