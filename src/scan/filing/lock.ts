import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { apiUrl } from "../../github/address.ts";
import { digest } from "../../runs/keys.ts";
import type { Run } from "../../runs/run.ts";
import { type Lock, tryLock } from "../../system/lock.ts";
import { stateFolder } from "../../system/state-folder.ts";

const POLL_MS = 100;
export const LONGEST_WAIT_MINUTES = 10;

/**
 * Waits for the right to file in a repository. The lock is named for the repository on GitHub, so it holds across all
 * its clones on this machine, and one whose owner died is taken over. Null when the wait was in vain.
 */
export async function lockIssues(run: Run, slug: string): Promise<Lock | null> {
  const folder = join(stateFolder(), "locks", `scan-${digest([apiUrl().host, slug.toLowerCase()]).slice(0, 16)}`);
  const deadline = Date.now() + LONGEST_WAIT_MINUTES * 60_000;
  for (;;) {
    const lock = tryLock(folder);
    if (lock || Date.now() > deadline) return lock;
    run.phase("waiting for another scan to finish filing");
    await sleep(POLL_MS, null, { signal: run.signal });
  }
}
