import { baseName, extensionOf } from "../../../text/paths.ts";
import type { Successor } from "../../claim.ts";
import { formatOf } from "../../formats/formats.ts";
import { follow, type View, waysOf } from "../../sites/follow.ts";
import type { Broken, Loss } from "./loss.ts";

const percentEncode = (character: string) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;

/** The link to the heir, in the manner of the old one. It is certain only if it works in every one of `views`. */
export async function rewrite(
  { now, view, link }: Broken,
  { heir, arrival }: Loss,
  views: View[],
): Promise<Successor | null> {
  if (!heir) return null;
  const { path, anchor } = heir;
  if (arrival.way.anchor) {
    if (anchor === null) return null;
    const text = link.target === "" ? `#${anchor}` : anchor;
    return text === link.text ? null : { text, certain: heir.certain && link.by === "label" };
  }
  const [, written = "", query = "", fragment = ""] = /^([^?#]*)([^#]*)(.*)$/s.exec(link.text) ?? [];
  const staysOnPage = (await follow(now, view, link))?.path === path;
  // A link within a page has no manner of naming another, and is given the plain path.
  const ways = await waysOf(now, view, link.target === "" ? { ...link, target: baseName(path) } : link);
  const way = ways.find(({ name }) => name === arrival.way.name) ?? ways[0];
  const target = staysOnPage ? link.target : await way?.spell(path);
  if (target === null || target === undefined) return null;
  const isUrl = link.by === "url" && !link.text.includes(" ");
  const spelled = staysOnPage ? written : isUrl ? target.replace(/[ ()%#?]/g, percentEncode) : target;
  const isById = link.by === "document" && !link.text.includes("#") && link.target === "" && staysOnPage;
  const text = isById
    ? `${anchor}`
    : spelled + query + (anchor === link.anchor && fragment ? fragment : anchor ? `#${anchor}` : "");
  const real = await now.real(path);
  const works = async (one: View) => {
    const reached = await follow(now, one, { ...link, text, target, anchor });
    return reached?.missing === null && (target === "" || (await now.real(reached.path)) === real);
  };
  // Of a site that is not known, only relative links to pages of one format can be trusted to be paths.
  const isPlainPath = !target.startsWith("/") && extensionOf(target) === extensionOf(link.target);
  const isUnderstood =
    (view.site.knowsAnchors && !!views[0]?.site.knowsAnchors) ||
    (link.by === "url" && formatOf(target) !== undefined && isPlainPath);
  const isSafe = heir.certain && (staysOnPage || (way?.basis !== "guess" && isUnderstood));
  return {
    text,
    ...(!staysOnPage && { path }),
    certain: isSafe && (await Promise.all(views.map(works))).every(Boolean),
  };
}
