import { languageOf } from "../../syntax/languages.ts";
import { lineAround, occurrences } from "../../text/names.ts";
import type { Context, Then } from "../context.ts";
import type { Drift } from "../reference.ts";
import { explainSpelling } from "./spelling.ts";

const VARIABLE_NAME = /^[A-Z][A-Z0-9_]{2,}$/;

/** Read by the system or by common tools, so a doc is right about them whether or not this project reads them. */
const WELL_KNOWN =
  /^(?:PATH|HOME|USER|SHELL|EDITOR|VISUAL|PAGER|TERM|LANG|PWD|TMPDIR|TEMP|CI|(?:HTTPS?|NO|ALL)_PROXY|NODE_(?:ENV|OPTIONS|PATH)|(?:GH|GITHUB|NPM)_TOKEN|PYTHON\w+|RUST(?:FLAGS|_BACKTRACE)|GO(?:PATH|OS|ARCH|FLAGS)|C(?:XX)?FLAGS|JAVA_HOME|LD_\w+|LC_\w+|GIT_\w+|GITHUB_\w+|CARGO_\w+|CLAUDE_(?:PLUGIN|PROJECT|SKILL)_\w+)$/;

export function isVariableName(name: string): boolean {
  return VARIABLE_NAME.test(name);
}

/** For a name in capitals that no code spells now and that was never defined. */
export async function explainVariable(context: Context, name: string, then: Then): Promise<Drift | null> {
  if (WELL_KNOWN.test(name) || context.code.holdersNow(name).length > 0) return null;
  const drift = await explainSpelling(context, then.snapshot, {
    kind: "env",
    name,
    phrases: [name],
    isIn: (code, path) => readsVariable(code, path, name),
    renaming: { word: name, shape: VARIABLE_NAME, spell: (word) => word },
  });
  return drift && !(await mayBeComposed(context, name)) ? drift : null;
}

function readsVariable(code: string, path: string, name: string): boolean {
  const isShell = languageOf(path, code)?.grammar === "bash" || !path.includes(".");
  return [...occurrences(code, name)].some((index) => {
    const { before, after } = lineAround(code, index, index + name.length);
    if (isShell) return /\$\{?$/.test(before);
    const isQuoted = /["'`]$/.test(before) && /^["'`]/.test(after);
    return /env/i.test(before + after) || (isQuoted && name.includes("_"));
  });
}

/** Settings libraries build `APP_PORT` from the prefix `APP_` and a field `port`, and spell it nowhere. */
async function mayBeComposed({ code, sources }: Context, name: string): Promise<boolean> {
  const [, prefix = "", rest = ""] = /^([A-Z0-9]+)_(.+)$/.exec(name) ?? [];
  if (!rest) return false;
  const [stems, fields] = [
    [`${prefix}_`, prefix, prefix.toLowerCase()],
    [rest, rest.toLowerCase()],
  ];
  await code.learn([...stems, ...fields]);
  if (fields.every((field) => code.holdersNow(field).length === 0)) return false;
  if (code.holdersNow(`${prefix}_`).length > 0) return true;
  const declaresPrefix = new RegExp(`env_?prefix\\W+${prefix}\\b`, "i");
  for (const file of stems.flatMap((stem) => code.holdersNow(stem))) {
    if (declaresPrefix.test(await sources.text(file.id))) return true;
  }
  return false;
}
