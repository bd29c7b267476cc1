import type { Sources } from "../../../drift/sources.ts";
import { roleOf } from "../../../project/file-roles.ts";
import type { Definition } from "../../../syntax/definitions.ts";
import { languageOf } from "../../../syntax/languages.ts";
import { unique } from "../../../system/collections.ts";
import { lineFinder } from "../../../text/lines.ts";
import { escapeRegExp, hasWord, occurrences, wordsOfName } from "../../../text/names.ts";
import { folderOf } from "../../../text/paths.ts";
import type { Severity } from "../../finding.ts";
import { changedLines, isAddedLine } from "../change.ts";
import type { Round } from "../context.ts";
import { moduleName } from "../mentions.ts";
import type { Leftover } from "./leftover.ts";

/** A definition that its file no longer has. */
export interface Lost extends Pick<Definition, "name" | "owner" | "kind"> {
  /** The file's path at the head, where it may be gone. */
  file: string;
}

/** Every object has these, whether or not its class defines them. */
const INHERITED = /^(?:__\w+__|to(?:Locale)?String|toJSON|valueOf|hashCode|GetHashCode|ToString|to_s)$/;
/** In these, a file sees its folder's names with no import. */
const SHARED_SCOPE = /\.(?:go|java|cs)$/;

export async function lostDefinitions({ change, base, head }: Round, sources: Sources): Promise<Lost[]> {
  const files = [...change.values()].filter(({ before }) => roleOf(before.path) === "source");
  // A name that new code spells was imported, aliased or declared in a way that no outline shows.
  const added = files.flatMap((file) => changedLines(file, "after").map((line) => line.replace(/(?:^|\s)(?:\/\/|#|\*).*/, ""))).join("\n");
  const lost: Lost[] = [];
  for (const { path, before, removed } of files) {
    const [oldId, newId] = [base.entries.get(before.path)?.id, head.entries.get(path)?.id];
    if (!oldId || removed === 0) continue;
    const then = await sources.outline({ path: before.path, id: oldId });
    const kept = new Set((newId ? await sources.outline({ path, id: newId }) : []).map(({ name }) => name));
    const mayInherit = (owner: string | null) => then.some(({ name, bases }) => name === owner && bases.length > 0);
    for (const { name, owner, kind, local } of then) {
      if (local || kind === "extension" || kept.has(name) || INHERITED.test(name) || mayInherit(owner)) continue;
      kept.add(name);
      if (!hasWord(added, name)) lost.push({ name, owner, kind, file: path });
    }
  }
  return lost;
}

/** The uses of a lost name in the files that spell it. Where another definition could be meant, only an import counts. */
export async function usesOfLost(round: Round, sources: Sources, lost: Lost, holders: string[]): Promise<Leftover[]> {
  const { name, owner } = lost;
  const versions = holders.map((path) => ({ path, id: round.head.entries.get(path)?.id ?? "" }));
  const definers = new Set<string>();
  for (const file of versions) {
    if (languageOf(file.path)?.grammar && (await sources.definitionsOf(file, name)).some((one) => !one.local || !owner)) {
      definers.add(file.path);
    }
  }
  const leftovers: Leftover[] = [];
  for (const file of versions.filter(({ path }) => !definers.has(path))) {
    const code = languageOf(file.path) ? await sources.code(file) : await sources.text(file.id);
    const lines = unique([...occurrences(code, name)].map(lineFinder(code))).filter(
      (line) => !isAddedLine(round.change.get(file.path), line),
    );
    const severity = lines.length > 0 && severityOf(lost, file.path, code, definers.size > 0);
    const fate = `${owner ? `${owner}.` : ""}${name} was removed from ${lost.file}`;
    if (severity) leftovers.push({ file: file.path, lines, severity, name, fate, successor: null });
  }
  return leftovers;
}

/** MAJOR where the code plainly means the lost definition, MINOR where only the name's rarity says so. */
function severityOf({ name, owner, kind, file }: Lost, path: string, code: string, hasNamesake: boolean): Severity | null {
  const [word, module] = [name, moduleName(file)].map(escapeRegExp);
  const has = (pattern: string) => new RegExp(pattern, "m").test(code);
  const isRare = wordsOfName(name).length > 1 && !hasNamesake;
  if (!languageOf(path)?.isCode) return isRare ? "MINOR" : null;
  if (owner) {
    if (!isRare || !has(`(?:\\.|->|::)${word}\\b`)) return isRare && roleOf(path) === "test" && kind === "variable" ? "MINOR" : null;
    return kind === "function" && (path === file || hasWord(code, owner)) ? "MAJOR" : "MINOR";
  }

  const among = `\\{[^{}]*\\b${word}\\b[^{}]*\\}`;
  const imports = [
    `${among}\\s*(?:from\\s*|=\\s*require\\()["'][.@~#][^"']*\\b${module}(?:/index)?(?:\\.\\w+)?["']`,
    `^\\s*from [\\w.]*\\b${module} import (?:\\([^)]*|.*)\\b${word}\\b`,
    `\\b${module}::(?:${word}\\b|${among})`,
    `^\\s*(?:from [\\w.]+ )?import .*\\b${module}\\b[^]*(?<![.\\w])${module}\\.${word}\\(`,
  ];
  // With a namesake, the module may still pass it on, unless it no longer spells the name at all.
  if (imports.some(has) && (!hasNamesake || !/(?:index|__init__|mod)\.\w+$/.test(file))) return hasNamesake ? "MINOR" : "MAJOR";
  if (hasNamesake || has(`\\b(?:const|let|var|as|import) +${word}\\b|^\\s*${word}\\s*:?=[^=]|${among}\\s*from|^\\s*from .* import .*\\b${word}\\b`)) return null;
  const sharesScope = path === file || (SHARED_SCOPE.test(path) && folderOf(path) === folderOf(file));
  if (sharesScope && has(`(?<![.\\w])${word}${isRare && kind !== "variable" ? "\\b" : "\\("}`)) return isRare ? "MAJOR" : "MINOR";
  if (isRare && hasWord(code, moduleName(file)) && has(`\\.${word}\\(`)) return "MAJOR";
  return isRare && (kind !== "variable" || name === name.toUpperCase()) ? "MINOR" : null;
}
