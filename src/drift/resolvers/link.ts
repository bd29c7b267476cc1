import type { Snapshot } from "../../git/history.ts";
import { isRegular } from "../../git/tree.ts";
import { isMarkdown } from "../../project/file-roles.ts";
import { only } from "../../system/collections.ts";
import { similarity } from "../../text/names.ts";
import { extensionOf, folderOf, joinInside } from "../../text/paths.ts";
import type { Context, Resolver, Then } from "../context.ts";
import { findLoss } from "../history/loss.ts";
import { findSections, type Section } from "../reading/sections.ts";
import type { Citation, Drift, LinkReference } from "../reference.ts";
import { leftBehind, relativeTo } from "./path.ts";

/** Site generators serve a page without its extension, and a folder's page under the folder's name. */
const PAGE_ENDINGS = [".md", ".mdx", "/index.md", "/index.mdx"];
const PAGE_ENDING = /(?:\/index)?\.mdx?$/;

export const linkResolver: Resolver<LinkReference> = {
  phrases: () => [],

  async isSuspect(context, { reference, home }) {
    const { now } = context.history;
    const target = follow(context, now, home, reference);
    return target === null || !(await hasAnchor(context, now, target, reference.anchor));
  },

  async explain(context, citation, then) {
    const { reference, home } = citation;
    const target = follow(context, then.snapshot, then.home, reference);
    if (target === null) return null;
    const found = follow(context, context.history.now, home, reference);
    if (found === null) return lostTarget(context, citation, then, target);
    const resolved = await hasAnchor(context, then.snapshot, target, reference.anchor);
    return resolved ? lostAnchor(context, reference, then, [found, target]) : null;
  },
};

function follow(
  { layout }: Context,
  snapshot: Snapshot,
  home: string | null,
  { target }: LinkReference,
): string | null {
  if (target === "") return home;
  const path = joinInside(target.startsWith("/") ? "" : folderOf(home ?? ""), target);
  if (path === null) return null;
  const pages = PAGE_ENDINGS.map((ending) => path.replace(/\.html$/, "") + ending);
  return [path, ...pages].find((candidate) => layout.has(snapshot, candidate)) ?? null;
}

function sectionsOf(context: Context, id: string): Promise<Section[]> {
  return context.once(["sections", id], async () => findSections(await context.sources.text(id)));
}

const answersTo = (anchor: string) => (section: Section) => section.anchors.includes(anchor.toLowerCase());

/** An anchor into anything but Markdown cannot be checked, and passes. */
async function hasAnchor(context: Context, snapshot: Snapshot, path: string, anchor: string | null): Promise<boolean> {
  const entry = snapshot.file(path);
  if (!anchor || !isMarkdown(path) || !isRegular(entry)) return true;
  return (await sectionsOf(context, entry.id)).some(answersTo(anchor));
}

async function lostTarget(context: Context, citation: Citation<LinkReference>, then: Then, target: string) {
  const { history, layout, renames } = context;
  const { reference, home } = citation;
  const spell = (path: string) => {
    const extension = extensionOf(reference.target);
    const isPage = !target.endsWith(extension || reference.target.replace(/^.*\/(?=.)|\/$/g, ""));
    const served = isPage ? path.replace(PAGE_ENDING, extension === "html" ? ".html" : "") : path;
    const relative = relativeTo(home, served, reference.target);
    const escaped = reference.text.includes(" ") ? relative : relative.replace(/[ ()]/g, percentEncode);
    return escaped + (/[?#].*/.exec(reference.text)?.[0] ?? "");
  };
  if (layout.has(history.now, target)) {
    const drift = leftBehind(citation, then, target);
    return drift && { ...drift, successor: { text: spell(target), path: target, certain: true } };
  }
  if (await layout.isOutOfSight(target)) return null;
  const fate = await renames.fateOf(target, then.snapshot);
  if (!fate) return null;
  const { now, commit } = fate;
  const certain = !!now?.certain && (await hasAnchor(context, history.now, now.path, reference.anchor));
  const successor = now && { text: spell(now.path), path: now.path, certain };
  return { kind: "link", name: target, change: now ? "renamed" : "removed", commit, file: target, successor } as const;
}

const percentEncode = (character: string) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;

/** `paths` are the page's name now and its name then. */
async function lostAnchor(
  context: Context,
  reference: LinkReference,
  then: Then,
  paths: string[],
): Promise<Drift | null> {
  const { history } = context;
  const [page = ""] = paths;
  const anchor = reference.anchor ?? "";
  const holds = async ({ id }: { id: string }) => (await sectionsOf(context, id)).some(answersTo(anchor));
  for (const path of paths) {
    const loss = await findLoss(history, path, then.snapshot, holds);
    if (!loss?.before) continue;
    const after = loss.after ? await sectionsOf(context, loss.after.id) : [];
    const heir = renamedSection(await sectionsOf(context, loss.before.id), after, anchor);
    const [newAnchor] = heir?.section.anchors ?? [];
    const stands = heir && newAnchor && (await hasAnchor(context, history.now, page, newAnchor));
    const successor = stands ? { text: reference.text.replace(/#.*/, `#${newAnchor}`), certain: heir.certain } : null;
    const change = successor ? "renamed" : "removed";
    return { kind: "link", name: `${path}#${anchor}`, change, commit: loss.commit, file: path, successor };
  }
  return null;
}

/** The one new heading that stands over the old heading's text. */
function renamedSection(before: Section[], after: Section[], anchor: string) {
  const lost = before.find(answersTo(anchor));
  if (!lost || lost.words.size === 0) return undefined;
  const added = after.filter(({ anchors: [first = ""] }) => !before.some(answersTo(first)));
  const section = only(added.filter(({ words }) => similarity(words, lost.words) >= 0.6));
  return section && { section, certain: similarity(section.words, lost.words) >= 0.9 };
}
