import { isRegular } from "../../git/tree.ts";
import { RecentCache } from "../../system/recent-cache.ts";
import { hasWord } from "../../text/names.ts";
import { folderOf } from "../../text/paths.ts";
import type { Claim } from "../claim.ts";
import type { Codebase } from "../codebase.ts";
import type { Version } from "../facts/facts.ts";
import { formatOf } from "../formats/formats.ts";
import { type Paragraph, Paragraphs } from "./paragraphs.ts";
import type { Edit } from "./timeline.ts";

/** When a claim entered its paragraph, and what has happened to its sentence since. */
export interface Writing {
  /** Null when that was before all the commits that were looked at. */
  commit: string | null;
  /** The page in which it stood then. */
  home: string | null;
  /** The commit that last took it to another folder. */
  movedIn: string | null;
  /** The commit that last changed the words of its sentence. */
  editedIn: string | null;
}

/** A claim's paragraph as one version of one page has it. */
interface Place {
  file: Version;
  paragraph: Paragraph;
}

/** Shorter paragraphs, such as a lone list item, recur by chance. */
const SHORTEST_MOVED_PARAGRAPH = 20;
const CHARACTERS_KEPT = 4_000_000;

const split = new WeakMap<Codebase, RecentCache<Promise<Paragraphs>>>();

function paragraphsOf(codebase: Codebase, id: string): Promise<Paragraphs> {
  const recent = split.get(codebase) ?? new RecentCache<Promise<Paragraphs>>(CHARACTERS_KEPT);
  split.set(codebase, recent);
  return recent.get(id, async () => {
    const text = await codebase.facts.text(id);
    recent.weigh(id, text.length);
    return new Paragraphs(text);
  });
}

/**
 * Follows a claim's paragraph back through edits, through renames of its page, into the branches that merges brought
 * in, and into a page that it was moved from. It stops at the first commit that is not `isRecent`.
 */
export async function dateClaim(
  codebase: Codebase,
  claim: Claim,
  isRecent: (commit: string) => boolean = () => true,
): Promise<Writing> {
  const { path, id, writtenAt } = claim.page;
  const writing: Writing = { commit: writtenAt, home: path, movedIn: null, editedIn: null };
  if (path === null || id === null) return writing;
  const contents = await claim.page.contents();
  const paragraph = (await paragraphsOf(codebase, id)).at(contents.lineAt(claim.offset));
  if (!paragraph) return writing;
  const { before, after } = contents.sentenceAround(claim);
  const sentence = wordsIn(before + claim.reference.text + after);

  let place: Place = { file: { path, id }, paragraph };
  const makerOf = ({ path, id }: Version, after: number) => {
    const edit = codebase.timeline.editsTo(path).find((one) => one.age > after && one.after?.id === id);
    return edit && isRecent(edit.commit) ? edit : undefined;
  };
  for (let [age, stride] = [-1, 1]; ; stride *= 2) {
    const { file } = place;
    const edit = makerOf(file, age);
    if (!edit) return writing;
    // Most edits leave the paragraph alone, so ever more of them are passed over at once.
    let far = edit;
    for (let passed = 1; passed < stride && isRegular(far.before); passed++) {
      const next = makerOf({ path: file.path, id: far.before.id }, far.age);
      if (!isRegular(next?.before)) break;
      far = next;
    }
    if (far !== edit && far.before) {
      const same = (await paragraphsOf(codebase, far.before.id)).same(place.paragraph, firstWord(claim.reference.text));
      if (same) [place, age] = [{ file: { path: file.path, id: far.before.id }, paragraph: same }, far.age];
      else stride = 0.5;
      continue;
    }
    const older = await stepBack(codebase, claim, place, edit);
    if (!older) return { ...writing, commit: edit.commit, editedIn: writing.editedIn ?? edit.commit };
    const isEdited = older.paragraph !== place.paragraph && !wordsIn(older.paragraph.text).includes(sentence);
    // A sentence that runs over what is split as two paragraphs is not whole in either.
    if (isEdited && wordsIn(paragraph.text).includes(sentence)) writing.editedIn ??= edit.commit;
    if (folderOf(older.file.path) !== folderOf(file.path)) writing.movedIn ??= edit.commit;
    writing.home = older.file.path;
    [place, age] = [older, edit.age];
  }
}

/** A page's edits in a commit and after it, newest first. */
export function editsSince({ timeline }: Codebase, { path }: Claim["page"], commit: string): Edit[] {
  return path === null ? [] : timeline.editsTo(path).filter((edit) => timeline.follows(edit.commit, commit));
}

/** Whether the claim's paragraph stood on its page, just as it does now, at a commit. That spares following it. */
export async function stoodAt(
  codebase: Codebase,
  { page, offset, reference }: Claim,
  commit: string,
): Promise<boolean> {
  const then = page.path && (await codebase.facts.idAt(commit, page.path));
  if (!then || !page.id) return false;
  if (then === page.id) return true;
  const paragraph = (await paragraphsOf(codebase, page.id)).at((await page.contents()).lineAt(offset));
  return !!paragraph && !!(await paragraphsOf(codebase, then)).same(paragraph, firstWord(reference.text));
}

/** Punctuation and markup change no meaning, apart from the tildes that strike a text out. */
const wordsIn = (text: string) => text.replace(/[^\p{L}\p{N}~]+/gu, "");

/** A piece of the reference that no reflow can break. */
const firstWord = (text: string) => text.split(" ", 1)[0] as string;

async function stepBack(codebase: Codebase, { reference }: Claim, { file, paragraph }: Place, edit: Edit) {
  const { timeline, renames } = codebase;
  const word = firstWord(reference.text);
  const mentions = (text: string) =>
    hasWord(text, reference.text) && (reference.kind !== "value" || text.includes(reference.literal));
  const edits = timeline.editsIn(edit.commit);
  const newer = await paragraphsOf(codebase, file.id);
  const lookIn = async (path: string | undefined): Promise<Place | undefined> => {
    for (const { before } of edits.filter((one) => one.path === path)) {
      if (!path || !isRegular(before)) continue;
      const earlier = (await paragraphsOf(codebase, before.id)).earlierForm(paragraph, newer, word, mentions);
      if (earlier) return { file: { path, id: before.id }, paragraph: earlier };
    }
    return undefined;
  };
  const inPlace = await lookIn(file.path);
  if (inPlace) return inPlace;
  const isNewPage = !edit.before && edits.some(({ after }) => !after);
  const renamed = isNewPage && (await lookIn((await renames.in(edit.commit)).find(({ to }) => to === file.path)?.from));
  if (renamed) return renamed;

  if (paragraph.text.length < SHORTEST_MOVED_PARAGRAPH) return undefined;
  for (const { path, before, after } of edits) {
    if (path === file.path || !isRegular(before) || !formatOf(path)) continue;
    const has = async (id: string) => (await paragraphsOf(codebase, id)).same(paragraph, word);
    if ((await has(before.id)) && !(isRegular(after) && (await has(after.id)))) {
      return { file: { path, id: before.id }, paragraph };
    }
  }
  return undefined;
}
