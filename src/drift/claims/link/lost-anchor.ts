import { type Entry, isRegular } from "../../../git/tree.ts";
import { only } from "../../../system/collections.ts";
import { similarity } from "../../../text/names.ts";
import { formatOf } from "../../formats/formats.ts";
import type { Edit } from "../../history/timeline.ts";
import { isPlanOrGuide, recordByPath } from "../../records.ts";
import { type Arrival, answersTo, follow, type Shown, show } from "../../sites/follow.ts";
import type { Tree } from "../../sites/tree.ts";
import { type Broken, type Loss, writingOf } from "./loss.ts";

type Place = Shown["places"][number];

/** How alike the words under two headings must be for one to be taken for the other, and for that to be safe. */
const LIKELY = 0.6;
const CERTAIN = 0.9;

/** An edit to one of the files took away what the link went by: a heading, a label or the address in its front matter. */
export async function lostInEdit(broken: Broken, files: string[]): Promise<Loss | null> {
  const { codebase, now, view, link, claim } = broken;
  for (const file of files) {
    const arriveAt = async (entry?: Entry) => {
      const arrival = isRegular(entry) ? await follow(now.with(file, entry), view, link) : null;
      return arrival?.missing === null ? arrival : null;
    };
    const edits = await editsAlong(broken, file);
    const whenWritten = async () => {
      const age = codebase.timeline.editsIn((await writingOf(codebase, claim)).commit ?? "")[0]?.age ?? 0;
      return edits.findLastIndex((edit) => edit.age < age);
    };
    const held = await newestThatHolds(
      edits.length,
      async (index) => !!(await arriveAt(edits[index]?.before)),
      whenWritten,
    );
    // Branches interleave, so the edit that ended it may be a newer one.
    for (const edit of edits.slice(0, held + 1).reverse()) {
      const arrival = await arriveAt(edit.before);
      if (arrival && !(await arriveAt(edit.after))) return describe(broken, arrival, file, edit);
    }
  }
  return null;
}

/** Searches in strides and then by halves, since a changelog has thousands of large versions. -1 when none is found. */
async function newestThatHolds(
  count: number,
  holds: (index: number) => Promise<boolean>,
  hint: () => Promise<number>,
): Promise<number> {
  let [low, high] = [-1, 0];
  while (high < count && !(await holds(high))) [low, high] = [high, high + 1 + (high >> 1)];
  if (high >= count) {
    const hinted = count > 0 ? await hint() : -1;
    [low, high] = hinted >= 0 && (await holds(hinted)) ? [-1, hinted] : [low, count - 1];
    if (high < 0 || !(await holds(high))) return -1;
  }
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    [low, high] = (await holds(middle)) ? [low, middle] : [middle, high];
  }
  return high;
}

/** A file's edits, newest first, under its earlier names too. A rename counts as one edit. */
async function editsAlong({ codebase: { timeline, renames } }: Broken, file: string): Promise<Edit[]> {
  const along: Edit[][] = [];
  let age = -1;
  for (let path: string | undefined = file; path !== undefined; ) {
    const edits: Edit[] = timeline.editsTo(path).filter((edit) => edit.age > age);
    along.push(edits.filter(({ before }) => before));
    const first = edits.findLast(({ before }) => !before);
    if (!first) break;
    path = (await renames.in(first.commit)).find(({ to }) => to === first.path)?.from;
    const ended = timeline.editsIn(first.commit).find((edit) => edit.path === path);
    if (ended) along.push([{ ...first, before: ended.before }]);
    age = first.age;
  }
  return along.flat();
}

async function describe(broken: Broken, arrival: Arrival, file: string, edit: Edit): Promise<Loss> {
  const { now, view, link } = broken;
  const { path, way } = arrival;
  const lost = { commit: edit.commit, file: edit.path, arrival };
  const anchor = way.anchor ?? link.anchor;
  if (!way.anchor && (anchor === null || !(await follow(now, view, link)))) {
    const doubt =
      way.basis === "guess" || /redirect/i.test(view.site.config) ? "its site may redirect the old address" : undefined;
    return { ...lost, name: link.target, change: "moved", doubt, heir: { path, anchor, certain: true } };
  }
  const version = (entry?: Entry) => (entry ? now.with(file, entry) : now);
  const heir = await findHeir(broken, path, anchor ?? "", [version(edit.before), version(edit.after)], edit);
  const doubt = heir ? undefined : await doubtOfRemoval(broken, arrival, anchor ?? "");
  return { ...lost, name: `${path}#${anchor}`, change: heir ? "renamed" : "removed", doubt, heir };
}

