import type { Version } from "../../../drift/facts/facts.ts";
import type { Sources } from "../../../drift/sources.ts";
import { roleOf } from "../../../project/file-roles.ts";
import type { Definition } from "../../../syntax/definitions.ts";
import { languageOf } from "../../../syntax/languages.ts";
import { only, unique } from "../../../system/collections.ts";
import { lineFinder } from "../../../text/lines.ts";
import { escapeRegExp, hasWord, occurrences, wordsOfName } from "../../../text/names.ts";
import { folderOf } from "../../../text/paths.ts";
import type { Severity } from "../../finding.ts";
import { type ChangedFile, changedLines, isAddedLine } from "../change.ts";
import type { Round } from "../context.ts";
import { moduleName } from "../mentions.ts";
import type { Leftover } from "./leftover.ts";

/** A definition that its file no longer has. */
export interface Lost extends Pick<Definition, "name" | "owner" | "kind"> {
  /** The file's path at the head, where it may be gone. */
  file: string;
  /** The name that took its place on an otherwise unchanged line. */
  successor: string | null;
  /** The files at the head that still spell the name, and those among them that define it. */
  holders: Version[];
  definers: Version[];
}

/** Every object has these, whether or not its class defines them. */
const INHERITED = /^(?:__\w+__|to(?:Locale)?String|toJSON|valueOf|hashCode|GetHashCode|ToString|to_s)$/;
/** In these, a file sees its folder's names with no import. */
const SHARED_SCOPE = /\.(?:go|java|cs)$/;

type Removed = Omit<Lost, "holders" | "definers">;

