import { TreeDiffs } from "../git/diffs.ts";
import type { Git } from "../git/git.ts";
import { findCommit } from "../git/repository.ts";
import type { Fingerprint } from "../project/review-ledger.ts";
import { digest } from "../runs/keys.ts";
import { findDefinitions, qualifiedName } from "../syntax/definitions.ts";
import { languageOf } from "../syntax/languages.ts";
import { withSyntaxTree } from "../syntax/parser.ts";
import { lineFinder } from "../text/lines.ts";
import { type Place, squeeze } from "./citation.ts";

export type { Fingerprint };

/** `text` is the file that holds the place. For a place with no line, it is the quoted requirement. */
export async function fingerprintOf(type: string, place: Omit<Place, "side">, text: string): Promise<Fingerprint> {
  const { file, line, end_line } = place;
  const code =
    line === null
      ? text
      : text
          .split("\n")
          .slice(line - 1, end_line ?? line)
          .join("");
  const definition = line === null ? null : ((await enclosingDefinition(file, text, line))?.name ?? null);
  return { type, file, definition, code: digest(unformatted(code)).slice(0, 16) };
}

/** Code without what a formatter may change: white space, the kind of quotes, semicolons and trailing commas. */
export function unformatted(code: string): string {
  return squeeze(code)
    .replace(/['`]/g, '"')
    .replace(/;|,(?=[)\]}]|$)/g, "");
}

export interface NamedLines {
  /** With its owner, as in `Oven.preheat`. */
  name: string;
  line: number;
  end_line: number;
}

/** The definitions that are not local to a function, in source order. None for a language with no grammar. */
export async function outlineOf(file: string, text: string): Promise<NamedLines[]> {
  const grammar = languageOf(file, text)?.grammar;
  if (!grammar) return [];
  const lineAt = lineFinder(text);
  const definitions = await withSyntaxTree(grammar, text, (root) => findDefinitions(grammar, root));
  return definitions
    .filter(({ local, kind, owner }) => !local && !(kind === "variable" && owner))
    .map((one) => ({ name: qualifiedName(one), line: lineAt(one.start), end_line: lineAt(one.end - 1) }));
}

/** The innermost definition that holds the line. */
export async function enclosingDefinition(file: string, text: string, line: number): Promise<NamedLines | null> {
  return (await outlineOf(file, text)).findLast((one) => one.line <= line && line <= one.end_line) ?? null;
}

/** What became of the files since an earlier finding was made. */
export interface FilesNow {
  exists(path: string): boolean;
  /** New names by old ones. */
  renames?: ReadonlyMap<string, string>;
}

/** Whether both name the same code as the same type of defect, in one file under its old or its new name. */
export function isSameFingerprint(earlier: Fingerprint, now: Fingerprint, files: FilesNow): boolean {
  const sameCode = earlier.code === now.code && earlier.definition === now.definition;
  return earlier.type === now.type && sameCode && isNearby(earlier, now, files);
}

/** Whether an earlier finding could be about the same code, and so is worth a matcher's look. */
export function isNearby(
  earlier: Pick<Fingerprint, "file"> & Partial<Fingerprint>,
  now: Fingerprint,
  files: FilesNow,
): boolean {
  if (earlier.file === now.file || files.renames?.get(earlier.file) === now.file) return true;
  if (files.exists(earlier.file) || files.renames?.has(earlier.file)) return false;
  return earlier.code === now.code || (now.definition !== null && earlier.definition === now.definition);
}

/** The files that were renamed between two commits. None when the repository lacks the first. */
export async function renamesBetween(git: Git, from: string, to: string): Promise<Map<string, string>> {
  const start = await findCommit(git, from);
  if (!start || start === to) return new Map();
  const diffs = new TreeDiffs(git);
  try {
    return new Map((await diffs.renames(start, to)).map((rename) => [rename.from, rename.path]));
  } finally {
    await diffs.close();
  }
}
