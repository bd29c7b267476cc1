import { isRegular } from "../../../git/tree.ts";
import { roleOf } from "../../../project/file-roles.ts";
import { baseName, folderOf } from "../../../text/paths.ts";
import { fateOf, lastDeletion } from "../../history/fate.ts";
import { type Arrival, follow } from "../../sites/follow.ts";
import { github } from "../../sites/github.ts";
import { type Broken, type Loss, writingOf } from "./loss.ts";

const REDIRECTS = /(?:^|\/)(?:[^/]*redirects?[^/]*|vercel\.json|netlify\.toml|firebase\.json|next\.config\.\w+)$/i;
const LANGUAGE = /(?<=^|\/)[a-z]{2}(?:[-_][A-Za-z]{2,4})?(?=\/)/g;

/** The file that the link led to was deleted or renamed. */
export async function lostTarget(broken: Broken): Promise<Loss | null> {
  const arrival = await follow(broken.ever, broken.view, broken.link);
  return arrival && fateOfTarget(broken, arrival);
}

async function fateOfTarget(broken: Broken, arrival: Arrival): Promise<Loss | null> {
  const { codebase, ever, now, link } = broken;
  const file = (await ever.real(arrival.path)) ?? arrival.path;
  if ((await now.real(file)) !== null || (await codebase.layout.isOutOfSight(file))) return null;
  const fate = await fateOf(codebase, file);
  if (!fate) return null;
  const heir = fate.now && { ...fate.now, anchor: link.anchor };
  const doubt = await doubtOfLoss(broken, arrival, heir?.path);
  return { name: file, change: heir ? "renamed" : "removed", commit: fate.commit, file, doubt, arrival, heir };
}

/** The link's paragraph was taken to another page or folder, from which the same words lead elsewhere. */
export async function leftBehind(broken: Broken): Promise<Loss | null> {
  const { codebase, sites, ever, now, link, view, claim } = broken;
  const { timeline, layout } = codebase;
  // A label, or an address from the root, means the same on every page.
  if (link.by === "label" || link.target.startsWith("/")) return null;
  const { home, movedIn, commit: writtenIn } = await writingOf(codebase, claim);
  if (home === null || home === view.page) return null;
  const commit = movedIn ?? (await arrivedIn(broken));
  const views = await sites.viewsOf(home);
  const arrival = await follow(ever, views.find(({ site }) => site === view.site) ?? { ...view, page: home }, link);
  const before = writtenIn ?? (commit && timeline.editsIn(commit)[0]?.parent);
  if (!commit || !arrival || !before || !(await layout.hadAt(before, arrival.path))) return null;
  const { path: file, missing, way } = arrival;
  const moved = {
    name: file,
    change: "moved",
    commit,
    file,
    arrival,
    doubt: way.basis === "guess" ? GUESSED : undefined,
  } as const;
  if ((await now.real(file)) !== null)
    return missing ? null : { ...moved, heir: { path: file, anchor: link.anchor, certain: true } };
  const last = link.anchor === null ? undefined : lastDeletion(timeline, file)?.before;
  const lacksAnchor = async (id: string | null) =>
    isRegular(last) && !!(await follow(now.with(file, { ...last, id: id ?? last.id }), arrival.view, link))?.missing;
  if ((await lacksAnchor(null)) && (await lacksAnchor(await codebase.facts.idAt(before, file)))) return null;
  // Where the page's own old name is all that is gone, the place that it links to was lost some other way.
  const loss = await fateOfTarget(broken, arrival);
  return loss?.heir?.path === view.page && link.target === "" ? null : loss;
}

/** The commit since which the page has had the link. */
async function arrivedIn({ codebase, view, link }: Broken): Promise<string | undefined> {
  for (const { before, commit } of codebase.timeline.editsTo(view.page)) {
    if (!before || !(await codebase.facts.text(before.id)).includes(link.text)) return commit;
  }
  return undefined;
}

const GUESSED = "how its site finds a page by this address is not known";

async function doubtOfLoss(
  { codebase, sites, now, view: { site, page } }: Broken,
  { path, way }: Arrival,
  heir?: string,
) {
  if (way.basis === "guess") return GUESSED;
  const shownBy = (await sites.viewsOf(page))[0]?.site ?? github;
  for (const script of shownBy !== github ? await codebase.names.holders(baseName(path)) : []) {
    if (roleOf(script.path) === "source" && (await codebase.sources.code(script)).includes(path))
      return `${script.path} names it, and may put it there when the site is built`;
  }
  const inEnglish = [...path.matchAll(LANGUAGE)].map(
    ({ 0: code, index }) => `${path.slice(0, index)}en${path.slice(index + code.length)}`,
  );
  if (site.generates && (await now.firstFile(inEnglish)))
    return "its site may show the English page in place of this translation";
  const stem = path.replace(/(?:\/(?:index|README))?\.\w+$/, "");
  if (!shownBy.knowsAnchors && heir?.replace(/\.\w+$/, "") === path.replace(/\.\w+$/, ""))
    return "only its extension changed, which its site may ignore";
  const names = [`${baseName(folderOf(stem))}/${baseName(stem)}`, baseName(stem)].map((name) =>
    name.replace(/[^\w/-]/g, "."),
  );
  const isNamed = new RegExp(String.raw`(?:${names[0]}|(?:^|["'\s])/?${names[1]})(?:\.md|\.html|/)?["':\s]`);
  const texts = site.generates || /redirect/i.test(site.config) ? [site.config] : [];
  if (way.basis === "address") {
    const lists = now.once("redirects", () => now.filesUnder("").filter((path) => REDIRECTS.test(path)));
    const aliases =
      heir === undefined ? "" : (await now.text(heir)).slice(0, (await now.signposts(heir))?.frontMatter?.end ?? 0);
    texts.push(aliases, ...(await Promise.all(lists.map((path) => now.text(path)))));
  }
  return texts.some((text) => isNamed.test(text))
    ? "its site still names it, and so may redirect or generate it"
    : undefined;
}
