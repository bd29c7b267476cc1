import type { Snapshot } from "../git/history.ts";
import { isRegular } from "../git/tree.ts";
import { qualifiedName } from "../syntax/definitions.ts";
import { tokensIn } from "../syntax/tokens.ts";
import { mapLimited, unique } from "../system/collections.ts";
import type { Context } from "./context.ts";
import { isCompound } from "./reading/code.ts";
import type { Reference, SymbolReference } from "./reference.ts";
import type { Version } from "./sources.ts";
import { ABSENT, fingerprintOf } from "./specs/fingerprint.ts";

const MOST_NAMES = 40;
/** A name that more files spell is an everyday word, and tells nothing about which definition is meant. */
const MOST_HOLDERS = 25;

/** The cited definitions that are still in their file, with other code than at `then`. Follows `findDrift` on the context. */
export async function findChangedDefinitions(
  context: Context,
  references: Reference[],
  then: Snapshot,
): Promise<string[]> {
  const { code, sources } = context;
  const symbols = references.filter((one): one is SymbolReference => one.kind === "symbol");
  const asMember = new Set(symbols.flatMap(({ name, owner }) => (owner ? [name, owner] : [])));
  const telling = symbols
    .filter(({ name, owner, setting }) => owner || (!asMember.has(name) && (setting === "prose" || isCompound(name))))
    .filter(
      ({ name, owner }) => code.holdersNow(name).length > 0 && (owner || code.holdersNow(name).length <= MOST_HOLDERS),
    );

  const stateOf = async (file: Version, name: string) => {
    const { definitions, tokens } = await sources.parse(file);
    return fingerprintOf(definitions.filter((one) => qualifiedName(one) === name).map((one) => tokensIn(tokens, one)));
  };
  const changed = await mapLimited(telling.slice(0, MOST_NAMES), 1, async ({ name, owner }) => {
    const names: string[] = [];
    for (const file of code.holdersNow(name)) {
      const old = then.file(file.path);
      if (file.role !== "source" || !isRegular(old) || old.id === file.id) continue;
      if (owner && !code.holdersNow(owner).some(({ path }) => path === file.path)) continue;
      const meant = (await sources.definitionsOf(file, name)).filter((one) =>
        owner ? one.owner === owner : !one.local && (one.kind !== "variable" || one.owner === null),
      );
      for (const qualified of unique(meant.map(qualifiedName))) {
        const before = await stateOf({ path: file.path, id: old.id }, qualified);
        if (before !== ABSENT && before !== (await stateOf(file, qualified))) names.push(qualified);
      }
    }
    return names.length <= 2 ? names : [];
  });
  return unique(changed.flat());
}
