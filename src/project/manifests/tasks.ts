import type { Reader } from "./fields.ts";

/** A pattern rule keeps its `%`, and a computed target its `$`. */
export const makefile: Reader = (text) => {
  const joined = text.replace(/\\\r?\n/g, " ");
  const rules = joined.matchAll(/^([^\s#:=][^#:=\n]*)::?(?![:=])([^#\n]*).*((?:\n\t.*)*)/gm);
  const targets = [...rules].flatMap(([, names = "", needs = "", recipe = ""]) =>
    (names.match(/\S+/g) ?? []).map((name): [string, string] => [name, (needs + recipe).trim()]),
  );
  const included = joined.match(/(?<=^ *[-s]?include[ \t])[^#\n]*/gm) ?? [];
  return { scripts: new Map(targets), includes: included.flatMap((line) => line.match(/(?:\$\([^)]*\)+|\S)+/g) ?? []) };
};

export const justfile: Reader = (text) => {
  const recipes = text.matchAll(
    /^(?:@?([a-z_][\w-]*)(?: [^:\n]*)?:(?!=)|(?:alias|mod\??) +([\w-]+))(.*(?:\n[ \t].*)*)/gim,
  );
  return {
    scripts: new Map(Array.from(recipes, ([, recipe, alias, body = ""]) => [recipe ?? alias ?? "", body.trim()])),
    includes: Array.from(text.matchAll(/^import\?? +["']([^"']+)/gm), ([, path = ""]) => path),
  };
};
