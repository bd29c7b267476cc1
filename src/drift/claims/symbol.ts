import { hasWord } from "../../text/names.ts";
import { baseName, isUnder } from "../../text/paths.ts";
import type { Claim, ClaimKind, Drift } from "../claim.ts";
import type { Codebase } from "../codebase.ts";
import type { Offer } from "../facts/offer.ts";
import { indexedPart } from "../facts/words.ts";
import { editsSince } from "../history/dating.ts";
import { findDefinition, heirNow } from "../history/successor.ts";
import { type Loss, versionsOf } from "../names.ts";
import { isCompound } from "../reading/code.ts";
import type { SymbolReference } from "../reference.ts";
import { deprecationDrift, findDeprecation } from "./deprecated.ts";
import { mayBeRead } from "./environment.ts";
import { couldName, weighMeaning } from "./meaning.ts";
import { lacksMember } from "./members.ts";
import { homePackage } from "./relevance.ts";
import { findRespelling } from "./renamed.ts";
import { changedOffers, droppedStrings, isOffered, outlives, plainlyStands, spellingsOf } from "./standing.ts";

type SymbolClaim = Claim<SymbolReference>;

const KINDS: Partial<Record<Offer["kind"], Drift["kind"]>> = {
  env: "env",
  key: "key",
  parameter: "parameter",
  command: "command",
};

const MOST_EDITS_SINCE = 8;

/** As the names of models and images have, which a project lists and does not own. */
const HAS_VERSION = /-v?\d/;

/** A name with hyphens may be derived from a field. */
const wordsFor = (name: string) => (name.includes("-") ? spellingsOf(name) : [name]);

const isDistinctive = (name: string) => isCompound(name) || /-|^[A-Z]/.test(name);

const isTypeName = (name: string | undefined): name is string => name !== undefined && /^_?[A-Z]/.test(name);

/** A name of any sort: a definition, a parameter, a key of the config, a registered name, a variable of the environment. */
export const symbolClaim: ClaimKind<SymbolReference> = {
  holds: ({ names }, { reference }) => names.isInCode(reference.name),
  touchedBy: async (codebase, edit) => [
    ...(await changedOffers(codebase, edit)),
    ...(await droppedStrings(codebase, edit)),
  ],

  sift: {
    keyOf: ({ name, owner, callee, file }) =>
      callee || file || isTypeName(owner) ? `${name} ${owner} ${callee} ${file}` : name,
    async mayHaveDrifted(codebase, { name, owner, callee, file }) {
      const losses = await codebase.names.losses();
      const edits = wordsFor(name).flatMap((word) => losses.of(indexedPart(word)));
      if (isTypeName(owner) || (edits.length > 0 && (callee || file))) return true;
      // Only a name of several words is traced within one package.
      const homes = isCompound(name) ? new Set(edits.map(({ path }) => codebase.layout.packageOf(path))) : [];
      for (const scope of edits.length > 0 ? new Set(["", ...homes]) : []) {
        if (!(await plainlyStands(codebase, name, scope))) return true;
      }
      return isDistinctive(name) && (await findDeprecation(codebase, name)) !== null;
    },
  },

  async explain(codebase, claim) {
    const { name, owner, callee, form } = claim.reference;
    return (
      (await explainName(codebase, claim, name)) ??
      (isTypeName(owner)
        ? ((await explainName(codebase, claim, owner)) ?? (await explainMember(codebase, claim, owner)))
        : null) ??
      (callee && form === "key" ? await explainParameter(codebase, claim, callee) : null) ??
      (await explainDeprecation(codebase, claim))
    );
  },
};

/** Nothing offers the name now: nowhere, or not in the file or the package that the text has it in. */
async function explainName(codebase: Codebase, claim: SymbolClaim, name: string): Promise<Drift | null> {
  const words = wordsFor(name);
  const losses = await codebase.names.losses();
  if (words.every((word) => losses.of(indexedPart(word)).length === 0)) return null;
  const scopes = new Set(["", isCompound(name) ? homePackage(codebase, claim) : "", fileOf(codebase, claim)]);
  for (const scope of scopes) {
    if (scope !== "" && !codebase.layout.has(scope)) continue;
    const endings = await codebase.once(["gone", name, scope], () => endingsIn(codebase, name, words, scope));
    const isElsewhere = scope !== "" && !codebase.history.files.has(scope) && endings.length > 0;
    if (isElsewhere && (await isSuppliedByNeighbour(codebase, claim, endings))) continue;
    const drift = await chooseAmong(codebase, claim, endings, words);
    if (drift) return drift;
  }
  return null;
}

const fileOf = ({ layout }: Codebase, { page, reference }: SymbolClaim) =>
  (reference.file && layout.locate(page.path, reference.file)) || "";

