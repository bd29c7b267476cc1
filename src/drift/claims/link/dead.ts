import { only } from "../../../system/collections.ts";
import { baseName, extensionOf, folderOf, joinInside } from "../../../text/paths.ts";
import type { Claim, Drift } from "../../claim.ts";
import { formatOf } from "../../formats/formats.ts";
import { isAbsoluteUrl } from "../../formats/outline.ts";
import { dateClaim } from "../../history/dating.ts";
import { type Arrival, show, waysOf } from "../../sites/follow.ts";
import type { Broken } from "./loss.ts";

const PLACEHOLDER = /^[\w-]+$|(?:^|\/)(?:path\/to|your|my|some|foo|example|xxx|nnnn)(?![a-z])|\.\.\.|…|[*<>|]/i;
/** Their links are meant for the place that they are copied to. */
const TEMPLATE = /(?:^|[/._-])(?:templates?|boilerplate|skeleton|scaffold\w*|archetypes)(?:[/._-]|$)/i;

/** A link that history knows nothing of. It is reported where the range added it, or when the user asks for all. */
export async function deadLink(
  broken: Broken,
  claim: Claim,
  reached: Arrival | null,
  worksOnHost: boolean,
): Promise<Drift | null> {
  const { codebase, view, link } = broken;
  const { since, deadLinks, layout, history } = codebase;
  if ((!since && !deadLinks) || claim.page.id === null) return null;
  // An include within a listing is as often an example of one.
  if (link.within === "listing" && /\.mdx?$/.test(view.page)) return null;
  const { commit } = await dateClaim(codebase, claim, deadLinks ? undefined : since?.includes);
  if (commit === null && !deadLinks) return null;
  const path =
    reached?.path ??
    (link.by === "label" || isAbsoluteUrl(link.target)
      ? link.target
      : joinInside(link.target.startsWith("/") ? "" : folderOf(view.page), link.target));
  // Above the root lie the repository's other pages on its host, such as `../../issues`.
  if (
    path === null
      ? !formatOf(link.target) || /\/(?:blob|tree|wiki)\//.test(link.target)
      : !reached && !isAbsoluteUrl(path) && (await layout.isOutOfSight(path))
  )
    return null;
  const file = path ?? link.target;
  const namesake = reached ? undefined : only(history.paths.endingWith(baseName(file)));
  const text = namesake && (await (await waysOf(broken.now, view, link))[0]?.spell(namesake));
  return {
    kind: "link",
    name: reached ? `${file}#${link.anchor}` : file,
    change: "dead",
    commit: commit ?? history.tip,
    file,
    successor:
      namesake && text && text !== link.target
        ? { text: text + (link.anchor ? `#${link.anchor}` : ""), path: namesake, certain: false }
        : null,
    doubt: await doubtOfDeath(broken, reached, worksOnHost, path),
  };
}

async function doubtOfDeath(
  { now, view, link }: Broken,
  reached: Arrival | null,
  worksOnHost: boolean,
  path: string | null,
) {
  const { site, page } = view;
  if (TEMPLATE.test(page)) return "its page may be a template";
  if (reached) {
    if (!site.knowsAnchors || site.generates)
      return `${site.name} may make anchors that cannot be known without building it`;
    const shown = await show(now, site, reached.path);
    return shown?.isPartlyGenerated
      ? "a template or a directive writes a part of that page, and may write this anchor"
      : undefined;
  }
  if (worksOnHost) return `it works on GitHub, though not in ${site.name}`;
  if (path === null) return "it leads out of the repository";
  if (link.by === "url" && PLACEHOLDER.test(link.target)) return "it may be a placeholder";
  if (link.within === "front-matter" || (link.by === "include" && /\.mdx?$/.test(page)))
    return "where this path is counted from is not known";
  const isAddress = ["", "html"].includes(extensionOf(link.target));
  if (link.target.startsWith("/") && (isAddress || site.generates))
    return "something else may be served at that address";
  if (link.by === "url" && extensionOf(link.target) === "html") return "the page may be generated";
  // A build that adds pages puts them in a folder of their own.
  const isAmongPages =
    site.knowsAnchors && link.by !== "label" && (link.by !== "url" || !isAddress) && now.isFolder(folderOf(path));
  return site.generates && !isAmongPages ? `${site.name} may generate it` : undefined;
}
