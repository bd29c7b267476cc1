import type { Claim, ClaimKind, Drift } from "../claim.ts";
import type { Codebase } from "../codebase.ts";
import { isAbsoluteUrl } from "../formats/outline.ts";
import type { LinkReference } from "../reference.ts";
import { type Arrival, follow, show, type View } from "../sites/follow.ts";
import { github } from "../sites/github.ts";
import { repositoryOf } from "../sites/repository-urls.ts";
import { deadLink } from "./link/dead.ts";
import { pagesThatNamedIt } from "./link/declarations.ts";
import { isOwnUrl, linkMapOf } from "./link/link-map.ts";
import type { Broken, Loss } from "./link/loss.ts";
import { lostInEdit } from "./link/lost-anchor.ts";
import { leftBehind, lostTarget } from "./link/lost-target.ts";
import { rewrite } from "./link/rewrite.ts";
import { wordsOfLinksTo } from "./link/touched.ts";

type LinkClaim = Claim<LinkReference>;

const works = (arrival: Arrival | null | undefined) => arrival?.missing === null;
const isUrl = ({ by, target }: LinkReference) => by !== "label" && isAbsoluteUrl(target);

/** An address that no repository could hold a file for, whatever its names. */
export const leadsElsewhere = (link: LinkReference) => isUrl(link) && repositoryOf(link.target) === undefined;

export const linkClaim: ClaimKind<LinkReference> = {
  sift: {
    keyOf: (link) => (isUrl(link) ? `into ${repositoryOf(link.target)}` : undefined),
    mayHaveDrifted: (codebase, { target }) => isOwnUrl(codebase, target),
  },

  async holds(codebase, claim) {
    const [view] = await ownViews(codebase, claim);
    return !view || works(await follow((await linkMapOf(codebase)).now, view, claim.reference));
  },

  async explain(codebase, claim) {
    const { reference: link, page } = claim;
    if (await linkClaim.holds(codebase, claim)) return null;
    const map = await linkMapOf(codebase);
    const own = await ownViews(codebase, claim);
    const others = page.path === null || isUrl(link) ? [] : await map.sites.otherViewsOf(page.path);
    const views = [...own, ...others];
    const arrivals = await Promise.all(views.map((view) => follow(map.now, view, link)));
    // A page on a site whose rules are known is written for that site. Any other may be written for wherever it works.
    const [first] = own as [View];
    const excused = first.site !== github && first.site.knowsAnchors ? own.length : 0;
    if (arrivals.slice(excused).some(works)) return null;

    const broken = (view: View): Broken => ({ ...map, codebase, claim, link, view });
    const losses = await Promise.all(
      views.map((view, index) => (works(arrivals[index]) ? null : findLoss(broken(view), arrivals[index] ?? null))),
    );
    // A move explains it only if no place that shows the page now has lost anything.
    const inPlace = losses.findIndex(
      (loss, index) => loss && loss.arrival.view.page === views[index]?.page && !loss.doubt,
    );
    const index = inPlace < 0 ? losses.findIndex(Boolean) : inPlace;
    const [loss, view] = [losses[index], views[index]];
    if (!loss || !view) {
      // A fragment's own folder says nothing of what its links mean.
      const reader = others.length > 0 && !arrivals[0] ? own.length : 0;
      return deadLink(broken(views[reader] ?? first), arrivals[reader] ?? null, arrivals.some(works));
    }
    const mustWork = views.filter(
      (_, index) =>
        index === 0 || losses[index] || works(arrivals[index]) || (loss.change === "moved" && index >= own.length),
    );
    const { name, change, commit, file } = loss;
    const isAddress =
      view.site === github && /^\/[^.]*$/.test(link.target) && (link.anchor !== null || link.target === "/");
    const doubt =
      loss.doubt ?? (isAddress ? "it may be an address on a site, and no path in the repository" : undefined);
    return {
      kind: "link",
      name,
      change,
      commit,
      file,
      doubt,
      successor: await rewrite(broken(view), loss, mustWork),
    } satisfies Drift;
  },

  touchedBy: wordsOfLinksTo,
};

/** None for a link that is not about this repository. */
async function ownViews(codebase: Codebase, { reference: link, page: { path } }: LinkClaim): Promise<View[]> {
  const fromRoot = [{ site: github, page: path ?? "" }];
  if (isUrl(link)) return (await isOwnUrl(codebase, link.target)) ? fromRoot : [];
  if (path === null) return link.target === "" ? [] : fromRoot;
  return (await linkMapOf(codebase)).sites.viewsOf(path);
}

async function findLoss(broken: Broken, reached: Arrival | null): Promise<Loss | null> {
  const { codebase, now, view, link, claim } = broken;
  const move = view.page === claim.page.path && !isUrl(link) ? await leftBehind(broken) : null;
  // A target that moved along with the page was not left behind.
  const moved = reached && move?.heir?.path === reached.path ? null : move;
  const lost = reached
    ? await lostInEdit(broken, (await show(now, view.site, reached.path))?.files ?? [])
    : await lostWhole(broken);
  // What was lost before the link came to this place is not what it meant.
  return lost && (!moved || codebase.timeline.follows(lost.commit, moved.commit)) && moved?.commit !== lost.commit
    ? lost
    : (moved ?? lost);
}

/** The link reaches no file at all. */
async function lostWhole(broken: Broken): Promise<Loss | null> {
  // A label, or an address in front matter, outlives the renaming of its page.
  return (await lostInEdit(broken, await pagesThatNamedIt(broken))) ?? lostTarget(broken);
}
