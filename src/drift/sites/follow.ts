import { joinInside } from "../../text/paths.ts";
import type { Anchor, Destination } from "../formats/format.ts";
import { isAbsoluteUrl } from "../formats/outline.ts";
import { byRepositoryUrl } from "./repository-urls.ts";
import type { Site, Way } from "./site.ts";
import type { Tree } from "./tree.ts";

/** A page as one site shows it. */
export interface View {
  site: Site;
  page: string;
}

export interface Arrival {
  view: View;
  way: Way;
  /** The file or folder that a reader gets to. */
  path: string;
  /** The anchor that is asked for, if the page there lacks it. */
  missing: string | null;
}

/** A page with all that it includes. */
export interface Shown {
  /** The real paths of the page and of its parts. */
  files: string[];
  /** In the order in which they are shown, each with the names that reach it. */
  places: (Anchor & { file: string; names: string[] })[];
  isPartlyGenerated: boolean;
}

/** Browsers and code hosts answer to these on any page. */
const ALWAYS_THERE =
  /^(?:top|_top|readme|L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|(?:user-content-)?fn(?:ref)?[:-].*|:~:.*|[/!].*)$/i;
const FOLDER_PAGES = ["README.md", "readme.md", "README.rst", "README.adoc"];

export async function waysOf(tree: Tree, { site, page }: View, link: Destination): Promise<Way[]> {
  if (isAbsoluteUrl(link.target) && link.by !== "label") return [byRepositoryUrl(tree, link)];
  if (link.target !== "") return site.ways(tree, page, link);
  const here: Way = { name: "here", basis: "file", find: async () => page, spell: async () => "" };
  return [here, ...(await site.ways(tree, page, link)).filter(({ anchor }) => anchor)];
}

/** Where a link takes a reader: by the first way that reaches its anchor too, or else the first that reaches a file. */
export async function follow(tree: Tree, view: View, link: Destination): Promise<Arrival | null> {
  let nearest: Arrival | null = null;
  for (const way of await waysOf(tree, view, link)) {
    const path = await way.find();
    if (path === null) continue;
    // A way that stands for an anchor has found that anchor.
    const anchor = way.anchor || link.by === "include" ? null : link.anchor;
    if (!anchor || (await hasAnchor(tree, view.site, path, anchor))) return { view, way, path, missing: null };
    nearest ??= { view, way, path, missing: anchor };
  }
  return nearest;
}

export function answersTo(
  { normalise = (name) => name }: Site,
  anchor: string,
): (place: { names: string[] }) => boolean {
  const wanted = normalise(anchor);
  return ({ names }) => names.some((name) => name === anchor || normalise(name) === wanted);
}

/** An anchor into anything but a page cannot be checked, and passes. */
async function hasAnchor(tree: Tree, site: Site, path: string, anchor: string): Promise<boolean> {
  if (ALWAYS_THERE.test(anchor)) return true;
  const page = await show(tree, site, path);
  if (!page) return true;
  const { normalise = (name) => name } = site;
  const names = tree.once(
    `${site.name} anchors in ${path}`,
    () => new Set(page.places.flatMap(({ names }) => names.map((name) => normalise(name)))),
  );
  return names.has(normalise(anchor.replace(/(?::~:|\?).*/, "")));
}

/** Null for what is no page. A folder is shown with its README. */
export function show(tree: Tree, site: Site, path: string): Promise<Shown | null> {
  return tree.once(`${site.name} shows ${path}`, async () => {
    const isFolder = tree.isFolder((await tree.real(path)) ?? path);
    const page = isFolder ? await tree.firstFile(FOLDER_PAGES.map((name) => joinInside(path, name))) : path;
    const signposts = page === null ? null : await tree.signposts(page);
    if (page === null || !signposts) return null;
    const shown: Shown = { files: [], places: [], isPartlyGenerated: false };
    await addPart(tree, { site, page }, page, shown);
    const names = site.spell(shown.places, page, signposts.settings);
    return { ...shown, places: shown.places.map((place, index) => ({ ...place, names: names[index] ?? [] })) };
  });
}

async function addPart(tree: Tree, view: View, part: string, shown: Shown): Promise<void> {
  const file = (await tree.real(part)) ?? part;
  if (shown.files.includes(file)) return;
  const signposts = await tree.signposts(part);
  shown.files.push(file);
  shown.isPartlyGenerated ||= signposts?.isPartlyGenerated ?? true;
  const includes = signposts?.includes ?? [];
  for (const item of [...(signposts?.anchors ?? []), ...includes].sort((a, b) => a.offset - b.offset)) {
    if (!("by" in item)) {
      shown.places.push({ ...item, file, names: [] });
      continue;
    }
    const included = (await follow(tree, { ...view, page: part }, item)) ?? (await follow(tree, view, item));
    if (included) await addPart(tree, view, included.path, shown);
    else shown.isPartlyGenerated = true;
  }
}
