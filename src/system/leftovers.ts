import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readlinkSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { attempt, hasCode } from "./errors.ts";

/* Nothing runs after SIGKILL, so each temporary file names its process, and a later process clears up after a dead one. */

const LEFTOVER = /(?:^|\.)signalbox-([0-9a-f]{6})-(\d+)-\w+$/;
const DAY_MS = 86_400_000;

/** Where a process id has a meaning: a machine, and on Linux one of its process namespaces. */
export function processPlace(): string {
  return attempt(() => `${hostname()} ${readlinkSync("/proc/self/ns/pid")}`) ?? hostname();
}

export function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}

const placeTag = () => createHash("sha256").update(processPlace()).digest("hex").slice(0, 6);

/** The start of a temporary name. Letters or digits that make it unique must follow. */
export function temporaryPrefix(): string {
  return `signalbox-${placeTag()}-${process.pid}-`;
}

/** Removes what killed processes left in a folder. Of another machine's process, only its age can tell. Never throws. */
export function clearLeftovers(folder: string): void {
  for (const name of attempt(() => readdirSync(folder)) ?? []) {
    const [, place, pid] = LEFTOVER.exec(name) ?? [];
    if (!place) continue;
    const path = join(folder, name);
    attempt(() => {
      const isDead = place === placeTag() ? !processExists(Number(pid)) : Date.now() - lstatSync(path).mtimeMs > DAY_MS;
      if (isDead) rmSync(path, { recursive: true, force: true });
    });
  }
}
