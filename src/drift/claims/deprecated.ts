import type { Drift } from "../claim.ts";
import type { Codebase } from "../codebase.ts";
import { NOTICE_ADDED } from "../facts/lost-words.ts";
import type { Offer } from "../facts/offer.ts";
import { USE } from "../facts/uses.ts";
import { type Loss, versionsOf } from "../names.ts";

/** With more files than this using a name, nobody can tell that a page means the deprecated one. */
const MOST_USERS = 12;
const MOST_NOTICES_READ = 8;

/** The edit that deprecated a name, where all that the project offers under it is deprecated now. */
export function findDeprecation(codebase: Codebase, name: string, owner?: string): Promise<Loss | null> {
  return codebase.once(["deprecation", name, owner], async () => {
    const { names } = codebase;
    const losses = await names.losses();
    const holders = losses.of(NOTICE_ADDED).length > 0 ? await names.holders(name) : [];
    if (holders.length > (owner ? 4 : 1) * MOST_USERS) return null;
    const isIt = (offer: Offer) => offer.name === name && (owner === undefined || offer.owner === owner);
    for (const file of holders) {
      const edits = losses.from(file.path, NOTICE_ADDED);
      if (edits.length === 0 || !((await names.useIn(file, name)) & USE.nearNotice)) continue;
      const offer = (await names.offersOf(file)).offers.find((one) => isIt(one) && one.deprecated);
      if (!offer) continue;
      const namesakes = (await names.offersAround(name, MOST_USERS)).flatMap(({ offers }) => offers.filter(isIt));
      if (namesakes.some((one) => !one.deprecated && !one.visibility && one.kind === offer.kind)) return null;
      for (const edit of edits.slice(0, MOST_NOTICES_READ)) {
        const { old } = versionsOf(edit);
        const before = old && (await names.useIn(old, offer.from ?? name)) ? await names.offersOf(old) : undefined;
        if (!before) break;
        if (before.offers.some((one) => isIt(one) && !one.deprecated)) return { edit, offer, before };
      }
    }
    return null;
  });
}

/** Only a notice that names a successor tells the page's author what to do, and an overload may live on unseen. */
export function deprecationDrift({ edit, offer, before }: Loss): Drift {
  const text = offer.deprecated?.successor;
  const successor = text ? { text, certain: false } : null;
  const lost = { offer, edit };
  const isOverloaded = before.offers.filter(({ name, kind }) => name === offer.name && kind === "function").length > 1;
  const doubt =
    !text && offer.kind !== "flag"
      ? "the notice names nothing to use in its place"
      : isOverloaded
        ? "it has several forms, and the page may mean another"
        : undefined;
  return {
    kind: "deprecated",
    name: offer.name,
    change: "deprecated",
    commit: edit.commit,
    file: edit.path,
    successor,
    lost,
    doubt,
  };
}
