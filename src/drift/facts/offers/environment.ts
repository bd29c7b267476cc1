import { lineAround } from "../../../text/names.ts";
import type { Declared, Source } from "./source.ts";

const NAME = /\b[A-Z][A-Z0-9_]+[A-Z0-9]\b/g;
const ACCESS = /env\w*(?:(?:\.|::)\w+)?(?:\??\.|!?[[(]\s*["'`]|\s*[=:]\s*["'])$/i;
const DESTRUCTURED = /^[^=]*\} = (?:process|import\.meta|Bun)\.env/;
/** Setting a variable for another program offers nothing. */
const SETS = /(?:[sS]etenv|putenv|set_var|remove_var|\.env_remove)\(["']$/;
const COMPARED = /(?:==|case) *.$/;
const FALLBACK = /^(?:["'`], *|["'`]?[\])]* *(?:\|\||\?\?|or\b) *)("[^"\n]*"|'[^'\n]*'|\d[\d_.]*|true|false)\s*[);,\n]/;
const USES_ENVIRONMENT =
  /environ|getenv|lookupenv|\.env\b|env::|\bENV[[.]|env_?var|\bEnvironment\.|ProcessInfo|\benv ?[=:] ?"/i;

export function readEnvironment(source: Source): Declared[] {
  if (source.dialect === "bash") return inShell(source);
  const { code } = source;
  if (!USES_ENVIRONMENT.test(code)) return [];
  return [...code.matchAll(NAME)]
    .filter(({ 0: name, index }) => {
      const { before, after } = lineAround(code, index, index + name.length);
      if (SETS.test(before) || /^["'`]?\]? ?=[^=]/.test(after)) return false;
      if (ACCESS.test(before.slice(-60)) || DESTRUCTURED.test(after)) return true;
      // C quotes the names of its macros.
      if (source.dialect === "cpp") return false;
      return source.literalAt(index)?.content === name && name.includes("_") && !COMPARED.test(before);
    })
    .map(({ 0: name, index }) => {
      const value = FALLBACK.exec(code.slice(index + name.length, index + name.length + 120))?.[1];
      return { name, kind: "env", at: index, value };
    });
}

/** A script that sets a name without reading it first is using a variable of its own. */
function inShell({ code }: Source): Declared[] {
  const assignments = [...code.matchAll(/^[ \t]*(?:(?:local|readonly|declare(?: -\w+)?) )?(\w+)=(.*)/gm)];
  const own = new Set(
    assignments.filter(([, name, value = ""]) => !new RegExp(`\\$\\{?${name}\\b`).test(value)).map(([, name]) => name),
  );
  for (const [, name] of code.matchAll(/\b(?:for|(?:read|declare|local)(?: -\w+)*) ([A-Z]\w+)/g)) own.add(name);
  return [...code.matchAll(/\$\{?([A-Z][A-Z0-9_]{2,})\b(?::?[-=]([^}$\n]+)\})?/g)]
    .filter(([, name]) => !own.has(name) && !name?.startsWith("BASH_"))
    .map(({ 1: name = "", 2: value, index }) => ({ name, kind: "env", at: index, value }));
}