async function doubtOfRemoval(broken: Broken, { path, way }: Arrival, anchor: string): Promise<string | undefined> {
  const { codebase, claim } = broken;
  if (way.anchor) {
    const { git, tip } = codebase.history;
    const inCode = await git.ask(["grep", "-liIF", "-e", `.. _${anchor}:`, tip]);
    return inCode ? "a file that is no page defines the label, as a docstring can" : undefined;
  }
  const { unnamedPath } = claim.page;
  if (recordByPath(unnamedPath) === "record" || isPlanOrGuide(unnamedPath)) {
    return "its page tells of the past, the link still opens the right page, and no section has replaced that one";
  }
  return mayBeGenerated(broken, path, anchor);
}

/** Why a page may show an anchor that its text does not have. */
export async function mayBeGenerated(
  { now, view: { site } }: Broken,
  page: string,
  anchor: string,
): Promise<string | undefined> {
  if ((await show(now, site, page))?.isPartlyGenerated) {
    return "a template or a directive writes a part of that page, and may write this anchor";
  }
  const letters = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}\n:]/gu, "");
  const frontMatter = (await now.text(page)).slice(0, (await now.signposts(page))?.frontMatter?.end ?? 0);
  const isField = letters(frontMatter).split(/[\n:]/).includes(letters(anchor));
  return isField && frontMatter ? "the page's layout may make this heading from its front matter" : undefined;
}

/** The one new heading that stands over the old one's text, on the same page or on another that the commit changed. */
async function findHeir(broken: Broken, page: string, anchor: string, [before, after]: [Tree, Tree], edit: Edit) {
  const { codebase, now, view } = broken;
  const { site } = view;
  const placesIn = async (tree: Tree, path: string) => (await show(tree, site, path))?.places ?? [];
  const [old, current] = [await placesIn(before, page), await placesIn(after, page)];
  const lost = old.find(answersTo(site, anchor));
  if (!lost) return null;
  const words = await wordsUnder(before, lost);
  const rate = async (tree: Tree, path: string, place: Place) => ({
    path,
    place,
    likeness: words.size > 0 ? similarity(words, await wordsUnder(tree, place)) : 0,
  });
  const oldNames = new Set(old.map(({ names }) => names[0]));
  const added = current.filter(
    ({ names, title }) => !oldNames.has(names[0]) && (title === null) === (lost.title === null),
  );
  const rated = await Promise.all(added.map((place) => rate(after, page, place)));
  for (const { path, after: entry } of codebase.timeline.editsIn(edit.commit)) {
    if (path === edit.path || !isRegular(entry) || !formatOf(path) || !now.isFile(path) || rated.some(isLikely))
      continue;
    const tree = now.with(path, entry);
    const same = (await placesIn(tree, path)).find(answersTo(site, anchor));
    const moved = same && (await rate(tree, path, same));
    // Only a text that is new there can have come from here: a translation or an older version has had it all along.
    if (moved && isLikely(moved) && !(await hadAnchor(broken, path, edit, anchor))) rated.push(moved);
  }
  const nameAt = (places: Place[], index: number) => places[index]?.names[0];
  const inItsPlace = rated.find(({ place }) =>
    [-1, 1].every((side) => nameAt(current, current.indexOf(place) + side) === nameAt(old, old.indexOf(lost) + side)),
  );
  const heir = only(rated.filter(isLikely)) ?? inItsPlace;
  const [name] = heir?.place.names ?? [];
  if (!heir || !name || !(await placesIn(now, heir.path)).some(answersTo(site, name))) return null;
  // Every generator spells plain words alike. A number that tells twins apart may have shifted since.
  const isSpelledRight =
    site.knowsAnchors || heir.place.id !== null || /^[A-Za-z]+(?: [A-Za-z]+)*$/.test(heir.place.title ?? "");
  const hasTwin =
    (await placesIn(now, heir.path)).filter(({ title }) => title !== null && title === heir.place.title).length > 1;
  return { path: heir.path, anchor: name, certain: heir.likeness >= CERTAIN && isSpelledRight && !hasTwin };
}

const isLikely = ({ likeness }: { likeness: number }) => likeness >= LIKELY;

async function hadAnchor({ codebase, now, view }: Broken, path: string, { commit }: Edit, anchor: string) {
  const before = codebase.timeline.editsIn(commit).find((edit) => edit.path === path)?.before;
  return (
    isRegular(before) &&
    !!(await show(now.with(path, before), view.site, path))?.places.some(answersTo(view.site, anchor))
  );
}

/** The words of the first text below a place, as far as the next heading. */
async function wordsUnder(tree: Tree, { file, offset }: Place): Promise<Set<string>> {
  const text = await tree.text(file);
  const regions = (await tree.regions(file)).filter(({ end }) => end > offset);
  const first = regions.findIndex(({ kind }) => kind !== "heading");
  if (first < 0) return new Set();
  const next = regions.slice(first).find(({ kind }) => kind === "heading");
  return new Set(text.slice(regions[first]?.start, next?.start).match(/\S+/g));
}
