import type { History, Snapshot } from "../git/history.ts";
import { TOO_LARGE } from "../git/objects.ts";
import { type Entry, isRegular } from "../git/tree.ts";
import { type FileRole, roleOf } from "../project/file-roles.ts";
import { mapLimited, remember } from "../system/collections.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { decode } from "../text/decode.ts";
import { PhraseScanner, sketchWords } from "../text/scanner.ts";
import { productCode, type Version } from "./sources.ts";

const READS_AT_ONCE = 64;

type OnRead = (done: number, total: number) => void;

export interface Holder extends Version {
  role: FileRole;
}

/**
 * Which files spell a phrase in product code or config, outside comments. Each version of a file is
 * read once for all phrases, however many commits and texts ask about it.
 */
export class CodeIndex {
  readonly #history: History;
  readonly #notes: OutcomeNotes;
  readonly #now = new Map<string, Holder[]>();
  readonly #past = new Map<string, Holder[]>();
  readonly #commented = new Map<string, string[]>();
  /** By path. With these, a later question reads only the files that may answer it. */
  readonly #sketches = new Map<string, Uint8Array>();
  readonly #roles = new Map<string, FileRole>();
  readonly #scanned = new Set<string>();
  readonly #covered = new Map<string, Promise<void>>();
  #pastScanner = new PhraseScanner([]);
  #pastScans: Promise<void> = Promise.resolve();
  #wanted: { phrases: Set<string>; scan: Promise<void> } | null = null;

  constructor(history: History, notes: OutcomeNotes) {
    this.#history = history;
    this.#notes = notes;
  }

  /** Must precede `holdersNow` for these phrases. Calls made close together share one pass. */
  learn(phrases: Iterable<string>): Promise<void> {
    const unknown = [...phrases].filter((phrase) => !this.#now.has(phrase));
    if (unknown.length === 0) return Promise.resolve();
    this.#wanted ??= { phrases: new Set(), scan: new Promise(setImmediate).then(() => this.#scanNow()) };
    for (const phrase of unknown) this.#wanted.phrases.add(phrase);
    return this.#wanted.scan;
  }

  holdersNow(phrase: string): Holder[] {
    return this.#now.get(phrase) ?? [];
  }

  /** The files that have a learned phrase now, but not in their code. */
  onlyInComments(phrase: string): string[] {
    return this.#commented.get(phrase) ?? [];
  }

  /** Sets the learned phrases that `holdersAt` can be asked for, and reads the snapshots known to be needed. */
  lookBack(phrases: Iterable<string>, snapshots: Snapshot[], onRead?: OnRead): Promise<void> {
    this.#pastScanner = new PhraseScanner(phrases);
    return this.#cover(snapshots, onRead);
  }

  /** Source files only, since config resolves no name. An old version may have the phrase in a comment alone. */
  async holdersAt(snapshot: Snapshot, phrase: string): Promise<Holder[]> {
    await (this.#covered.get(snapshot.commit) ?? this.#cover([snapshot]));
    const isThere = ({ path, id, role }: Holder) => role === "source" && snapshot.file(path)?.id === id;
    return [...this.holdersNow(phrase).filter(isThere), ...(this.#past.get(phrase) ?? []).filter(isThere)];
  }

  async #scanNow(): Promise<void> {
    const phrases = this.#wanted?.phrases ?? new Set<string>();
    this.#wanted = null;
    const found = new Map<string, Holder[]>();
    const scanner = new PhraseScanner(phrases);
    const files = this.#holdersAmong(this.#history.files, ["source", "config"]).filter(({ path }) => {
      const sketch = this.#sketches.get(path);
      return !sketch || scanner.mayFindIn(sketch);
    });
    const phrasesIn = (text: string, path: string) => {
      remember(this.#sketches, path, () => sketchWords(text));
      const anywhere = scanner.scan(text);
      const code = anywhere.size > 0 ? productCode(path, text) : text;
      const inCode = code === text ? anywhere : scanner.scan(code);
      for (const phrase of anywhere) if (!inCode.has(phrase)) remember(this.#commented, phrase, () => []).push(path);
      return inCode;
    };
    for (const { path, role } of await this.#scan(files, phrasesIn, found)) {
      if (role === "source") this.#notes.skipped(path, `${TOO_LARGE}, so its names are not searched`);
    }
    for (const phrase of phrases) this.#now.set(phrase, found.get(phrase) ?? []);
  }

  #cover(snapshots: Snapshot[], onRead?: OnRead): Promise<void> {
    this.#pastScans = this.#pastScans.then(async () => {
      const files = this.#holdersAmong(this.#history.versionsIn(snapshots), ["source"]).filter(({ path, id }) => {
        const key = id + path;
        if (this.#history.files.get(path)?.id === id || this.#scanned.has(key)) return false;
        this.#scanned.add(key);
        return true;
      });
      let done = 0;
      const phrasesIn = (text: string) => {
        onRead?.(++done, files.length);
        return this.#pastScanner.scan(text);
      };
      await this.#scan(files, phrasesIn, this.#past);
    });
    for (const { commit } of snapshots) this.#covered.set(commit, this.#pastScans);
    return this.#pastScans;
  }

  #holdersAmong(files: Iterable<[string, Entry]>, roles: FileRole[]): Holder[] {
    const holders: Holder[] = [];
    for (const [path, entry] of files) {
      const role = remember(this.#roles, path, () => roleOf(path));
      if (isRegular(entry) && roles.includes(role)) holders.push({ path, id: entry.id, role });
    }
    return holders;
  }

  /** Adds what it finds to `found`, and returns the files that were too large to read. */
  async #scan(
    files: Holder[],
    phrasesIn: (text: string, path: string) => Set<string>,
    found: Map<string, Holder[]>,
  ): Promise<Holder[]> {
    const tooLarge: Holder[] = [];
    await mapLimited(files, READS_AT_ONCE, async (file) => {
      const bytes = await this.#history.objects.bytes(file.id);
      if (!bytes) tooLarge.push(file);
      const text = bytes && decode(bytes);
      if (!text) return;
      for (const phrase of phrasesIn(text, file.path)) remember(found, phrase, () => []).push(file);
    });
    return tooLarge;
  }
}
