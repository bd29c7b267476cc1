import type { Declared, Source } from "./source.ts";

const PUBLIC_ITEM = /(?<=\bpub (?:struct|enum|trait|mod) )\w+/g;

/** Modules, and the types that a macro's body spells out, where a parser sees only tokens. */
export function readRustItems({ skeleton, definitions }: Source): Declared[] {
  const parsed = new Set(definitions.map(({ at }) => at));
  return [...skeleton.matchAll(PUBLIC_ITEM)].flatMap(({ 0: name, index }): Declared[] =>
    parsed.has(index) ? [] : [{ name, kind: "type", at: index }],
  );
}
