import { readManifest, runnerOf } from "../../../project/manifest.ts";
import { unique } from "../../../system/collections.ts";
import type { Declared, Source } from "./source.ts";

const DOTTED = /^[ \t]*(?:@\w+ )?import[ \t]+(?:static )?([\w.]*\w)/gm;

/** The module is the first group that matched. */
const IMPORTS: Record<string, RegExp> = {
  javascript: /\b(?:from |import ?\(?|require\()["']([^"'\s]+)["']/g,
  python: /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import\b|import[ \t]+([\w.]+))/gm,
  go: /^import (?:[\w.]+ )?"([^"]+)"|^\t(?:[\w.]+ )?"([^"\s]+)"[ \t]*$/gm,
  rust: /^[ \t]*(?:pub(?:\([^)]*\))? )?(?:use|extern crate) (?:::)?(\w+(?:::\w+)*)/gm,
  cpp: /^[ \t]*#[ \t]*include[ \t]*[<"]([^>"]+)/gm,
  "c-sharp": /^(?:global )?using (?:static )?([\w.]+);/gm,
  ruby: /^[ \t]*require(?:_relative)?[ (]["']([^"']+)/gm,
  php: /^use (?:function |const )?([\w\\]*\w)/gm,
  bash: /^[ \t]*(?:source|\.) +"?([^\s";]+)/gm,
  java: DOTTED,
  kt: DOTTED,
  scala: DOTTED,
  swift: DOTTED,
};

/** For a makefile, the files that it includes. */
export function readImports({ path, code, dialect }: Source): string[] {
  if (runnerOf(path) === "make") return readManifest(path, code)?.includes ?? [];
  const pattern = Object.hasOwn(IMPORTS, dialect) ? IMPORTS[dialect] : undefined;
  return pattern ? unique(Array.from(code.matchAll(pattern), ([, first, second]) => first ?? second ?? "")) : [];
}

/** Names that a module offers and another one defines. */
export function readReexports(source: Source): Declared[] {
  const statements =
    source.dialect === "python" ? inPython(source) : source.dialect === "rust" ? inRust(source) : inJavaScript(source);
  const defined = new Set(source.definitions.filter(({ holder }) => !holder).map(({ name }) => name));
  return statements.flatMap(({ list, module, at }) =>
    (list.match(/[\w$]+(?=\s*(?:[,})]|$))/g) ?? [])
      .filter((name) => !defined.has(name) && !/^(?:default|self|_)$/.test(name))
      .map((name): Declared => ({ name, kind: "variable", at, reexportOf: module })),
  );
}

interface Statement {
  /** Names between commas. The last word of each counts, as in `a as b`. */
  list: string;
  module: string;
  at: number;
}

function inJavaScript(source: Source): Statement[] {
  const exports = source.code.matchAll(/^export\s+(?:type\s+)?(\{[^}]*\}|\* as [\w$]+)(?:\s*from\s*["']([^"']+))?/gm);
  const shorthands = source
    .opened(/\bmodule\.exports = \{/g)
    .flatMap((table) => source.entriesOf(table))
    .filter(({ value }) => !value);
  return [
    ...Array.from(exports, ({ 1: list = "", 2: module = ".", index }) => ({ list, module, at: index })),
    ...shorthands.map(({ name, start }) => ({ list: name, module: ".", at: start })),
  ];
}

/** A package's `__init__` passes on what it imports from itself. Any module passes on what `__all__` lists. */
function inPython(source: Source): Statement[] {
  const listed = new Set(
    source
      .opened(/^__all__\b[^=\n]*= *[[(]/gm)
      .flatMap((list) => source.literalsIn(list))
      .map(({ content }) => content),
  );
  const folders = /(?:^|\/)__init__\.pyi?$/.test(source.path) ? ["", ...source.path.split("/")] : [];
  return [...source.code.matchAll(/^from ([\w.]+) import (\([^)]*|(?:.*\\\n)*.*)/gm)].map(
    ({ 1: module = "", 2: list = "", index }) => {
      const isOwn = folders.includes(module.split(".", 1)[0] as string);
      const names = list
        .replace(/[(\\]/g, "")
        .split(",")
        .map((item) => item.trim().split(/\s+/));
      const passed = names.filter(([name = "", , alias]) => isOwn || name === alias || listed.has(alias ?? name));
      return { list: passed.map((words) => words.at(-1)).join(), module, at: index };
    },
  );
}

function inRust({ code }: Source): Statement[] {
  return Array.from(code.matchAll(/^[ \t]*pub use ((?:::)?\w+)([^;]*)/gm), ({ 1: module = "", 2: rest, index }) => ({
    list: module + rest,
    module,
    at: index,
  }));
}