async function endingsIn(codebase: Codebase, name: string, words: string[], scope: string): Promise<Loss[]> {
  const losses = await codebase.names.losses();
  if (!words.some((word) => losses.of(indexedPart(word)).some(({ path }) => isUnder(scope, path)))) return [];
  if ((await plainlyStands(codebase, name, scope)) || (await isOffered(codebase, name, scope))) return [];
  const isInScope = async ({ path }: { path: string }) => isUnder(scope, path);
  const endings = await codebase.names.endingsOf(words, (offer) => offer.name === name, isInScope);
  const guess =
    endings.length === 0 &&
    scope === "" &&
    /[-_]|^[a-z]+[A-Z]/.test(name) &&
    !HAS_VERSION.test(name) &&
    (await codebase.names.lastQuoted(name));
  if (guess && !(await isHeaderInCode(codebase, name))) endings.push(guess);
  const [last] = endings;
  if (!last || (await outlives(codebase, last, scope))) return [];
  // The environment is shared, so it does not matter which package reads it.
  const isVariable =
    /^[A-Z][A-Z0-9_]+$/.test(name) &&
    endings.some(
      ({ before, isGuess }) => isGuess || before.offers.some((one) => one.name === name && one.kind === "env"),
    );
  return isVariable && (scope !== "" || (await mayBeRead(codebase, name))) ? [] : endings;
}

/** HTTP's headers are the same in any case. */
async function isHeaderInCode({ names }: Codebase, name: string): Promise<boolean> {
  const titled = name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
  const spellings = name.includes("-") ? [titled, titled.replace(/^\w+/, (word) => word.toUpperCase())] : [];
  return (await Promise.all(spellings.map((spelling) => names.isInCode(spelling)))).includes(true);
}

/** The name left the page's package, but moved to another one, or one that the page or its package uses has it. */
async function isSuppliedByNeighbour(codebase: Codebase, claim: SymbolClaim, [loss]: Loss[]): Promise<boolean> {
  const { names, layout, history, facts } = codebase;
  if (!loss) return true;
  const manifest = history.files.get(`${homePackage(codebase, claim)}/package.json`);
  const known = `${(await claim.page.contents()).text}\n${manifest ? await facts.text(manifest.id) : ""}`;
  for await (const { path } of names.users(loss.offer.name)) {
    const id = loss.edit.parent && (await facts.idAt(loss.edit.parent, path));
    const neighbour = layout.packageOf(path);
    if (!id || !(await names.useIn({ path, id }, loss.offer.name))) return true;
    if (!manifest || neighbour === "" || hasWord(known, baseName(neighbour))) return true;
  }
  return false;
}

async function explainMember(codebase: Codebase, claim: SymbolClaim, owner: string): Promise<Drift | null> {
  const { names } = codebase;
  const { name } = claim.reference;
  const isIt = (offer: Offer) => offer.name === name && offer.owner === owner;
  const endings = await codebase.once(["member gone", owner, name], async () => {
    const homes = new Set((await names.holders(owner)).map(({ path }) => path));
    const mayBeLost = (await names.losses()).of(name).some(({ path, after }) => !after || homes.has(path));
    if (!mayBeLost || !(await lacksMember(codebase, owner, name))) return [];
    return names.endingsOf([name], isIt, async (file) => (await names.useIn(file, owner)) > 0);
  });
  return chooseAmong(codebase, claim, endings, [name]);
}

/** A named argument that its function no longer takes, though other code has the word. */
async function explainParameter(codebase: Codebase, claim: SymbolClaim, callee: string): Promise<Drift | null> {
  const { names } = codebase;
  const { name } = claim.reference;
  const endings = await codebase.once(["parameter gone", callee, name], async () => {
    const [homes, losses] = [await names.holders(callee), (await names.losses()).of(name)];
    if (homes.length > 12 || !losses.some(({ path }) => homes.some((home) => home.path === path))) return [];
    const now = (await names.offersAround(callee, homes.length)).flatMap(({ offers }) => offers);
    const functions = now.filter((offer) => offer.name === callee);
    const isClosed = functions.length > 0 && functions.every(({ kind, isOpen }) => kind === "function" && !isOpen);
    const isIt = (offer: Offer) => offer.kind === "parameter" && offer.name === name && offer.owner === callee;
    if (!isClosed || now.some(isIt)) return [];
    return names.endingsOf([name], isIt, async (file) => (await names.useIn(file, callee)) > 0);
  });
  return chooseAmong(codebase, claim, endings, [name]);
}

