import { createHash, randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { remember } from "./collections.ts";
import { attempt } from "./errors.ts";
import { knownStateFolders, stateFolder } from "./state-folder.ts";

/** A hash of all of our source, put in by the build. Without it nothing is cached. */
declare const SOURCE_HASH: string | undefined;

const FOLDER = "facts";
const MOST_BYTES = 512 * 1024 * 1024;
/** A table with more files is written again as one. */
const MOST_SEGMENTS = 12;
const UNUSED_DAYS = 30;
const DAY = 86_400_000;

export interface Codec<T> {
  encode(value: T): Buffer;
  decode(bytes: Buffer): T;
}

const JSON_CODEC: Codec<unknown> = {
  encode: (value) => Buffer.from(JSON.stringify(value)),
  decode: (bytes) => JSON.parse(bytes.toString()),
};

/** One kind of value. Its key must settle it: the same key gives the same value, in any run of the same code. */
export interface Table<T> {
  name: string;
  /** JSON by default. */
  codec?: Codec<T>;
}

interface Loaded {
  entries: Map<string, Buffer>;
  files: string[];
}

/**
 * Results of pure functions, kept between runs. Each run adds whole files with a checksum and changes none, so there is
 * no lock, and whatever is missing, damaged or cannot be written is just worked out again.
 */
export class Cache {
  readonly #folder: string | null;
  readonly #loaded = new Map<string, Loaded>();
  readonly #added = new Map<string, Map<string, Buffer>>();

  /** `shelf` names what the values are about, such as a repository. Null keeps nothing. */
  constructor(shelf: string | null) {
    this.#folder = shelf === null ? null : shelfFolder(shelf);
  }

  get<T>(table: Table<T>, key: string): T | undefined {
    const bytes = this.#folder && this.#load(this.#folder, table.name).entries.get(key);
    return bytes ? ((table.codec ?? JSON_CODEC).decode(bytes) as T) : undefined;
  }

  set<T>(table: Table<T>, key: string, value: T): T {
    if (this.#folder)
      remember(this.#added, table.name, () => new Map()).set(key, (table.codec ?? JSON_CODEC).encode(value));
    return value;
  }

  /** Takes back what was set in this run and does not pass the test. */
  retain(isSound: (table: string, key: string) => boolean): void {
    for (const [table, added] of this.#added)
      for (const key of added.keys()) if (!isSound(table, key)) added.delete(key);
  }

  /** Writes what was set. Never throws. */
  save(): void {
    const folder = this.#folder;
    if (!folder) return;
    attempt(() => utimesSync(folder, new Date(), new Date()));
    if (this.#added.size === 0) return;
    attempt(() => {
      mkdirSync(folder, { recursive: true });
      for (const [name, added] of this.#added) {
        if (added.size === 0) continue;
        const { entries, files } = this.#loaded.get(name) ?? { entries: new Map(), files: segmentsOf(folder, name) };
        const joins = files.length >= MOST_SEGMENTS;
        const old = joins && entries.size === 0 ? this.#load(folder, name).entries : entries;
        writeSegment(folder, name, joins ? new Map([...old, ...added]) : added);
        if (joins) for (const file of files) rmSync(file, { force: true });
      }
    });
    this.#added.clear();
    attempt(() => trim(join(folder, ".."), Number.POSITIVE_INFINITY, false));
  }

  #load(folder: string, name: string): Loaded {
    return remember(this.#loaded, name, () => {
      const loaded = { entries: new Map<string, Buffer>(), files: segmentsOf(folder, name) };
      for (const file of loaded.files) attempt(() => readSegment(file, loaded.entries));
      return loaded;
    });
  }
}

/** Removes what has not been used for a month, or all of it. Gives the bytes that are freed. */
export function pruneCache({ all = false, dryRun = false }: { all?: boolean; dryRun?: boolean }): number {
  const freed = knownStateFolders().map((state) =>
    attempt(() => trim(join(state, FOLDER), all ? -DAY : UNUSED_DAYS * DAY, dryRun)),
  );
  return freed.reduce((sum: number, bytes) => sum + (bytes ?? 0), 0);
}

export const factsFolder = () => join(stateFolder(), FOLDER);

function shelfFolder(shelf: string): string | null {
  if (typeof SOURCE_HASH !== "string") return null;
  const name = createHash("sha256").update(`${SOURCE_HASH}\0${shelf}`).digest("hex").slice(0, 24);
  return attempt(() => join(factsFolder(), name)) ?? null;
}

function segmentsOf(folder: string, table: string): string[] {
  const names = attempt(() => readdirSync(folder)) ?? [];
  return names.filter((name) => name.startsWith(`${table}.`)).map((name) => join(folder, name));
}

/** A checksum of the rest, the length of the index, the index of keys and sizes, and the values. */
function writeSegment(folder: string, table: string, entries: Map<string, Buffer>): void {
  const index = Buffer.from(JSON.stringify([[...entries.keys()], [...entries.values()].map(({ length }) => length)]));
  const bytes = Buffer.concat([Buffer.alloc(8), index, ...entries.values()]);
  bytes.writeUInt32LE(index.length, 4);
  bytes.writeUInt32LE(crc32(bytes.subarray(4)), 0);
  const name = `${table}.${randomBytes(8).toString("hex")}`;
  const draft = join(folder, `.${name}`);
  try {
    writeFileSync(draft, bytes);
    renameSync(draft, join(folder, name));
  } finally {
    rmSync(draft, { force: true });
  }
}

function readSegment(file: string, entries: Map<string, Buffer>): void {
  const bytes = readFileSync(file);
  if (bytes.length < 8 || crc32(bytes.subarray(4)) !== bytes.readUInt32LE(0)) {
    rmSync(file, { force: true });
    return;
  }
  let offset = 8 + bytes.readUInt32LE(4);
  const [keys, sizes]: [string[], number[]] = JSON.parse(bytes.toString("utf8", 8, offset));
  for (const [index, key] of keys.entries()) {
    const end = offset + (sizes[index] as number);
    entries.set(key, bytes.subarray(offset, end));
    offset = end;
  }
}

/** Removes the shelves that are older than `age`, and then the least recently used until the rest fit. */
function trim(root: string, age: number, dryRun: boolean): number {
  const shelves = readdirSync(root).map((name) => {
    const path = join(root, name);
    const sizes = (attempt(() => readdirSync(path)) ?? []).map((file) =>
      attempt(() => statSync(join(path, file)).size),
    );
    return { path, used: statSync(path).mtimeMs, bytes: sizes.reduce((sum: number, size) => sum + (size ?? 0), 0) };
  });
  let [kept, freed] = [0, 0];
  for (const { path, used, bytes } of shelves.sort((a, b) => b.used - a.used)) {
    if (Date.now() - used <= age && kept + bytes <= MOST_BYTES) {
      kept += bytes;
    } else {
      freed += bytes;
      if (!dryRun) rmSync(path, { recursive: true, force: true });
    }
  }
  return freed;
}
