import { roleOf } from "../project/file-roles.ts";
import { qualifiedName } from "../syntax/definitions.ts";
import { tokensIn } from "../syntax/tokens.ts";
import { unique } from "../system/collections.ts";
import type { Codebase } from "./codebase.ts";
import type { Version } from "./facts/facts.ts";
import { isCompound } from "./reading/code.ts";
import type { Reference, SymbolReference } from "./reference.ts";
import { ABSENT, fingerprintOf } from "./specs/fingerprint.ts";

const MOST_NAMES = 40;
/** A name that more files spell is an everyday word, and tells nothing about which definition is meant. */
const MOST_HOLDERS = 25;

/** The cited definitions that are still in their file, with other code than at the commit `then`. */
export async function findChangedDefinitions(
  codebase: Codebase,
  references: Reference[],
  then: string,
): Promise<string[]> {
  const { names, sources, facts } = codebase;
  const symbols = references.filter((one): one is SymbolReference => one.kind === "symbol");
  const asMember = new Set(symbols.flatMap(({ name, owner }) => (owner ? [name, owner] : [])));
  const telling = symbols.filter(
    ({ name, owner, setting }) => owner || (!asMember.has(name) && (setting === "prose" || isCompound(name))),
  );

  const stateOf = async (file: Version, name: string) => {
    const { definitions, tokens } = await sources.parse(file);
    return fingerprintOf(definitions.filter((one) => qualifiedName(one) === name).map((one) => tokensIn(tokens, one)));
  };
  const changed: string[][] = [];
  for (const { name, owner } of telling) {
    const holders = await names.holders(name);
    if (holders.length === 0 || (!owner && holders.length > MOST_HOLDERS)) continue;
    const withOwner = owner ? await names.holders(owner) : holders;
    const found: string[] = [];
    for (const file of holders.filter((one) => withOwner.includes(one) && roleOf(one.path) === "source")) {
      const id = await facts.idAt(then, file.path);
      if (!id || id === file.id) continue;
      const meant = (await sources.definitionsOf(file, name)).filter((one) =>
        owner ? one.owner === owner : !one.local && (one.kind !== "variable" || one.owner === null),
      );
      for (const qualified of unique(meant.map(qualifiedName))) {
        const before = await stateOf({ path: file.path, id }, qualified);
        if (before !== ABSENT && before !== (await stateOf(file, qualified))) found.push(qualified);
      }
    }
    if (changed.push(found.length <= 2 ? found : []) === MOST_NAMES) break;
  }
  return unique(changed.flat());
}
