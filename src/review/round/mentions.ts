import type { CommitFiles } from "../../git/commit-files.ts";
import { type FileRole, roleOf } from "../../project/file-roles.ts";
import { mapLimited, remember } from "../../system/collections.ts";
import { PhraseScanner } from "../../text/scanner.ts";

const NOT_TEXT = /\.(?:png|jpe?g|gif|webp|ico|svg|pdf|zip|gz|jar|wasm|woff2?|ttf|mp[34]|lock|sum|map)$/i;

/** The files that spell each phrase, in path order. One pass reads every file that has one of the roles. */
export async function findMentions(
  files: CommitFiles,
  phrases: string[],
  roles: FileRole[],
): Promise<Map<string, string[]>> {
  const holders = new Map<string, string[]>();
  if (phrases.length === 0) return holders;
  const scanner = new PhraseScanner(phrases);
  const paths = [...files.entries.keys()].filter((path) => roles.includes(roleOf(path)) && !NOT_TEXT.test(path));
  const found = await mapLimited(paths, 64, async (path) => ({
    path,
    spelled: scanner.scan((await files.text(path)) ?? ""),
  }));
  for (const { path, spelled } of found) for (const phrase of spelled) remember(holders, phrase, () => []).push(path);
  return holders;
}

/** What other code calls a file's module: its name without the extension or, for an index file, its folder's. */
export function moduleName(path: string): string {
  const [name = "", folder] = path
    .replace(/(?<=[^/])\.[^./]*$/, "")
    .split("/")
    .reverse();
  return folder && /^(?:index|__init__|mod)$/.test(name) ? folder : name;
}
