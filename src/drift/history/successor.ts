import type { Change } from "../../git/history.ts";
import { type Definition, qualifiedName } from "../../syntax/definitions.ts";
import { languageOf } from "../../syntax/languages.ts";
import { tokensIn } from "../../syntax/tokens.ts";
import { mapLimited, only, unique } from "../../system/collections.ts";
import { hasWord, similarity } from "../../text/names.ts";
import type { Context } from "../context.ts";
import type { Version } from "../facts/facts.ts";
import { mayDefine } from "../may-define.ts";
import type { Located, Parsed, Sources } from "../sources.ts";
import { areKin, findSubstitutions, sourceEdits, type VersionPair } from "./substitution.ts";
import type { Holds } from "./timeline.ts";

export interface Heir {
  definition: Located;
  certain: boolean;
}

/** A definition's code with its own name left out. */
interface Body {
  text: string;
  pairs: Set<string>;
  /** How many distinct names and literals it has. A body with few could be anybody's. */
  substance: number;
}

const ALIKE = 0.75;
const ALIKE_IF_CALLERS_AGREE = 0.4;
const CLEAR_LEAD = 0.1;
const LONGEST_CHAIN = 8;

/** The change after `commit` with which a file ceased to hold something. */
export type NextLoss = (path: string, commit: string, holds: Holds) => Promise<Change | null>;

/** The definition that took the lost one's place, followed through later renames and moves to the tip. */
export async function heirNow(context: Context, loss: Change, lost: Located, nextLoss: NextLoss): Promise<Heir | null> {
  const { history, facts, renames, sources } = context;
  let step = { loss, lost };
  let certain = true;
  for (let length = 0; length < LONGEST_CHAIN; length++) {
    const { commit, path } = step.loss;
    const heir = await facts.keep<Heir | null>({ name: "heirs" }, [commit, path, step.lost.start].join(), async () =>
      findHeir(sources, await sourceEdits(history, renames, commit, path), step.lost),
    );
    if (!heir) return null;
    certain &&= heir.certain;
    const { name, owner, file } = heir.definition;
    const find = (entry: { id: string } | undefined) =>
      entry && findDefinition(sources, { path: file.path, id: entry.id }, name, owner ?? undefined);
    const standing = await find(history.files.get(file.path));
    if (standing) return { definition: standing, certain };
    const next = await nextLoss(file.path, commit, async (entry) => !!(await find(entry)));
    const last = await find(next?.before);
    if (!next || !last) return null;
    step = { loss: next, lost: last };
  }
  return null;
}

/** With no `owner`, a member of anything will do. */
export async function findDefinition(sources: Sources, file: Version, name: string, owner?: string) {
  const found = await sources.definitionsOf(file, name);
  return found.find((one) => one.kind !== "extension" && (owner === undefined || one.owner === owner));
}

/** The definition that the edits put in place of `lost`, when they show one beyond reasonable doubt. */
async function findHeir(sources: Sources, edits: VersionPair[], lost: Located): Promise<Heir | null> {
  const others = await departed(sources, edits, lost);
  const old = await sources.parsePart(lost.file, (one) => [lost, ...others].some(({ start }) => start === one.start));
  if (!old.grammar) return null;
  const body = bodyOf(old, lost);
  const uses = await findSubstitutions(sources, edits, lost.name, /^[\w$]+$/);
  const usedInstead = uses.filter(({ context }) => !definingLine(old, lost).includes(context)).map(({ name }) => name);
  const clues = [lost.name, ...telltaleLines(old, lost), ...unique(usedInstead)];
  const gains = await mapLimited(edits, 8, async (edit) =>
    (await onlyFollows(sources, edit, lost.name, unique(usedInstead))) ? [] : newcomers(sources, edit, lost, clues),
  );
  const candidates = gains.flat();
  const moved = only(candidates.filter(({ definition }) => qualifiedName(definition) === qualifiedName(lost)));
  if (moved && likeness(body, moved.body) >= ALIKE_IF_CALLERS_AGREE)
    return { definition: moved.definition, certain: true };
  const [best, second] = candidates
    .map((candidate) => ({ ...candidate, score: likeness(body, candidate.body) }))
    .sort((a, b) => b.score - a.score);
  if (!best) return null;

  const { definition, score } = best;
  const callersAgree = only(unique(usedInstead)) === definition.name;
  const lead = score === 1 ? Number.EPSILON : CLEAR_LEAD;
  const rivals = others.map((rival) => likeness(bodyOf(old, rival), best.body));
  const contested = [second?.score ?? 0, ...rivals].some((other) => other > score - lead);
  if (callersAgree) return score >= ALIKE_IF_CALLERS_AGREE ? { definition, certain: score >= ALIKE } : null;
  if (contested || score < ALIKE) return null;
  const kin = areKin(lost.name, definition.name);
  if (score === 1) return kin || body.substance >= 3 ? { definition, certain: true } : null;
  return body.substance >= (kin ? 3 : 8) ? { definition, certain: false } : null;
}

