import { only, unique } from "../../system/collections.ts";
import { escapeRegExp, occurrences } from "../../text/names.ts";
import { isUnder } from "../../text/paths.ts";
import type { ClaimKind } from "../claim.ts";
import type { Codebase } from "../codebase.ts";
import type { Version } from "../facts/facts.ts";
import type { Offer } from "../facts/offer.ts";
import { indexedPart } from "../facts/words.ts";
import { literalOf, timeSpanOf } from "../literals.ts";
import { versionsOf } from "../names.ts";
import { isCompound } from "../reading/code.ts";
import type { ValueReference } from "../reference.ts";
import { homePackage } from "./relevance.ts";

/** A name in lower case that more files spell than this is an everyday word, not a constant. */
const MOST_HOLDERS = 20;
const MOST_VERSIONS_PARSED = 4;
/** How far after its name a setting's default may stand. */
const REACH = 160;

const isCapitals = (name: string) => name === name.toUpperCase();

export const valueClaim: ClaimKind<ValueReference> = {
  holds: () => true,

  async explain(codebase, claim) {
    const { names } = codebase;
    const { name, literal, literals } = claim.reference;
    const plain = (text: string) => literalOf(text) ?? timeSpanOf(text, name) ?? text;
    const grouped = plain(literal).replace(/(?<=^\d+)(?=(?:\d{3})+$)/g, "_");
    const words = unique([
      indexedPart(literal),
      indexedPart(plain(literal)),
      grouped,
      /^\d+/.exec(literal)?.[0] ?? "",
    ]).filter(Boolean);
    if (/^(?:true|false)$/i.test(literal)) words.push(literal.replace(/^./, (letter) => letter.toUpperCase()));
    const losses = await names.losses();
    if (words.every((word) => losses.of(word).length === 0)) return null;
    const word = name.replace(/^--/, "");
    const holders = await names.holders(word);
    if (holders.length > MOST_HOLDERS && !isCapitals(name)) return null;

    const isIt = (offer: Offer) => offer.name === name && offer.value !== undefined && isMeant(claim.reference, offer);
    const valuesIn = async (file: Version) =>
      (await names.offersOf(file)).offers.filter(isIt).map(({ value = "" }) => value);
    const home = homePackage(codebase, claim);
    const homes = holders.some(({ path }) => isUnder(home, path))
      ? holders.filter(({ path }) => isUnder(home, path))
      : holders;
    for (const file of homes) if ((await timesGiven(codebase, file, word, words)) > 0) return null;
    const edits = unique(words.flatMap((word) => homes.flatMap(({ path }) => losses.from(path, word))));
    let parsed = 0;
    for (const edit of edits.sort((a, b) => a.number - b.number)) {
      const { old, now } = versionsOf(edit);
      if (!old || !now || !(await timesGiven(codebase, old, word, words))) continue;
      if (++parsed > MOST_VERSIONS_PARSED) break;
      const [before, after] = [(await valuesIn(old)).map(literalOf), (await valuesIn(now)).map(literalOf)];
      if (only(unique(before)) !== plain(literal) || after.includes(plain(literal))) continue;
      const current = (await Promise.all(homes.map(valuesIn))).flat();
      const value = only(unique(current.map(literalOf)));
      if (typeof value !== "string" || literals.map(plain).includes(value)) return null;
      return {
        kind: "value",
        name,
        change: "changed",
        commit: edit.commit,
        file: edit.path,
        successor: null,
        value: current[0] as string,
      };
    }
    return null;
  },
};

/** A constant goes by its own name. A parameter or a plain word has a value only where the text calls it the default. */
function isMeant({ owner, isDefault }: ValueReference, offer: Offer): boolean {
  if (offer.visibility === "local") return false;
  if (owner && owner === offer.owner) return true;
  if (offer.kind !== "variable" || !(isCompound(offer.name) || isCapitals(offer.name))) {
    const isSetting = offer.kind !== "variable" || /default|settings|config|options/i.test(offer.owner ?? "");
    return isDefault && isSetting;
  }
  return !owner && (!offer.owner || /^[A-Z]/.test(offer.name) || /default|settings/i.test(offer.owner));
}

/** Read off the text, with no parsing: it only has to tell whether a closer look is needed. */
function timesGiven({ facts }: Codebase, file: Version, name: string, words: string[]): Promise<number> {
  return facts.keep({ name: "times-given" }, [file.id, name, ...words].join(), async () => {
    const text = await facts.text(file.id);
    const sequels = [...occurrences(text, name)]
      .map((at) => text.slice(at + name.length, at + name.length + REACH))
      .filter((sequel) => words.some((word) => sequel.includes(word)));
    if (sequels.length === 0) return 0;
    const value = `(?:[\\w.:]+\\()?["'\`]?-?(?:${words.map(escapeRegExp).join("|")})(?!\\w)`;
    const gives = new RegExp(
      `^(?:["'\`]?(?:[^=(),;\\n]*=|[:,]| )|[^]*?[Dd]efault\\w*["']?\\s*[=:(])\\s*(?:\\w+=)?${value}|^", "?\\w?"?,? ?${value}`,
    );
    return sequels.filter((sequel) => gives.test(sequel)).length;
  });
}
