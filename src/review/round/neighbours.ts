import { productCode } from "../../drift/facts/uses.ts";
import { roleOf } from "../../project/file-roles.ts";
import { languageOf } from "../../syntax/languages.ts";
import { remember, unique } from "../../system/collections.ts";
import { lineFinder } from "../../text/lines.ts";
import { hasWord, occurrences, wordsOfName } from "../../text/names.ts";
import { baseName, folderOf } from "../../text/paths.ts";
import { truncate } from "../../text/terminal.ts";
import { type ChangedFile, definitionsAt, isAddedLine } from "./change.ts";
import type { Round } from "./context.ts";
import { findMentions, moduleName } from "./mentions.ts";

/** The code around one changed file that its change can break. */
export interface Neighbours {
  path: string;
  /** For each definition that was there before and has changed, some uses as `path:line: code`. */
  callers: { name: string; uses: string[]; more: number }[];
  tests: string[];
}

const MOST_NAMES = 20;
const MOST_HOLDERS = 30;
const MOST_USES = 8;
const MOST_TESTS = 5;
const CONSTRUCTOR = /^(?:constructor|initialize|new|__\w+__|__construct)$/;
const IMPORT = /^\s*(?:import|from|use|using|export \{|#include)\b|^\s*\w+,?$/;

export async function findNeighbours(round: Round): Promise<Neighbours[]> {
  const sources = [...round.change.values()].filter(({ path }) => roleOf(path) === "source");
  const names = new Map(sources.map((file) => [file, changedNames(file)]));
  const phrases = sources.flatMap((file) => [moduleName(file.path), ...(names.get(file) ?? []).map(calledAs)]);
  const mentions = await findMentions(round.head, phrases, ["source", "test"]);
  const code = new Map<string, Promise<string>>();
  const codeOf = (path: string) =>
    remember(code, path, async () => productCode(path, (await round.head.text(path)) ?? ""));

  const neighbours: Neighbours[] = [];
  for (const [file, changed] of names) {
    const importers = new Set(mentions.get(moduleName(file.path)));
    const isNear = (path: string) => importers.has(path) || folderOf(path) === folderOf(file.path);
    const holdersOf = (name: string) => {
      const all = mentions.get(calledAs(name)) ?? [];
      // A plain word that many files spell means this definition only near its own module.
      const isTelling = all.length <= MOST_USES || wordsOfName(calledAs(name)).length > 1;
      return [...all.filter(isNear), ...(isTelling ? all.filter((path) => !isNear(path)) : [])];
    };
    const callers: Neighbours["callers"] = [];
    for (const name of changed) {
      const holders = holdersOf(name).filter((path) => roleOf(path) === "source");
      const uses: string[][] = [];
      for (const path of holders.slice(0, MOST_HOLDERS)) uses.push(usesIn(round, path, await codeOf(path), name));
      // Each file's first use comes before any file's second.
      const spread = [...uses.flatMap((rows) => rows.slice(0, 1)), ...uses.flatMap((rows) => rows.slice(1))];
      if (spread.length > 0) {
        callers.push({ name, uses: spread.slice(0, MOST_USES), more: Math.max(0, spread.length - MOST_USES) });
      }
    }
    neighbours.push({ path: file.path, callers, tests: testsOf(round, file, changed.flatMap(holdersOf)) });
  }
  return neighbours;
}

function changedNames(file: ChangedFile): string[] {
  const touched = file.hunks.flatMap(({ before }) => definitionsAt(file.before, before));
  return unique(touched.map(({ name }) => name)).slice(0, MOST_NAMES);
}

function calledAs(qualified: string): string {
  const [name = "", owner] = qualified.split(".").reverse();
  return owner && CONSTRUCTOR.test(name) ? owner : name;
}

function usesIn({ change }: Round, path: string, code: string, name: string): string[] {
  const [lines, lineAt, changed] = [code.split("\n"), lineFinder(code), change.get(path)];
  const definedAt = changed?.after.outline.find((one) => one.name === name)?.line;
  return unique([...occurrences(code, calledAs(name))].map(lineAt)).flatMap((line) => {
    const text = lines[line - 1] ?? "";
    if (line === definedAt || isAddedLine(changed, line) || IMPORT.test(text)) return [];
    return `${path}:${line}: ${truncate(text.trim(), 160)}`;
  });
}

/** Those named after the file come first, then those that spell a changed name. */
function testsOf({ head }: Round, { path }: ChangedFile, holders: string[]): string[] {
  const module = moduleName(path);
  const isNamesake = (test: string) =>
    test.includes(module) && hasWord(baseName(test).replace(/^test_|_(?:test|spec)\b|Tests?\b/g, ""), module);
  const isTest = (one: string) => roleOf(one) === "test" && languageOf(one)?.isCode;
  return unique([...[...head.entries.keys()].filter(isNamesake), ...holders].filter(isTest)).slice(0, MOST_TESTS);
}