async function explainDeprecation(codebase: Codebase, claim: SymbolClaim): Promise<Drift | null> {
  const { name, owner } = claim.reference;
  if (!isDistinctive(name) && !isTypeName(owner)) return null;
  const loss = await findDeprecation(codebase, name, isTypeName(owner) ? owner : undefined);
  if (!loss || !couldName(claim.reference, loss.offer)) return null;
  if ((await weighMeaning(codebase, claim, loss)) !== "sure") return null;
  const drift = deprecationDrift(loss);
  const { setting, form } = claim.reference;
  const isOfUnknownType = setting === "example" && !!loss.offer.owner && !isTypeName(owner) && form !== "key";
  return isOfUnknownType ? { ...drift, doubt: "an example does not show the type whose member this is" } : drift;
}

/** The newest of the losses that the page surely means, or else the newest that it may mean. */
async function chooseAmong(
  codebase: Codebase,
  claim: SymbolClaim,
  endings: Loss[],
  words: string[],
): Promise<Drift | null> {
  let unsure: Loss | undefined;
  for (const ending of endings) {
    const { name, owner } = ending.offer;
    const reference =
      name === claim.reference.name ? claim.reference : { ...claim.reference, name, form: "word" as const };
    const meant = ending.before.offers.filter((offer) => offer.name === name && couldName(reference, offer));
    // `const PORT = process.env.PORT` defines a name too, but the text means the variable.
    for (const offer of meant.sort((a, b) => rank(a, owner) - rank(b, owner))) {
      const { writtenAt } = claim.page;
      const isIt = (other: Offer) =>
        other.name === name && other.kind === offer.kind && (!reference.owner || other.owner === offer.owner);
      if (writtenAt && !(await codebase.names.wasOffered(writtenAt, words, isIt, { ...ending, offer }))) continue;
      const meaning = await weighMeaning(codebase, { ...claim, reference }, { ...ending, offer });
      if (meaning === "sure") return describe(codebase, claim, { ...ending, offer }, endings);
      if (meaning === "unsure") unsure ??= { ...ending, offer };
    }
  }
  const doubt = "little on the page ties the name to that code";
  return unsure ? { ...(await describe(codebase, claim, unsure, [])), doubt } : null;
}

const rank = ({ kind, visibility, owner }: Offer, wanted: string | undefined) =>
  (kind === "env" ? 0 : kind === "parameter" ? 2 : 1) + (visibility ? 3 : 0) + (owner === wanted ? 0 : 0.5);

/** `all` are the name's losses. A successor is looked for only where they leave no doubt about which thing went. */
async function describe(codebase: Codebase, { reference, page }: SymbolClaim, loss: Loss, all: Loss[]): Promise<Drift> {
  const { edit, offer } = loss;
  const kind = KINDS[offer.kind] ?? "symbol";
  const drift: Drift = {
    kind,
    name: offer.name,
    change: "removed",
    commit: edit.commit,
    file: edit.path,
    successor: null,
    lost: { offer, edit },
  };
  const respell = (name: string) => {
    const at = reference.text.lastIndexOf(offer.name);
    return at < 0 ? name : reference.text.slice(0, at) + name + reference.text.slice(at + offer.name.length);
  };
  const { old } = versionsOf(edit);
  if (all.length === 0 || !old) return drift;
  if (!/^(?:function|type|variable)$/.test(offer.kind)) {
    const found = await findRespelling(codebase, offer.name, edit);
    return found
      ? { ...drift, change: "renamed", newName: found.text, successor: { ...found, text: respell(found.text) } }
      : drift;
  }
  const rivals = all.filter((other) => other.edit.commit === edit.commit && other.offer.owner !== offer.owner);
  const twins = loss.before.offers.filter(
    (other) => other.name === offer.name && other.kind === offer.kind && other.owner !== offer.owner,
  );
  const isAlone = rivals.length === 0 && (twins.length === 0 || isTypeName(reference.owner));
  const lost = isAlone && (await findDefinition(codebase.sources, old, offer.name, offer.owner));
  const heir =
    lost && (await heirNow(codebase, edit, lost, (path, _, holds) => codebase.timeline.lastLoss(path, holds)));
  if (!lost || !heir) return drift;
  const { name, owner, file } = heir.definition;
  const moved = file.path === edit.path ? {} : { movedTo: file.path };
  const hasNewOwner = isTypeName(reference.owner) && offer.name === reference.name && owner !== lost.owner;
  if (name === lost.name && !hasNewOwner) return { ...drift, change: "moved", ...moved };
  const text = hasNewOwner ? [owner, name].filter(Boolean).join(".") : respell(name);
  const staysPut = owner === lost.owner && (!reference.file || file.path === edit.path);
  // The more a page has changed since, the less its sentence is known to mean what went.
  const isFresh = editsSince(codebase, page, edit.commit).length < MOST_EDITS_SINCE;
  const isMadePrivate = name.startsWith("_") && !offer.name.startsWith("_");
  const successor = { text, certain: heir.certain && staysPut && !isMadePrivate && isFresh };
  return { ...drift, change: "renamed", newName: hasNewOwner ? text : name, successor, ...moved };
}
