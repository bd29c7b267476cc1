import type { Git } from "../../git/git.ts";
import { ObjectStore, TOO_LARGE } from "../../git/objects.ts";
import { type Entry, isRegular } from "../../git/tree.ts";
import { hasGeneratedHeader, roleOf } from "../../project/file-roles.ts";
import { languageOf } from "../../syntax/languages.ts";
import { groupBy, mapLimited } from "../../system/collections.ts";
import type { Omission } from "../../system/outcome.ts";
import { decode } from "../../text/decode.ts";
import { count } from "../../text/terminal.ts";
import type { PathTest } from "./policy.ts";

const NOT_CODE =
  /\.(?:txt|[ct]sv|log|lock|sum|snap|map|pot?|svg|jsonl|ndjson|ipynb|patch|diff|golden)$|(?:^|\/)(?:\w*LICEN[CS]ES?|licen[cs]e|COPYING|NOTICE|AUTHORS|CHANGE(?:LOG|S)|README)(?:-[A-Z\d]+)?$/;
const BUILD_TEXT = /(?:^|\/)(?:CMakeLists|[\w.-]*(?:requirements|constraints)[\w.-]*|requirements\/[^/]+)\.txt$/;
const LARGEST_DATA_BYTES = 100_000;
const MOST_NAMED_SKIPS = 50;
const READS_AT_ONCE = 64;

export interface SourceFile {
  path: string;
  blob: string;
  bytes: number;
  lines: number;
}

export interface FileRules {
  isIgnored: PathTest;
  /** In a configured area, where docs and data are read too. */
  isClaimed: PathTest;
  /** Given to `--paths` by its own name, and so read whatever it is. */
  isNamed: PathTest;
}

/** The files that are worth a scanner's time, with their sizes. */
export async function readSourceFiles(
  git: Git,
  entries: [path: string, entry: Entry][],
  rules: FileRules,
): Promise<{ files: SourceFile[]; skipped: Omission[] }> {
  const objects = new ObjectStore(git, new Set());
  const skipped: Omission[] = [];
  try {
    const files = await mapLimited(entries, READS_AT_ONCE, async ([path, entry]) => {
      const file = reasonByPath(path, entry, rules) ?? measure(path, entry.id, await objects.bytes(entry.id), rules);
      if (typeof file !== "string") return [file];
      skipped.push({ what: path, why: file });
      return [];
    });
    return { files: files.flat(), skipped: shortened(skipped) };
  } finally {
    await objects.close();
  }
}

function reasonByPath(path: string, entry: Entry, rules: FileRules): string | null {
  if (!isRegular(entry)) return "a link or a submodule";
  if (rules.isNamed(path)) return null;
  const role = roleOf(path);
  if (role === "record") return "a record of signalbox or keel";
  if (role === "vendored") return "vendored or generated";
  if (rules.isIgnored(path)) return "matched by scan.ignore";
  if (languageOf(path)?.isCode || rules.isClaimed(path)) return null;
  const isData = NOT_CODE.test(path) && !BUILD_TEXT.test(path);
  return role === "doc" || role === "test" || isData ? "a doc or data, in no configured area" : null;
}

/** The file, or why it is left out. */
function measure(path: string, blob: string, bytes: Buffer | null, rules: FileRules): SourceFile | string {
  if (!bytes) return TOO_LARGE;
  const text = decode(bytes);
  if (text === null) return "binary";
  if (text.trim() === "") return "empty";
  if (!rules.isNamed(path)) {
    if (hasGeneratedHeader(text)) return "vendored or generated";
    if (bytes.length > LARGEST_DATA_BYTES && !languageOf(path, text)?.isCode) return "over 100 kB, and not code";
  }
  let lines = text.endsWith("\n") ? 0 : 1;
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) lines++;
  return { path, blob, bytes: bytes.length, lines };
}

/** Where one rule leaves out many files, they are counted by top-level folder. */
function shortened(skipped: Omission[]): Omission[] {
  return [...groupBy(skipped, ({ why }) => why)].flatMap(([why, rows]) => {
    if (rows.length <= MOST_NAMED_SKIPS) return rows;
    return [...groupBy(rows, ({ what }) => what.replace(/\/.*/s, "/"))].flatMap(([folder, inside]) =>
      inside.length === 1 ? inside : { what: `${count(inside.length, "file")} in ${folder}`, why },
    );
  });
}
