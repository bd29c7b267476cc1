import { mkdirSync, readdirSync, readFileSync, readlinkSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { hasCode } from "./errors.ts";
import { processStatus } from "./process-tree.ts";

/*
 * A lock is a folder of numbered claims, and the highest number holds it. Taking over from a dead holder means creating
 * the next number, which only one process can do. Removing a stale lock file in its place would race.
 */

export interface Lock {
  release(): void;
}

interface Claim {
  version: 1;
  pid: number;
  /** Where `pid` has a meaning: a machine, and on Linux one of its process namespaces. */
  place: string;
  start_time: string | null;
}

const HEARTBEAT_MS = 2000;
const SILENCE_MS = 20_000;

/** Null when a live process holds the lock. A dead holder on this machine is replaced at once. */
export function tryLock(folder: string): Lock | null {
  mkdirSync(folder, { recursive: true });
  const last = lastClaim(folder);
  if (isHeld(join(folder, String(last)))) return null;
  const file = join(folder, String(last + 1));
  const { pid } = process;
  const claim: Claim = { version: 1, pid, place: place(), start_time: processStatus(pid)?.startTime ?? null };
  try {
    writeFileSync(file, JSON.stringify(claim), { flag: "wx" });
  } catch (error) {
    if (hasCode(error, "EEXIST")) return null;
    throw error;
  }
  const heartbeat = setInterval(() => touch(file, new Date()), HEARTBEAT_MS).unref();
  return {
    release() {
      clearInterval(heartbeat);
      touch(file, new Date(0));
    },
  };
}

export function isLocked(folder: string): boolean {
  return isHeld(join(folder, String(lastClaim(folder))));
}

/** How many times the lock has been taken. */
export function lastClaim(folder: string): number {
  try {
    return Math.max(0, ...readdirSync(folder).map(Number).filter(Number.isInteger));
  } catch (error) {
    if (hasCode(error, "ENOENT")) return 0;
    throw error;
  }
}

function isHeld(file: string): boolean {
  const touched = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  if (!touched) return false;
  const beating = Date.now() - touched < SILENCE_MS;
  const claim = readClaim(file);
  if (claim?.place !== place()) return beating;
  // Without a start time, a later process with the same id would keep the lock for ever.
  if (claim.start_time === null) return beating && exists(claim.pid);
  const status = processStatus(claim.pid);
  return status?.startTime === claim.start_time && status.state !== "Z";
}

function readClaim(file: string): Claim | null {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch {
    return null;
  }
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}

function place(): string {
  try {
    return `${hostname()} ${readlinkSync("/proc/self/ns/pid")}`;
  } catch {
    return hostname();
  }
}

function touch(file: string, time: Date): void {
  try {
    utimesSync(file, time, time);
  } catch {
    // The folder was removed, and the lock with it.
  }
}
