import { createReadStream } from "node:fs";
import { join } from "node:path";
import { createScratchFolder } from "../system/files.ts";
import type { Git } from "./git.ts";

/** Some of the lines that one commit took out of one file. `lines` is null where git took the file for a binary. */
export interface Removal {
  /** Null for a name that git had to quote. */
  path: string | null;
  lines: string | null;
}

const PATCHES = ["--cc", "-U0", "--format=", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules"];
const PREFIXES = ["--src-prefix=a/", "--dst-prefix=b/"];
const HEADER = /^diff --(?:git a\/(.*) b\/\1|cc ([^"\n].*)|.*)$/m;
/** In a merge, a line has one mark for each parent. */
const REMOVED = /^ *-(?!-- "?a\/)[^\n]*/gm;

/** Every line that any commit behind `tip` removed. git writes them to a file, so it works while the caller does. */
export class RemovedLines {
  readonly #scratch = createScratchFolder();
  readonly #file = join(this.#scratch.path, "patches");
  readonly #written: Promise<boolean>;

  constructor(git: Git, tip: string, pathspecs: string[]) {
    const log = ["log", "--full-history", ...PATCHES, ...PREFIXES, tip, "--", ...pathspecs];
    this.#written = git.with({ GIT_LITERAL_PATHSPECS: "0" }).runInto(this.#file, log);
  }

  /** False when git could not list them, for want of an object or of disk space. */
  async read(visit: (removal: Removal) => void): Promise<boolean> {
    if (!(await this.#written)) return false;
    let path: string | null = null;
    let unfinished = "";
    for await (const chunk of createReadStream(this.#file, { encoding: "latin1", highWaterMark: 1 << 19 })) {
      const text: string = unfinished + chunk;
      const end = text.lastIndexOf("\n") + 1;
      unfinished = text.slice(end);
      const pieces = text.slice(0, end).split(HEADER);
      for (let index = 0; index < pieces.length; index += 3) {
        const name = index > 0 ? (pieces[index - 2] ?? pieces[index - 1] ?? null) : undefined;
        if (name !== undefined) path = name && Buffer.from(name, "latin1").toString();
        const patch = pieces[index] as string;
        visit({ path, lines: patch.includes("\nBinary files ") ? null : (patch.match(REMOVED)?.join("\n") ?? "") });
      }
    }
    return true;
  }

  async close(): Promise<void> {
    await this.#written;
    this.#scratch.remove();
  }
}