export async function removedDefinitions({ change, base, head }: Round, sources: Sources): Promise<Removed[]> {
  const files = [...change.values()].filter(({ before }) => roleOf(before.path) === "source");
  // A name that new code spells was imported, aliased or declared in a way that no outline shows.
  const added = files
    .flatMap((file) => changedLines(file, "after").map((line) => line.replace(/(?:^|\s)(?:\/\/|#|\*).*/, "")))
    .join("\n");
  const lost: Removed[] = [];
  for (const file of files) {
    const { path, before, removed } = file;
    const [oldId, newId] = [base.entries.get(before.path)?.id, head.entries.get(path)?.id];
    if (!oldId || removed === 0 || passesOnAll(file)) continue;
    const then = await sources.outline({ path: before.path, id: oldId });
    const now = (newId ? await sources.outline({ path, id: newId }) : []).map(({ name }) => name);
    const gained = now.filter((name) => !then.some((one) => one.name === name));
    const kept = new Set(now);
    const mayInherit = (owner: string | null) => then.some(({ name, bases }) => name === owner && bases.length > 0);
    for (const { name, owner, kind, local } of then) {
      if (local || kind === "extension" || kept.has(name) || INHERITED.test(name) || mayInherit(owner)) continue;
      kept.add(name);
      if (!hasWord(added, name))
        lost.push({ name, owner, kind, file: path, successor: successorOf(file, name, gained) });
    }
  }
  return lost;
}

/** Whatever such a file lost may now come from the module that it passes on. */
function passesOnAll(file: ChangedFile): boolean {
  return changedLines(file, "after").some((line) => /\bexport \*|\bimport \*$|::\*;|\.\.\.require\(/.test(line));
}

function successorOf(file: ChangedFile, name: string, gained: string[]): string | null {
  const oldLines = changedLines(file, "before").filter((line) => hasWord(line, name));
  const newLines = new Set(changedLines(file, "after"));
  return (
    only(gained.filter((heir) => oldLines.some((line) => newLines.has(line.replaceAll(name, () => heir))))) ?? null
  );
}

export async function traceLost({ head }: Round, sources: Sources, removed: Removed, paths: string[]): Promise<Lost> {
  const holders = paths.map((path) => ({ path, id: head.entries.get(path)?.id ?? "" }));
  const definers: Version[] = [];
  for (const file of holders.filter(({ path }) => languageOf(path)?.grammar)) {
    if ((await sources.definitionsOf(file, removed.name)).length > 0) definers.push(file);
  }
  return { ...removed, holders, definers };
}

/** A name of several words that nothing defines any more can only mean what was lost. */
export function isUnmistakable({ name, definers }: Lost): boolean {
  return wordsOfName(name).length > 1 && definers.length === 0;
}

export function fateOf({ name, owner, file, successor }: Lost): Pick<Leftover, "name" | "fate" | "successor"> {
  const how = successor ? `renamed to ${successor} in` : "removed from";
  return { name, fate: `${owner ? `${owner}.` : ""}${name} was ${how} ${file}`, successor };
}

/** The uses of a lost name. Where another definition could be meant, only an import counts. */
export async function usesOfLost(round: Round, sources: Sources, lost: Lost): Promise<Leftover[]> {
  const { name, holders, definers } = lost;
  const leftovers: Leftover[] = [];
  for (const file of holders.filter((one) => !definers.includes(one))) {
    const code = languageOf(file.path) ? await sources.code(file) : await sources.text(file.id);
    const lines = unique([...occurrences(code, name)].map(lineFinder(code))).filter(
      (line) => !isAddedLine(round.change.get(file.path), line),
    );
    const severity = lines.length > 0 && severityOf(lost, file.path, code);
    if (severity) leftovers.push({ file: file.path, lines, severity, ...fateOf(lost) });
  }
  return leftovers;
}

/** MAJOR where the code plainly means the lost definition, MINOR where only the name's rarity says so. */
function severityOf(lost: Lost, path: string, code: string): Severity | null {
  if (!languageOf(path)?.isCode) return isUnmistakable(lost) ? "MINOR" : null;
  return lost.owner ? severityForMember(lost, path, code) : severityForTopLevel(lost, path, code);
}

function severityForMember(lost: Lost, path: string, code: string): Severity | null {
  const { name, owner, kind, file } = lost;
  if (!isUnmistakable(lost)) return null;
  const isAccessed = new RegExp(`(?:\\.|->|::)${escapeRegExp(name)}\\b`).test(code);
  if (isAccessed && kind === "function" && (path === file || hasWord(code, owner ?? ""))) return "MAJOR";
  return isAccessed || roleOf(path) === "test" ? "MINOR" : null;
}

function severityForTopLevel(lost: Lost, path: string, code: string): Severity | null {
  const { name, kind, file, definers } = lost;
  const [word, module] = [name, moduleName(file)].map(escapeRegExp);
  const has = (pattern: string) => new RegExp(pattern, "m").test(code);
  const inBraces = `\\{[^{}]*\\b${word}\\b[^{}]*\\}`;
  const importedFromThere = [
    `${inBraces}\\s*(?:from\\s*|=\\s*require\\()["'][.@~#][^"']*\\b${module}(?:/index)?(?:\\.\\w+)?["']`,
    `^\\s*from [\\w.]*\\b${module} import (?:\\([^)]*|.*)\\b${word}\\b`,
    `\\b${module}::(?:${word}\\b|${inBraces})`,
    `(?:\\bimport .*\\b${module}\\b|\\b${module} = require\\()[^]*(?<![.\\w])${module}\\.${word}\\(`,
  ];
  const boundOtherwise = [
    `\\b(?:const|let|var|as|import) +${word}\\b`,
    `^\\s*${word}\\s*:?=[^=]`,
    `${inBraces}\\s*(?:from\\s*|=\\s*require\\()["']\\w`,
    `^\\s*from .* import .*\\b${word}\\b`,
  ];
  // Two modules can share a name, so with a namesake even an import may mean that.
  if (importedFromThere.some(has)) {
    if (definers.length === 0) return "MAJOR";
    return definers.some((other) => moduleName(other.path) === moduleName(file)) ? null : "MINOR";
  }
  if (definers.length > 0) return null;
  if (boundOtherwise.some(has)) return isUnmistakable(lost) && has(`(?:\\.|::)${word}\\(`) ? "MINOR" : null;
  const sharesScope = path === file || (SHARED_SCOPE.test(path) && folderOf(path) === folderOf(file));
  const isCalled = sharesScope ? has(`(?<![.\\w])${word}\\(`) : hasWord(code, moduleName(file)) && has(`\\.${word}\\(`);
  if (!isUnmistakable(lost)) return sharesScope && isCalled ? "MINOR" : null;
  if (isCalled) return "MAJOR";
  return kind !== "variable" || name === name.toUpperCase() ? "MINOR" : null;
}