function bodyOf({ tokens }: Parsed, definition: Definition): Body {
  const own = tokensIn(tokens, definition).filter(({ kind }) => kind !== "shape");
  const isOwnName = (text: string) => text === definition.name || text === definition.owner;
  const texts = own.map(({ text }) => (isOwnName(text) ? "\0" : text)).filter((text) => !/^(export|pub)$/.test(text));
  const telling = own.filter(({ kind, text }) => !isOwnName(text) && (kind === "name" || /^["'`\d]/.test(text)));
  return {
    text: texts.join(" "),
    pairs: new Set(texts.map((text, index) => `${texts[index - 1]} ${text}`)),
    substance: new Set(telling.map(({ text }) => text)).size,
  };
}

function likeness(a: Body, b: Body): number {
  return a.text === b.text ? 1 : Math.min(0.99, similarity(a.pairs, b.pairs));
}

function definingLine({ text }: Parsed, { start, end, name }: Definition): string {
  const lines = text.slice(text.lastIndexOf("\n", start) + 1, end + 1).split("\n");
  return lines.find((line) => hasWord(line, name))?.replace(name, "") ?? "";
}

/** The longest stretches of the old code. A file that gained none of them is not worth parsing. */
function telltaleLines({ text }: Parsed, { start, end, name }: Definition): string[] {
  const pieces = text.slice(start, end).replaceAll(name, "\n").split("\n");
  return pieces
    .map((piece) => piece.trim())
    .filter((piece) => piece.length > 8)
    .sort((a, b) => b.length - a.length)
    .slice(0, 5);
}

/** Whether the edit did nothing but use one of the new names for the old one, as each caller's does in a rename. */
async function onlyFollows(sources: Sources, { before, after }: VersionPair, old: string, names: string[]) {
  if (!before || !after || before.path !== after.path) return false;
  const [oldText, newText] = [await sources.text(before.id), await sources.text(after.id)];
  const name = names.find((one) => oldText.replaceAll(`.${old}(`, `.${one}(`) === newText);
  return name !== undefined && !mayDefine(await sources.code(after), name, languageOf(after.path)?.grammar ?? null);
}

/** The definitions of the lost one's kind that an edit added. */
async function newcomers(sources: Sources, { before, after }: VersionPair, lost: Located, clues: string[]) {
  if (!after) return [];
  const [oldText, newText] = [before ? await sources.text(before.id) : "", await sources.text(after.id)];
  const gainedClue = clues.some((clue) => newText.includes(clue) && !oldText.includes(clue));
  if (before?.path !== lost.file.path && !gainedClue) return [];
  const known = new Set((before ? await sources.outline(before) : []).map(qualifiedName));
  // The lost one's neighbours may have moved along with it, and are nobody's heirs.
  const neighbours = new Set((await sources.outline(lost.file)).map(qualifiedName));
  neighbours.delete(qualifiedName(lost));
  const isNew = (found: Definition) =>
    found.kind === lost.kind && !known.has(qualifiedName(found)) && !neighbours.has(qualifiedName(found));
  const parsed = await sources.parsePart(after, isNew);
  return parsed.definitions
    .filter(isNew)
    .map((found) => ({ definition: { ...found, file: after }, body: bodyOf(parsed, found) }));
}

/** The other definitions that left the same file, any of which a newcomer might descend from. */
async function departed(sources: Sources, edits: VersionPair[], lost: Located): Promise<Definition[]> {
  const after = edits.find(({ before }) => before?.path === lost.file.path)?.after;
  const stayed = new Set([lost, ...(after ? await sources.outline(after) : [])].map(qualifiedName));
  return (await sources.outline(lost.file)).filter(
    (other) => other.kind === lost.kind && !stayed.has(qualifiedName(other)),
  );
}
