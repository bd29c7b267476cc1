import { lineAround, occurrences } from "../../text/names.ts";
import type { Context, Then } from "../context.ts";
import type { Citation, Drift, SymbolReference } from "../reference.ts";
import { isAboutPackageOf, isRepositoryWide } from "./relevance.ts";
import { explainSpelling, isShellScript } from "./spelling.ts";

const VARIABLE_NAME = /^[A-Z][A-Z0-9_]{2,}$/;

/** Read by the system or by common tools, so a doc is right about them whether or not this project reads them. */
const WELL_KNOWN =
  /^(?:PATH|HOME|USER|SHELL|EDITOR|VISUAL|PAGER|TERM|LANG|PWD|TMPDIR|TEMP|CI|(?:HTTPS?|NO|ALL)_PROXY|NODE_(?:ENV|OPTIONS|PATH)|(?:GH|GITHUB|NPM)_TOKEN|PYTHON\w+|RUST(?:FLAGS|_BACKTRACE)|GO(?:PATH|OS|ARCH|FLAGS)|C(?:XX)?FLAGS|JAVA_HOME|LD_\w+|LC_\w+|GIT_\w+|GITHUB_\w+|CARGO_\w+|CLAUDE_(?:PLUGIN|PROJECT|SKILL)_\w+)$/;

const ENVIRONMENT_ACCESS = /env\w*(?:(?:\.|::)\w+)?(?:\??\.|!?[[(]\s*["'`]|\s*[=:]\s*["'])$/i;
const USES_ENVIRONMENT = /environ|getenv|lookupenv|\.env\b|env::|\bENV\[|env_?var/i;

export function isVariableName(name: string): boolean {
  return VARIABLE_NAME.test(name);
}

/** For a name in capitals. Null unless the source read it from the environment then, and nothing spells it now. */
export async function explainVariable(
  context: Context,
  citation: Citation<SymbolReference>,
  then: Then,
): Promise<Drift | null> {
  const { name } = citation.reference;
  if (WELL_KNOWN.test(name) || context.code.holdersNow(name).length > 0) return null;
  const isMeant = (file: string) =>
    (name.includes("_") && isRepositoryWide(context, then)) || isAboutPackageOf(context, citation, then, file);
  return explainSpelling(context, then.snapshot, {
    kind: "env",
    name,
    phrases: [name],
    isIn: (code, path) => readsVariable(code, path, name),
    isMeant,
    standsNow: () => mayBeComposed(context, name),
    renaming: { word: name, shape: VARIABLE_NAME, spell: (word) => word },
  });
}

/** The environment is shared, so it does not matter which package reads it. */
export function isReadNow(context: Context, name: string): Promise<boolean> {
  return context.once(["is read", name], async () => {
    for (const file of context.code.holdersNow(name)) {
      if (file.role === "source" && readsVariable(await context.sources.code(file), file.path, name)) return true;
    }
    return false;
  });
}

function readsVariable(code: string, path: string, name: string): boolean {
  if (isShellScript(path, code)) {
    // A script that sets the name without reading it first is using a variable of its own.
    const setsIt = new RegExp(`^\\s*(?:local |readonly )?${name}=(?!.*\\$\\{?${name}\\b)`, "m");
    return new RegExp(`\\$\\{?${name}\\b`).test(code) && !setsIt.test(code);
  }
  return [...occurrences(code, name)].some((index) => {
    const { before, after } = lineAround(code, index, index + name.length);
    if (ENVIRONMENT_ACCESS.test(before) || /^[^=]*\} = (?:process|import\.meta|Bun)\.env/.test(after)) return true;
    const isQuoted = /["'`]$/.test(before) && /^["'`]/.test(after);
    return isQuoted && name.includes("_") && !/(?:==|case) *.$/.test(before) && USES_ENVIRONMENT.test(code);
  });
}

/** Settings libraries build `APP_PORT` from the prefix `APP_` and a field `port`, and templates from `_PORT`. */
async function mayBeComposed({ code, sources }: Context, name: string): Promise<boolean> {
  const [, prefix = "", rest = ""] = /^([A-Z0-9]+)_(.+)$/.exec(name) ?? [];
  if (!rest) return false;
  const [stems, fields] = [
    [`${prefix}_`, prefix, prefix.toLowerCase()],
    [rest, rest.toLowerCase()],
  ];
  await code.learn([...stems, ...fields, `_${rest}`]);
  if (code.holdersNow(`_${rest}`).length > 0) return true;
  if (fields.every((field) => code.holdersNow(field).length === 0)) return false;
  if (code.holdersNow(`${prefix}_`).length > 0) return true;
  const declaresPrefix = new RegExp(`env_?prefix\\W+${prefix}\\b`, "i");
  for (const file of stems.flatMap((stem) => code.holdersNow(stem))) {
    if (declaresPrefix.test(await sources.text(file.id))) return true;
  }
  return false;
}
