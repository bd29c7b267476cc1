import type { Codebase } from "../codebase.ts";

/** Read by the system or by common tools, so a doc is right about them whether or not this project reads them. */
const WELL_KNOWN =
  /^(?:PATH|HOME|USER|SHELL|EDITOR|VISUAL|PAGER|TERM|LANG|PWD|TMPDIR|TEMP|CI|DEBUG|(?:NO|FORCE)_COLOR|(?:HTTPS?|NO|ALL)_PROXY|NODE_(?:ENV|OPTIONS|PATH)|(?:GH|GITHUB|NPM)_TOKEN|PYTHON\w+|RUST(?:FLAGS|_BACKTRACE|_LOG)|GO(?:PATH|OS|ARCH|FLAGS|PROXY|BIN)|C(?:XX)?FLAGS|JAVA_HOME|VIRTUAL_ENV|(?:LD|LC|GIT|GITHUB|CARGO|XDG|SSL|CMAKE)_\w+|CLAUDE_(?:PLUGIN|PROJECT|SKILL)_\w+)$/;

/** Whether a variable of the environment may be read though no code spells it. */
export async function mayBeRead({ names, sources }: Codebase, name: string): Promise<boolean> {
  if (WELL_KNOWN.test(name)) return true;
  // Settings libraries build `APP_PORT` from the prefix `APP_` and a field `port`, and templates from `_PORT`.
  const [, prefix = "", rest = ""] = /^([A-Z0-9]+)_(.+)$/.exec(name) ?? [];
  if (!rest) return false;
  if (await names.isInCode(`_${rest}`)) return true;
  const fields = await Promise.all(
    [rest, rest.toLowerCase(), rest.toLowerCase().replaceAll("_", "-")].map((field) => names.isInCode(field)),
  );
  if (!fields.includes(true)) return false;
  if (await names.isInCode(`${prefix}_`)) return true;
  const declaresPrefix = new RegExp(`env_?prefix\\W+${prefix}\\b`, "i");
  for (const stem of [prefix, prefix.toLowerCase()]) {
    for (const file of await names.holders(stem)) if (declaresPrefix.test(await sources.text(file.id))) return true;
  }
  return false;
}
