import { groupBy, mapLimited } from "../../system/collections.ts";
import { foldersAbove, isUnder } from "../../text/paths.ts";
import { formatOf } from "../formats/formats.ts";
import { docusaurus } from "./docusaurus.ts";
import { follow, type View } from "./follow.ts";
import { github } from "./github.ts";
import { mkdocs } from "./mkdocs.ts";
import type { Generator, Site } from "./site.ts";
import { sphinx } from "./sphinx.ts";
import type { Tree } from "./tree.ts";
import { unknownGenerator, unknownSite } from "./unknown.ts";
import { vitepress } from "./vitepress.ts";

/** A page belongs to the first of these that shows it, and among one generator's sites to the nearest. */
const GENERATORS: Generator[] = [mkdocs, docusaurus, vitepress, sphinx, unknownGenerator];

/** Front matter that only a site has a use for. */
const FOR_A_SITE = ["title", "slug", "layout", "permalink", "sidebar_position", "sidebar_label", "weight"];
/** Read where they lie in the repository, even within a site's folder. */
const FOR_THE_REPOSITORY = /(?:^|\/)(?:(?:AGENTS|CLAUDE|GEMINI|SKILL)\.md$|\.(?:github|claude|cursor|agents)\/)/;
const SOME_SITE = unknownSite("");

/** Who shows each page of a repository. */
export class Sites {
  readonly #tree: Tree;
  readonly #sites: Site[];

  static async detect(tree: Tree): Promise<Sites> {
    const paths = tree.filesUnder("");
    const opened = GENERATORS.flatMap(({ config, open }) =>
      paths
        .filter((path) => config.test(path))
        .sort((a, b) => foldersAbove(b).length - foldersAbove(a).length || a.length - b.length)
        .map((path) => open(tree, path)),
    );
    return new Sites(
      tree,
      (await Promise.all(opened)).filter((site) => site !== null),
    );
  }

  private constructor(tree: Tree, sites: Site[]) {
    this.#tree = tree;
    this.#sites = sites;
  }

  /** Where a page is read by its own path: first on its site, if it has one, and then on the code host. */
  async viewsOf(page: string): Promise<View[]> {
    const onHost = { site: github, page };
    if (FOR_THE_REPOSITORY.test(page)) return [onHost];
    const site = this.#sites.find((site) => site.shows(page));
    if (site) return [{ site, page }, onHost];
    // Its site may be built in another repository.
    const { settings = {} } = (await this.#tree.signposts(page)) ?? {};
    const isForSite = page.endsWith(".mdx") || FOR_A_SITE.some((key) => key in settings);
    return isForSite ? [{ site: SOME_SITE, page }, onHost] : [onHost, { site: SOME_SITE, page }];
  }

  /** Where else it is read: at each symbolic link to it or to a folder above it, and in each page that includes it. */
  async otherViewsOf(page: string): Promise<View[]> {
    const tree = this.#tree;
    const [symlinks, includes] = await Promise.all([
      tree.once("symlinks", () => this.#findSymlinks()),
      tree.once("includes", () => this.#findIncludes()),
    ]);
    const places = new Set([page]);
    for (const { path, real } of symlinks) if (real && isUnder(real, page)) places.add(path + page.slice(real.length));
    for (const place of places) for (const { includer } of includes.get(place) ?? []) places.add(includer);
    places.delete(page);
    return (await Promise.all([...places].map((place) => this.viewsOf(place)))).flat();
  }

  #findSymlinks() {
    const symlinks = this.#tree.filesUnder("").filter((path) => this.#tree.isSymlink(path));
    return mapLimited(symlinks, 32, async (path) => {
      const real = await this.#tree.real(path);
      return { path, real: real === path ? null : real };
    });
  }

  async #findIncludes() {
    const tree = this.#tree;
    const found = await mapLimited(tree.filesUnder("").filter(formatOf), 32, async (includer) => {
      const links = await tree.includes(includer);
      const [view] = links.length > 0 ? await this.viewsOf(includer) : [];
      const arrivals = view ? await Promise.all(links.map((link) => follow(tree, view, link))) : [];
      return arrivals.flatMap((arrival) => (arrival ? [{ includer, included: arrival.path }] : []));
    });
    return groupBy(found.flat(), ({ included }) => included);
  }
}
