import type { Reference } from "../reference.ts";
import { IS_TOOL } from "../tools.ts";
import { frontMatterOf } from "./blocks.ts";
import type { Mention } from "./code.ts";

// What one part of a page shows about a name applies to every mention of it on that page.

const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const DECLARED = new RegExp(
  String.raw`\b(?:function\*?|def|fn|func|class|const|let|var|interface|type|struct)\s+(?:mut\s+)?(${NAME}|[[{][^=]*)|^\s*(?:async\s+)?(${NAME})\s*(?::?=[^=]|\([^)]*\)[^;\n]*\{$)`,
  "gmu",
);
const READS_ENVIRONMENT = /(?<=\benv\.|(?:environ|[Gg]etenv|env::var|ENV)(?:\.get)?[[(]["'])[A-Z][A-Z0-9_]+/g;
const SHELL_VARIABLE = /(?<![\w$-])([A-Z][A-Z0-9_]+)=/g;
const IMPORTS = [
  /\b(?:import|const)\s+(?<names>[^;"'=]{1,500}?)\s*(?:from\s*|= require\()["'](?<module>[^"']+)/g,
  /^[>\s]*from (?<module>[\w.]+) import (?<names>\([^)]*\)|.*)/gm,
  /^[>\s]*import (?<names>(?<module>[\w.]+)(?: as \w+)?)$/gm,
  /^\s*use (?<module>\w+)::(?<names>[^;]*)/gm,
];

export interface PageFacts {
  /** Names that the page's examples define for themselves. */
  declared: Set<string>;
  /** Variables and flags that the page's own examples or front matter take. */
  own: Set<string>;
  /** The module from which the examples import each name. */
  modules: Map<string, string>;
}

export function readPageFacts(page: string, examples: string[]): PageFacts {
  const code = examples.join("\n");
  const modules = new Map<string, string>();
  for (const { groups } of IMPORTS.flatMap((pattern) => [...code.matchAll(pattern)])) {
    for (const name of groups?.names?.match(/[\w$]+/g) ?? []) modules.set(name, groups?.module ?? "");
  }
  const declared = [...code.matchAll(DECLARED)].flatMap(
    ([, keyed, assigned]) => (keyed ?? assigned)?.match(/[\w$]+/g) ?? [],
  );
  // Prose that writes `$NAME` on its own names a variable, and does not use it.
  const expanded = new Set(page.match(/(?<=(?<!`)\$\{?)[A-Z][A-Z0-9_]+|(?<=`\$\{?)[A-Z][A-Z0-9_]+\b(?!\}?`)/g));
  const scratch = [...page.matchAll(SHELL_VARIABLE)].map(([, name = ""]) => name).filter((name) => expanded.has(name));
  const own = [code.match(READS_ENVIRONMENT) ?? [], scratch, frontMatterOf(page).match(/--[a-z][a-z0-9-]+/g) ?? []];
  // A design shows a module and then its use, so a name that it both exports and imports is its own.
  const exported = new Set(code.match(/(?<=\bexport (?:async )?\w+ )[\w$]+/g));
  const isOwn = (name: string) => !modules.has(name) || exported.has(name);
  return { declared: new Set(declared.filter(isOwn)), own: new Set(own.flat()), modules };
}

/** Drops what belongs to the page itself, and tells each mention the module or program that the page gives it. */
export function applyPageFacts(mentions: Mention[], { own, modules }: PageFacts): Mention[] {
  const programs = new Map<string, string>();
  for (const { reference } of mentions) {
    if (reference.kind !== "flag" || !reference.program) continue;
    // A page that shows `app --force` is about that flag, though it shows `git push --force` too.
    if (!programs.has(reference.text) || !IS_TOOL.test(reference.program))
      programs.set(reference.text, reference.program);
  }
  const complete = (reference: Reference): Reference => {
    if (reference.kind === "flag")
      return { ...reference, program: reference.program ?? programs.get(reference.text) ?? null };
    if (reference.kind !== "symbol") return reference;
    return { ...reference, module: modules.get(/^[\w$]*/.exec(reference.text)?.[0] ?? "") ?? null };
  };
  return mentions
    .filter(({ reference }) => !own.has(reference.text))
    .map(({ reference, offset }) => ({ reference: complete(reference), offset }));
}
