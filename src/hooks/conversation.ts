import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { readNewLines } from "../recover/transcript/json-lines.ts";
import { Session } from "../recover/transcript/session.ts";
import { hasCode } from "../system/errors.ts";
import { stateFolder } from "../system/state-folder.ts";
import type { HookEvent } from "./event.ts";

/** How far the transcript has been read, and what was made of it. */
interface Bookmark {
  path: string;
  offset: number;
  session: Session;
}

/** Of a transcript that was under way before the hook first saw it, only the end is read. */
const FIRST_READ_BYTES = 500_000;
const MOST_READ_BYTES = 32_000_000;
const KEPT_DAYS = 30;

const nameFor = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 24);

/** A session is saved as its fields stand, which no other build need understand. A built file is named for its content. */
const BOOKMARK = `bookmark-${nameFor(import.meta.url)}`;

/**
 * What the hook remembers of one conversation, in a folder outside the repository. Hooks of parallel calls run at once
 * with no lock: a file appears whole, and any of their bookmarks is as good as another.
 */
export class Conversation {
  readonly #folder: string;
  readonly #transcript: string | null;

  constructor(root: string, { conversation, transcript }: HookEvent) {
    this.#folder = join(stateFolder(), "hooks", nameFor(`${root}\0${conversation}`));
    this.#transcript = transcript;
    mkdirSync(this.#folder, { recursive: true });
  }

  /** The session as far as its transcript goes. What the caller adds to it is not kept. */
  readSession(): Session {
    const path = this.#transcript;
    const size = path && statSync(path, { throwIfNoEntry: false })?.size;
    if (!path || !size) return new Session();
    const saved = this.recall<Bookmark>(BOOKMARK);
    const fits = saved?.path === path && saved.offset <= size && size - saved.offset <= MOST_READ_BYTES;
    const session = fits ? Session.revive(saved.session) : new Session();
    const start = fits ? saved.offset : Math.max(0, size - FIRST_READ_BYTES);
    const { lines, end } = readNewLines(path, start, size);
    for (const line of lines) session.read(line);
    if (end > start) this.keep(BOOKMARK, { path, offset: end, session } satisfies Bookmark);
    return session;
  }

  hasMet(thing: string): boolean {
    return existsSync(join(this.#folder, nameFor(thing)));
  }

  /** True once in the conversation for each thing, even when two hooks ask at the same time. */
  meets(thing: string): boolean {
    try {
      writeFileSync(join(this.#folder, nameFor(thing)), "", { flag: "wx" });
      return true;
    } catch (error) {
      if (hasCode(error, "EEXIST")) return false;
      throw error;
    }
  }

  keep(name: string, value: unknown): void {
    const draft = join(this.#folder, `${name}.${process.pid}`);
    writeFileSync(draft, serialize(value));
    renameSync(draft, join(this.#folder, name));
  }

  /** Null when nothing was kept, or it is damaged. */
  recall<T>(name: string): T | null {
    try {
      return deserialize(readFileSync(join(this.#folder, name)));
    } catch {
      return null;
    }
  }

  /** Removes the conversations that have long been silent. */
  forgetOthers(): void {
    const all = dirname(this.#folder);
    for (const folder of readdirSync(all).map((name) => join(all, name))) {
      const touched = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      const isOld = Date.now() - touched > KEPT_DAYS * 86_400_000;
      if (isOld && folder !== this.#folder) rmSync(folder, { recursive: true, force: true });
    }
  }
}
