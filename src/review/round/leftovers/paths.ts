import { productCode } from "../../../drift/facts/uses.ts";
import type { CommitFiles } from "../../../git/commit-files.ts";
import { languageOf } from "../../../syntax/languages.ts";
import { hasWord } from "../../../text/names.ts";
import { folderOf, foldersAbove, joinInside } from "../../../text/paths.ts";
import { isAddedLine } from "../change.ts";
import type { Round } from "../context.ts";
import { moduleName } from "../mentions.ts";
import type { Leftover } from "./leftover.ts";

/** A file that the base has and the head has not. */
export interface GonePath {
  path: string;
  renamedTo: string | null;
}

const PATH = /[\p{L}\p{N}_@./-]+/gu;
const SCRIPT_ENDINGS = ["ts", "tsx", "js", "jsx", "mjs", "cjs", "mts", "cts", "json", "vue"];
const LOADS = /\b(?:import|from|require(?:_relative|_once)?|include|source)\b/;

/** The lines that lead to a file which is gone, and to no file that is there. */
export async function usesOfPath({ head, change }: Round, gone: GonePath, holders: string[]): Promise<Leftover[]> {
  const leftovers: Leftover[] = [];
  for (const file of holders.filter((path) => !/ignore$/.test(path))) {
    const text = (await head.text(file)) ?? "";
    const language = languageOf(file, text);
    const all = (language ? productCode(file, text) : text).split("\n");
    const leadsThere = (targets: string[]) =>
      targets.includes(gone.path) && !targets.some((path) => head.entries.has(path));
    const lines = all.flatMap((line, index) => {
      if (!hasWord(line, moduleName(gone.path))) return [];
      // A new line that is no import may well create the file, or test that it is gone.
      if (isAddedLine(change.get(file), index + 1) && !LOADS.test(line)) return [];
      return [...writtenPaths(file, line), ...pythonImports(head, file, line)].some(leadsThere) ? index + 1 : [];
    });
    if (lines.length === 0) continue;
    const isLoaded = language?.isCode && lines.some((line) => LOADS.test(all[line - 1] ?? ""));
    const fate = `${gone.path} was ${gone.renamedTo ? `renamed to ${gone.renamedTo}` : "deleted"}`;
    leftovers.push({
      file,
      lines,
      severity: isLoaded ? "MAJOR" : "MINOR",
      name: gone.path,
      fate,
      successor: gone.renamedTo,
    });
  }
  return leftovers;
}

/** For each path on the line, the files that it could mean. */
function writtenPaths(file: string, line: string): string[][] {
  return (line.match(PATH) ?? []).flatMap((written) => {
    const isRelative = /^\.\.?\//.test(written);
    if (!isRelative && !/\.\w+$/.test(written)) return [];
    const isImport = isRelative && LOADS.test(line);
    const places = (isImport ? [folderOf(file)] : [folderOf(file), ""]).flatMap(
      (folder) => joinInside(folder, written) ?? [],
    );
    const completed = (path: string) =>
      SCRIPT_ENDINGS.flatMap((ending) => [`${path.replace(/\.[mc]?jsx?$/, "")}.${ending}`, `${path}/index.${ending}`]);
    return [isImport ? [...places, ...places.flatMap(completed)] : places];
  });
}

function pythonImports({ entries }: CommitFiles, file: string, line: string): string[][] {
  const [, dots = "", from, names] = /^\s*(?:from (\.*)([\w.]*) )?import (.*)/.exec(line) ?? [];
  if (!file.endsWith(".py") || names === undefined) return [];
  const folders = foldersAbove(file);
  const isPackage = (folder: string) => entries.has(joinInside(folder, "__init__.py") ?? "");
  const roots = dots
    ? folders.slice(dots.length - 1, dots.length)
    : ["src", ...folders].filter((one) => !isPackage(one));
  const listed = names.split(",").map((name) => /[\w.]+/.exec(name)?.[0] ?? "");
  const modules = from === undefined ? listed : [from, ...listed.map((name) => `${from}.${name}`)];
  return modules.map((module) =>
    roots.flatMap((root) =>
      [".py", "/__init__.py"].flatMap((ending) => joinInside(root, module.replaceAll(".", "/") + ending) ?? []),
    ),
  );
}
