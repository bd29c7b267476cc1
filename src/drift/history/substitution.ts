import type { History } from "../../git/history.ts";
import { isRegular } from "../../git/tree.ts";
import { roleOf } from "../../project/file-roles.ts";
import { mapLimited, only, unique } from "../../system/collections.ts";
import { hasWord, occurrences, wordsOfName } from "../../text/names.ts";
import type { Version } from "../facts/facts.ts";
import type { Sources } from "../sources.ts";
import type { Renames } from "./renames.ts";

/** A commit that changes more source files than this is searched only in the file that held the name. */
const MOST_FILES = 400;
const LONGEST_DECLARATION = 6;

/** A string with words in it, such as an option's help. */
export const DESCRIPTION = /["'`][^"'`]*[a-z]{2} [a-z]{2}/i;

export interface VersionPair {
  before: Version | undefined;
  after: Version | undefined;
}

/** The source files that a commit changed, with a renamed file's two versions paired. */
export async function sourceEdits(
  history: History,
  renames: Renames,
  commit: string,
  path: string,
): Promise<VersionPair[]> {
  const changes = await history.changesIn(commit);
  const moves = new Map((await renames.in(commit)).map(({ from, to }) => [from, to]));
  const arrivals = new Set(moves.values());
  const version = (side: "before" | "after", file: string) => {
    const entry = changes.get(file)?.[side];
    return isRegular(entry) ? { path: file, id: entry.id } : undefined;
  };
  const paths = [...changes.keys()].filter((file) => roleOf(file) === "source" && !arrivals.has(file));
  return (paths.length > MOST_FILES ? [path] : paths).map((file) => ({
    before: version("before", file),
    after: version("after", moves.get(file) ?? file),
  }));
}

/** A line that stayed the same except that one name took the place of another. */
export interface Substitution {
  name: string;
  /** The rest of the line, and the line after it if that stayed too. */
  context: string;
  nextLine: string | null;
}

/** Every place where the edits put a name of the given `shape` in place of `name`. */
export async function findSubstitutions(
  sources: Sources,
  edits: VersionPair[],
  name: string,
  shape: RegExp,
): Promise<Substitution[]> {
  const found = await mapLimited(edits, 16, async ({ before, after }) => {
    if (!before || !after || !hasWord(await sources.text(before.id), name)) return [];
    const [oldLines, newLines] = [lines(await sources.code(before)), lines(await sources.code(after))];
    return oldLines.flatMap((_, index) => substitutionOn(oldLines, index, newLines, name, shape) ?? []);
  });
  return found.flat();
}

const lines = (code: string) => code.split("\n").map((line) => line.trim());

function substitutionOn(oldLines: string[], index: number, newLines: string[], name: string, shape: RegExp) {
  const line = oldLines[index] as string;
  const [at] = occurrences(line, name);
  if (at === undefined) return undefined;
  const [prefix, suffix] = [line.slice(0, at), line.slice(at + name.length)];
  const filling = (other: string) =>
    other.startsWith(prefix) && other.endsWith(suffix) ? other.slice(at, other.length - suffix.length) : "";
  const alike = (all: string[]) => unique(all.filter((other) => shape.test(filling(other))));
  // A form that several lines share is boilerplate, and ties no two of them together.
  const replacement = alike(oldLines).length === 1 ? only(alike(newLines)) : undefined;
  if (!replacement && prefix.endsWith("--")) {
    const described = lineWithSameHelp(oldLines, index, newLines);
    const isRenamed = described && shape.test(filling(described.line)) && !oldLines.includes(described.line);
    return isRenamed
      ? { name: filling(described.line), context: prefix + suffix + described.help, nextLine: null }
      : undefined;
  }
  if (!replacement || replacement === line) return undefined;
  const nextLine = oldLines[index + 1] ?? "";
  const stayed = /\w/.test(nextLine) && newLines[newLines.indexOf(replacement) + 1] === nextLine;
  return { name: filling(replacement), context: prefix + suffix, nextLine: stayed ? nextLine : null };
}

/** For an option declared over several lines: the line that now leads to the same help text, by the same lines. */
function lineWithSameHelp(oldLines: string[], index: number, newLines: string[]) {
  const following = oldLines.slice(index + 1, index + 1 + LONGEST_DECLARATION);
  const distance = following.findIndex((line) => DESCRIPTION.test(line));
  const help = following[distance];
  const isUnique = (all: string[]) => all.filter((line) => line === help).length === 1;
  if (!help || !isUnique(oldLines) || !isUnique(newLines)) return undefined;
  const start = newLines.indexOf(help) - distance;
  const isSame = following
    .slice(0, distance)
    .every((line, step) => line.endsWith(",") && newLines[start + step] === line);
  const line = newLines[start - 1];
  return isSame && line?.endsWith(",") && !following.slice(0, distance + 1).some((next) => /["']--/.test(next))
    ? { line, help }
    : undefined;
}

/** Whether two names share a word that says something. */
export function areKin(a: string, b: string): boolean {
  const words = new Set(wordsOfName(a));
  return wordsOfName(b).some((word) => word.length > 2 && words.has(word) && !/^(?:get|set|max|min|the)$/.test(word));
}

/** Whether none of the edited files had the name before. */
export async function isNewName(sources: Sources, edits: VersionPair[], name: string): Promise<boolean> {
  const had = await mapLimited(edits, 16, async ({ before }) => !!before && hasWord(await sources.code(before), name));
  return !had.includes(true);
}
