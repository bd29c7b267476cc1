import { baseName } from "../../../text/paths.ts";
import type { Declared, Source } from "./source.ts";

const MAKEFILE = /^(?:GNU)?makefile(?:\.(?!js|ts|py|toml)\w+)?$|\.(?:mk|make)$/i;
const RULE = /^([^\s#:=][^#:=\n]*)::?(?![:=])([^#\n]*).*((?:\n\t.*)*)/gm;

export function isMakefile(path: string): boolean {
  return MAKEFILE.test(baseName(path));
}

/** A pattern rule keeps its `%`, and a computed target its `$`. */
export function readTargets({ path, text }: Source): Declared[] {
  if (!isMakefile(path)) return [];
  const rules = [...text.replaceAll("\\\n", "  ").matchAll(RULE)];
  return rules.flatMap(({ 1: targets = "", 2: needs = "", 3: recipe = "", index }) =>
    (targets.match(/\S+/g) ?? [])
      .filter((name) => !/^\.[A-Z_]+$/.test(name))
      .map((name): Declared => ({ name, kind: "script", owner: "make", at: index, value: (needs + recipe).trim() })),
  );
}
