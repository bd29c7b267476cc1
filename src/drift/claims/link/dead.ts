import { roleOf } from "../../../project/file-roles.ts";
import { only } from "../../../system/collections.ts";
import { baseName, extensionOf, folderOf, joinInside } from "../../../text/paths.ts";
import type { Drift } from "../../claim.ts";
import { formatOf } from "../../formats/formats.ts";
import { isAbsoluteUrl } from "../../formats/outline.ts";
import { type Arrival, waysOf } from "../../sites/follow.ts";
import { pathInUrl } from "../../sites/repository-urls.ts";
import { type Broken, writingOf } from "./loss.ts";
import { mayBeGenerated } from "./lost-anchor.ts";

const PLACEHOLDER = /^[\w-]+$|(?:^|\/)(?:path\/to|your|my|some|foo|example|xxx|nnnn)(?![a-z])|\.\.\.|…|[*<>|]/i;
/** Their links are meant for the place that they are copied to. */
const TEMPLATE = /(?:^|[/._-])(?:templates?|boilerplate|skeleton|scaffold\w*|archetypes)(?:[/._-]|$)/i;

/** A link that history knows nothing of. It is reported where the range added it, or when the user asks for all. */
export async function deadLink(broken: Broken, reached: Arrival | null, worksOnHost: boolean): Promise<Drift | null> {
  const { codebase, view, link, claim } = broken;
  const { since, deadLinks, layout, history } = codebase;
  if ((!since && !deadLinks) || claim.page.id === null) return null;
  // An include within a listing is as often an example of one.
  if (link.within === "listing" && /\.mdx?$/.test(view.page)) return null;
  const path = reached?.path ?? pathMeant(broken);
  // Above the root lie the repository's other pages on its host, such as `../../issues`.
  if (path === null && (!formatOf(link.target) || /\/(?:blob|tree|wiki)\//.test(link.target))) return null;
  if (path !== null && !reached && (await layout.isOutOfSight(path))) return null;
  const { commit } = await writingOf(codebase, claim);
  if (!deadLinks && (commit === null || !since?.includes(commit))) return null;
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

function pathMeant({ link: { by, target }, view }: Broken): string | null {
  if (by === "label") return target;
  if (isAbsoluteUrl(target)) return pathInUrl(target);
  return joinInside(target.startsWith("/") ? "" : folderOf(view.page), target);
}

async function doubtOfDeath(broken: Broken, reached: Arrival | null, worksOnHost: boolean, path: string | null) {
  const { now, view, link } = broken;
  const { site, page } = view;
  if (TEMPLATE.test(page) || roleOf(`${folderOf(page)}/`) === "test") return "its page may be a template or test data";
  if (reached) {
    if (!site.knowsAnchors || site.generates)
      return `${site.name} may make anchors that cannot be known without building it`;
    return mayBeGenerated(broken, reached.path, reached.missing ?? "");
  }
  if (worksOnHost) return `it works on GitHub, though not in ${site.name}`;
  if (path === null) return "it leads out of the repository";
  if (link.by === "url" && PLACEHOLDER.test(link.target)) return "it may be a placeholder";
  if (link.within === "front-matter" || (link.by === "include" && /\.mdx?$/.test(page)))
    return "where this path is counted from is not known";
  const isAddress = ["", "html"].includes(extensionOf(link.target));
  if (link.target.startsWith("/") && (isAddress || site.generates || !now.isFolder(folderOf(path))))
    return "something else may be served at that address";
  if (link.by === "url" && extensionOf(link.target) === "html") return "the page may be generated";
  // A build that adds pages puts them in a folder of their own.
  const isAmongPages =
    site.knowsAnchors && link.by !== "label" && (link.by !== "url" || !isAddress) && now.isFolder(folderOf(path));
  return site.generates && !isAmongPages ? `${site.name} may generate it` : undefined;
}
