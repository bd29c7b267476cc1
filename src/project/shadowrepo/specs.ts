import { posix } from "node:path";
import type { ReadFile } from "../config.ts";
import { asList, asRecord, type DataFile, isRecord, type KeyPath, parseJsonFile, textIn } from "../data-file.ts";

export const SPECS_FILE = ".shadowrepo/specs.json";
export const META_FILE = ".shadowrepo/meta.json";
export const FEATURE_FILES = [".shadowrepo/features.json", ".shadowrepo/feature.json"] as const;
export const REMEDY = "Correct the file, or rebuild the specs.";

/** What must not be broken comes first. */
export const SPEC_TYPES = ["constraint", "contract", "decision", "intent", "convention", "context", "change"];

export interface Anchor {
  /** From the repository's root. It may still name nothing, or a place outside. */
  file: string;
  symbols: string[];
  /** The first and last line, counted from 1. */
  lines: [number, number] | null;
}

export interface Spec {
  id: string;
  feature: string | null;
  type: string;
  summary: string;
  detail: string | null;
  evidence: string | null;
  confidence: number | null;
  isStale: boolean;
  anchors: Anchor[];
  relations: { type: string; target: string }[];
}

export interface ShadowRepo {
  specs: Spec[];
  /** The commit at which the specs were last brought up to date. */
  baseCommit: string | null;
}

/** Why there is no ShadowRepo to read: there is no folder, or it lacks a file. */
export interface Absent {
  missing: string[];
  hasOtherFiles: boolean;
}

/** Reads `.shadowrepo/` leniently, since models write it: wrappers, aliases and bare anchors are all accepted. */
export async function readShadowRepo(
  read: ReadFile,
  exists: (path: string) => boolean = () => true,
): Promise<ShadowRepo | Absent> {
  const open = async (path: string) => {
    const bytes = await read(path);
    return bytes && parseJsonFile(path, bytes, REMEDY);
  };
  const specs = await open(SPECS_FILE);
  const features = (await open(FEATURE_FILES[0])) ?? (await open(FEATURE_FILES[1]));
  const meta = await open(META_FILE);
  if (!specs || !features) {
    const missing = [specs ? [] : "specs.json", features ? [] : "features.json"].flat();
    return { missing, hasOtherFiles: !!(specs ?? features ?? meta) };
  }
  if (meta && !isRecord(meta.value)) throw meta.errorAt([], "expected an object");
  const { last_commit_hash: hash, repo_path: builtIn } = asRecord(meta?.value);
  if (meta && hash != null && typeof hash !== "string")
    throw meta.errorAt(["last_commit_hash"], "expected a commit id");
  const [list, keys] = listIn(specs, "specs");
  const locate = (written: string) => {
    const path = repositoryPath(written, textIn(builtIn));
    // macOS and git may spell one accent in two ways.
    return [path, path.normalize("NFC"), path.normalize("NFD")].find(exists) ?? path;
  };
  return {
    specs: list.map((item, index) => readSpec(specs, item, [...keys, index], locate)),
    baseCommit: textIn(hash),
  };
}

/** A spec's type decides how grave its drift is, so a misspelt one would quietly count for less. */
export function typeWarnings(specs: Spec[]): string[] {
  return specs
    .filter(({ type }) => !SPEC_TYPES.includes(type))
    .map(
      ({ id, type }) =>
        `The spec ${id} has the unknown type "${type}". In ${SPECS_FILE}, give it one of ${SPEC_TYPES.join(", ")}.`,
    );
}

/** The array in a file that holds either a bare one or `{key: […]}`, and the way to it. */
export function listIn(file: DataFile, key: string): [unknown[], KeyPath] {
  if (Array.isArray(file.value)) return [file.value, []];
  const wrapped = isRecord(file.value) ? file.value[key] : undefined;
  if (Array.isArray(wrapped)) return [wrapped, [key]];
  throw file.errorAt([key], `expected a list of ${key}`);
}

function readSpec(file: DataFile, item: unknown, keys: KeyPath, locate: (written: string) => string): Spec {
  if (!isRecord(item)) throw file.errorAt(keys, "expected a spec, which is an object");
  const id = textIn(item.spec_id) ?? textIn(item.id);
  if (!id) throw file.errorAt(keys, "this spec has no spec_id");
  const anchors = asList(item.anchors).map((anchor, index) => {
    const path = textIn(isRecord(anchor) ? anchor.file : anchor);
    if (!path) throw file.errorAt([...keys, "anchors", index], `an anchor of ${id} names no file`);
    const { symbols, line_range: range } = asRecord(anchor);
    return {
      file: locate(path),
      symbols: asList(symbols).flatMap((symbol) => textIn(symbol) ?? []),
      lines: lineRange(range),
    };
  });
  return {
    id,
    feature: textIn(item.feature_name) ?? textIn(item.feature),
    type: (textIn(item.type) ?? id.split("/").at(-2) ?? "").toLowerCase(),
    summary: textIn(item.summary) ?? textIn(item.title) ?? "",
    detail: textIn(item.detail) ?? textIn(item.why),
    evidence: textIn(item.evidence),
    confidence: typeof item.confidence === "number" ? item.confidence : null,
    isStale: textIn(item.state)?.toLowerCase() === "stale",
    anchors,
    relations: asList(item.relations).flatMap((relation) => {
      const fields = isRecord(relation) ? relation : { target: relation };
      const target = textIn(fields.target_spec_id) ?? textIn(fields.target);
      return target ? { type: textIn(fields.type) ?? "relates_to", target } : [];
    }),
  };
}

function repositoryPath(written: string, builtIn: string | null): string {
  const [path, root] = [written, `${builtIn}/`].map((one) => posix.normalize(one.replaceAll("\\", "/"))) as [
    string,
    string,
  ];
  return (builtIn && path.startsWith(root) ? path.slice(root.length) : path).replace(/\/$/, "");
}

/** `[4, 19]`, and also `"4-19"` and `[4]`. */
function lineRange(value: unknown): Anchor["lines"] {
  const numbers = (asList(value).join(" ").match(/\d+/g) ?? []).slice(0, 2).map(Number);
  return numbers.length > 0 ? [Math.max(1, Math.min(...numbers)), Math.max(1, ...numbers)] : null;
}
