import { unique } from "../../system/collections.ts";
import { hasWord, wordsOfName } from "../../text/names.ts";
import { baseName, isUnder } from "../../text/paths.ts";
import type { Codebase } from "../codebase.ts";
import { NOTICE_ADDED } from "../facts/lost-words.ts";
import type { Offer } from "../facts/offer.ts";
import { capitalised } from "../facts/offers/spelling.ts";
import { USE } from "../facts/uses.ts";
import { indexedPart } from "../facts/words.ts";
import { literalOf } from "../literals.ts";
import { DERIVES_NAMES } from "../may-define.ts";
import { type Loss, type User, versionsOf } from "../names.ts";
import { isCompound } from "../reading/code.ts";

// Whether a name is still there. These are generous, where the search for its loss is strict: a doubt must not become
// a finding.

/** A word that more files have in their code is an everyday one, whatever each does with it. */
const MOST_LOOSE_USERS = 5;
const MOST_DERIVING_FILES = 8;

/** The cheap question, with no parsing: whether hand-written code in `scope` has the name in a way that counts. */
export function plainlyStands(codebase: Codebase, name: string, scope = ""): Promise<boolean> {
  return codebase.once(["plainly stands", name, scope], async () => {
    let loose = 0;
    for await (const { path, use, isGenerated } of codebase.names.users(name)) {
      if (isGenerated || !isUnder(scope, path)) continue;
      if (use & USE.firm || ++loose > MOST_LOOSE_USERS) return true;
    }
    return false;
  });
}

/** Whether one of the few files that still have the name offers it. Generated files are for `outlives`. */
export function isOffered(codebase: Codebase, name: string, scope = ""): Promise<boolean> {
  return codebase.once(["is offered", name, scope], async () => {
    for await (const file of codebase.names.users(name)) {
      if (file.isGenerated || !(file.use & USE.unqualified) || !isUnder(scope, file.path)) continue;
      const { offers } = await codebase.names.offersSpelling(file, [name]);
      if (offers.some((offer) => offer.name === name && !(offer.kind === "parameter" && offer.visibility))) return true;
    }
    return false;
  });
}

/** Whether the name outlived a loss after all: made by a generator, taken from elsewhere, or derived from another. */
export async function outlives(codebase: Codebase, loss: Loss, scope = ""): Promise<boolean> {
  for await (const user of codebase.names.users(loss.offer.name)) {
    if (isUnder(scope, user.path) && !(await isLeftOver(codebase, user, loss))) return true;
  }
  return isDerived(codebase, loss.offer.name);
}

/** A copy that was not generated again, a local variable, or a call that was forgotten along with the doc. */
async function isLeftOver({ facts, sources }: Codebase, user: User, { edit, offer, before }: Loss): Promise<boolean> {
  if (!user.isGenerated && user.use & USE.assigned) return true;
  const id = edit.parent && (await facts.idAt(edit.parent, user.path));
  if (!id) return false;
  const [then, now] = await Promise.all([sources.code({ path: user.path, id }), sources.code(user)]);
  if (user.isGenerated) return !before.isGenerated && hasWord(then, offer.name);
  const stem = baseName(edit.path).replace(/\..*/, "");
  const lines = now.split("\n").filter((line) => hasWord(line, offer.name));
  return (user.path === edit.path || hasWord(now, stem)) && lines.every((line) => then.includes(line));
}

/** The ways in which code may spell the thing that it offers under this name by a library's or a language's rule. */
export function spellingsOf(name: string): string[] {
  const bodies = unique([name, name.replace(/^(?:get|set|is)(?=[A-Z])|^--no-/, "")]);
  const forms = bodies.map(wordsOfName).flatMap((words) => {
    const parts = words.map(capitalised);
    const pascal = parts.join("");
    // Go writes an acronym in capitals, as in `HTTPAddr`.
    const withAcronym = words.flatMap((word, at) =>
      word.length <= 4 ? parts.with(at, word.toUpperCase()).join("") : [],
    );
    const camel = (words[0] ?? "") + pascal.slice(words[0]?.length);
    return [
      words.join("_"),
      words.join("-"),
      pascal,
      camel,
      ...(name.startsWith("--") && words.length > 1 ? withAcronym : []),
    ];
  });
  return unique([name, ...forms]).filter(Boolean);
}

/** As `setLabel` is by a Kotlin property, or `dry-run` by a field under serde's `rename_all`. */
export function isDerived(codebase: Codebase, name: string): Promise<boolean> {
  return codebase.once(["is derived", name], async () => {
    for (const word of spellingsOf(name).slice(1)) {
      let looked = 0;
      for await (const file of codebase.names.users(word)) {
        if (!DERIVES_NAMES.test(file.path) || !(file.use & USE.unqualified)) continue;
        if ((await codebase.names.offersOf(file)).offers.some((offer) => offer.name === name)) return true;
        if (++looked === MOST_DERIVING_FILES) break;
      }
    }
    return false;
  });
}

/** The names whose offers an edit took away or changed, and perhaps a few more. */
export function changedOffers(codebase: Codebase, edit: Loss["edit"]): Promise<string[]> {
  return codebase.once(["changed offers", edit.commit, edit.parent, edit.path], async () => {
    const { old, now } = versionsOf(edit);
    if (!old || !codebase.names.isProduct(edit.path)) return [];
    const losses = await codebase.names.losses();
    const lost = (word: string) => losses.of(word).includes(edit);
    // No loss is looked for without a lost word. But an everyday one is on most pages, which cost more than a parse.
    const words = await codebase.names.wordsLostIn(edit);
    if (!lost(NOTICE_ADDED) && words.every(isCompound)) return words.flatMap(spellingsOf);

    const offersIn = async (file: typeof now) => (file ? (await codebase.names.offersOf(file)).offers : []);
    const [before, after] = await Promise.all([offersIn(old), offersIn(now)]);
    const shape = ({ line: _, ...rest }: Offer) => JSON.stringify(rest);
    const kept = new Set(after.map(shape));
    // The parameters of a renamed function have changed too, and are not lost.
    const mayBeFound = ({ name, value = "" }: Offer) =>
      spellingsOf(name).map(indexedPart).some(lost) || literalOf(value) !== null || lost(NOTICE_ADDED);
    return unique(before.filter((offer) => !kept.has(shape(offer)) && mayBeFound(offer)).map(({ name }) => name));
  });
}

/** The names that a file had as whole strings before an edit, and has not after it. */
export async function droppedStrings({ names, facts }: Codebase, edit: Loss["edit"]): Promise<string[]> {
  const { old, now } = versionsOf(edit);
  if (!old || !names.isProduct(edit.path)) return [];
  const stringsIn = async (file: typeof now) =>
    new Set((file ? await facts.text(file.id) : "").match(/(?<=["'`])[\w-]{4,64}(?=["'`])/g));
  const [before, after] = [await stringsIn(old), await stringsIn(now)];
  return [...before].filter((name) => !after.has(name) && /[-_A-Z]/.test(name));
}
