import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, SignalboxError } from "../../system/errors.ts";
import { readInside, writeInside } from "../../system/files.ts";
import { decode, detectEncoding, encode } from "../../text/decode.ts";
import { baseName } from "../../text/paths.ts";
import type { ReadFile } from "../config.ts";
import { isRecord, parseJsonFile } from "../data-file.ts";
import { FEATURE_FILES, listIn, META_FILE, REMEDY, readShadowRepo, SPECS_FILE, type Spec } from "./specs.ts";

export const FOLDER = ".shadowrepo";
const COVERAGE_FILE = ".shadowrepo/coverage.json";

/** An object as it is stored, with whatever keys it came with. */
export type Fields = Record<string, unknown>;

export interface FileText {
  path: string;
  text: string;
}

interface Opened {
  path: string;
  value: unknown;
  /** The list in `value`, for a file that holds one. */
  items: Fields[];
  indent: string;
  /** To tell whether `value` was edited. Null for a new file. */
  original: string | null;
}

/** The files of `.shadowrepo/`, to be edited in place, so that each keeps its shape and its unknown keys. */
export interface Records {
  specs: Fields[];
  features: Fields[];
  meta: Fields;
  coverage: Fields;
  /** The specs as they now read, in the order of `specs`. */
  readSpecs(): Promise<Spec[]>;
  /** The files that were edited. meta.json is last, so the base commit never runs ahead of the specs. */
  edited(): FileText[];
}

/** With `forgive`, a file that cannot be read counts as a new one. */
export async function openRecords(
  read: ReadFile,
  { forgive = false, exists }: { forgive?: boolean; exists?: (path: string) => boolean } = {},
): Promise<Records> {
  const open = async (path: string, key?: string): Promise<Opened> => {
    try {
      const bytes = await read(path);
      if (bytes) return await parse(path, bytes, key);
    } catch (error) {
      if (!forgive || !(error instanceof SignalboxError)) throw error;
    }
    const items: Fields[] = [];
    return { path, value: key ? items : {}, items, indent: "  ", original: null };
  };
  const [usual, older] = FEATURE_FILES;
  const features = await open(!(await read(usual)) && (await read(older)) ? older : usual, "features");
  const specs = await open(SPECS_FILE, "specs");
  const coverage = await open(COVERAGE_FILE);
  const meta = await open(META_FILE);
  const files = [features, specs, coverage, meta];
  return {
    specs: specs.items,
    features: features.items,
    meta: meta.value as Fields,
    coverage: coverage.value as Fields,
    async readSpecs() {
      const found = await readShadowRepo(async (wanted) => {
        const file = files.find(({ path }) => path === wanted);
        return file ? Buffer.from(JSON.stringify(file.value)) : null;
      }, exists);
      return "specs" in found ? found.specs : [];
    },
    edited: () =>
      files
        .filter(({ value, original }) => JSON.stringify(value) !== original)
        .map(({ path, value, indent }) => ({ path, text: `${JSON.stringify(value, null, indent)}\n` })),
  };
}

async function parse(path: string, bytes: Buffer, key?: string): Promise<Opened> {
  const file = await parseJsonFile(path, bytes, REMEDY);
  const [items, keys] = key ? listIn(file, key) : [[], []];
  const wrong = items.findIndex((item) => !isRecord(item));
  if (wrong >= 0) throw file.errorAt([...keys, wrong], "expected an object");
  if (!key && !isRecord(file.value)) throw file.errorAt([], "expected an object");
  const indent = /^[ \t]+(?=\S)/m.exec(decode(bytes) ?? "")?.[0] ?? "  ";
  return { path, value: file.value, items: items as Fields[], indent, original: JSON.stringify(file.value) };
}

/** A new folder appears whole. In one that exists, each file is replaced atomically, in the order given. */
export async function writeRecords(root: string, files: FileText[]): Promise<void> {
  if (!existsSync(join(root, FOLDER))) return createFolder(root, files);
  for (const { path, text } of files) {
    const old = (await readInside(root, path)) ?? Buffer.alloc(0);
    const encoding = detectEncoding(old) ?? "utf8";
    const lines = old.includes("\r") ? text.replaceAll("\n", "\r\n") : text;
    await writeInside(root, path, encode(lines, encoding === "latin1" ? "utf8" : encoding));
  }
}

async function createFolder(root: string, files: FileText[]): Promise<void> {
  const draft = join(root, `${FOLDER}.${randomUUID()}`);
  try {
    await mkdir(draft);
    for (const { path, text } of files) await writeFile(join(draft, baseName(path)), text);
    await rename(draft, join(root, FOLDER));
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    throw new SignalboxError(`Cannot create ${FOLDER}/: ${messageOf(error)}`, { cause: error });
  }
}
