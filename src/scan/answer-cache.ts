import { utimes } from "node:fs/promises";
import { join } from "node:path";
import { digest } from "../runs/keys.ts";
import type { Run } from "../runs/run.ts";
import { readStored, writeStored } from "../runs/stored.ts";
import { messageOf } from "../system/errors.ts";
import { removeUnused } from "../system/folders.ts";
import { cacheFolder } from "../system/state-folder.ts";

const KEPT_UNUSED_MS = 30 * 24 * 3600 * 1000;

/** The place of one answer. */
export interface Slot<T> {
  /** What an earlier scan left here, if `isUsable` accepts it. */
  read(isUsable?: (value: T) => boolean): Promise<T | null>;
  write(value: T): Promise<void>;
}

/** What earlier scans of a repository were told, by everything that an answer depends on. */
export class AnswerCache {
  readonly #run: Run;
  readonly #folder: string;
  readonly #fresh: boolean;

  /** With `fresh`, nothing is read, and new answers replace the old. */
  constructor(run: Run, repository: string, fresh: boolean) {
    this.#run = run;
    this.#folder = cacheFolder("scan", digest(repository).slice(0, 16));
    this.#fresh = fresh;
  }

  slot<T>(role: string, facts: unknown): Slot<T> {
    const run = this.#run;
    const key = digest([role, run.agentFor(role), facts]).slice(0, 32);
    const path = join(this.#folder, `${key}.json`);
    const load = async (isUsable: (value: T) => boolean) => {
      // An entry that is damaged, or from another release, costs only its job.
      const stored = await readStored<{ value: T }>(path).catch(() => null);
      if (!stored?.value || !isUsable(stored.value)) return null;
      await utimes(path, new Date(), new Date()).catch(() => {});
      return stored.value;
    };
    return {
      read: async (isUsable = () => true) => (this.#fresh ? null : run.step(`cache/${key}`, () => load(isUsable))),
      write: (value) =>
        writeStored(path, { value }).catch((error) => run.notes.warn(`An answer was not kept: ${messageOf(error)}`)),
    };
  }

  forgetUnused(): Promise<void> {
    return removeUnused(this.#folder, Date.now() - KEPT_UNUSED_MS);
  }
}
