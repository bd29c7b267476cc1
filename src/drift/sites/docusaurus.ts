import { slug } from "github-slugger";
import { unique } from "../../system/collections.ts";
import { baseName, folderOf, foldersAbove, isUnder, joinInside } from "../../text/paths.ts";
import { spellHeadings } from "./anchors.ts";
import { type Generator, settingsIn, type Way } from "./site.ts";
import type { Tree } from "./tree.ts";
import { type Addresses, below, byAddress, byAlias, byPath, byPathFrom, filesOnly, includeWays } from "./ways.ts";

const PAGE = /\.mdx?$/;
/** The folders that hold a copy of the docs, for another version or language. */
const COPY =
  /^(?:versioned_docs\/[^/]+|\w+_versioned_docs\/[^/]+|i18n\/[^/]+\/docusaurus-plugin-content-docs[^/]*\/[^/]+)(?=\/)/;

/** `01-intro` is served as `intro`, but a date or a version keeps its numbers. */
const withoutNumber = (name: string) =>
  /^\d+[-_.]\d/.test(name) ? name : name.replace(/^\d+\s*[-_.]+\s*(?=[^-_.\s])/, "");

async function addressOf(tree: Tree, content: string, path: string): Promise<string | null> {
  const inside = below(content, path);
  if (inside === null || !PAGE.test(path)) return null;
  const { slug: own, id } = (await tree.signposts(path))?.settings ?? {};
  const folder = folderOf(inside).split("/").map(withoutNumber).join("/");
  const name = baseName(inside).replace(PAGE, "");
  if (own) return joinInside(own.startsWith("/") ? "" : folder, own);
  const isIndex = ["index", "readme", baseName(folderOf(inside)).toLowerCase()].includes(name.toLowerCase());
  return isIndex ? folder : joinInside(folder, id ?? withoutNumber(name));
}

/** A tree that differs from another by one file reads only the pages that show that file. */
function pagesIn(
  tree: Tree,
  content: string,
): Promise<{ path: string; file: string | null; address: string | null }[]> {
  return tree.once(`addresses in ${content}`, async () => {
    const read = async (path: string) => ({
      path,
      file: await tree.real(path),
      address: await addressOf(tree, content, path),
    });
    const { origin } = tree;
    if (!origin) return Promise.all(tree.filesUnder(content).map(read));
    const pages = [...(await pagesIn(origin.tree, content))];
    for (const [index, { path, file }] of pages.entries()) {
      if (path === origin.path || file === origin.path) pages[index] = await read(path);
    }
    return pages;
  });
}

function addressesIn(tree: Tree, content: string): Addresses {
  const of = (path: string) => addressOf(tree, content, path);
  return {
    of,
    async find(address) {
      const likely = await tree.firstFile(
        [".md", ".mdx", "/index.md", "/index.mdx"].map((ending) => joinInside(content, address + ending)),
      );
      if (likely !== null && (await of(likely)) === address) return likely;
      // Any page may claim the address in its front matter.
      return (await pagesIn(tree, content)).findLast((page) => page.address === address)?.path ?? null;
    },
  };
}

export const docusaurus: Generator = {
  config: /(?:^|\/)docusaurus\.config\.[cm]?[jt]s$/,

  async open(tree, configPath) {
    const root = folderOf(configPath);
    const inRoot = (path: string) => joinInside(root, path) ?? root;
    const config = await tree.text(configPath);
    const named = settingsIn(config, "path").flatMap((path) =>
      path.startsWith("/") ? [] : (joinInside(root, path) ?? []),
    );
    const contents = unique([...named, inRoot("docs"), inRoot("blog"), inRoot("src/pages")]).filter((folder) =>
      tree.isFolder(folder),
    );
    const contentOf = (page: string) => {
      const copy = COPY.exec(below(root, page) ?? "")?.[0];
      return copy ? inRoot(copy) : contents.find((folder) => isUnder(folder, page));
    };
    const bases = unique([...settingsIn(config, "routeBasePath"), "docs"]);
    const prefixes = unique(
      ["", ...settingsIn(config, "baseUrl")].flatMap((url) =>
        bases.flatMap((base) => joinInside("", `${url}/${base}`) ?? []),
      ),
    );
    const isVersioned = tree.isFile(inRoot("versions.json"));
    return {
      name: "Docusaurus",
      shows: (page) => PAGE.test(page) && contentOf(page) !== undefined,
      async ways(tree, page, link) {
        if (link.target.startsWith("@site/")) return [byAlias(tree, "@site", root, link)];
        if (link.by === "include") return includeWays(tree, foldersAbove(page), link);
        const content = contentOf(page) ?? root;
        const files = [
          byPath(tree, page, link, content),
          byPathFrom(tree, content, link, "content"),
          byPathFrom(tree, root, link, "root"),
          byPathFrom(tree, inRoot("static"), link, "static"),
        ].map((way) => filesOnly(tree, way));
        if (PAGE.test(link.target)) {
          // A translation falls back on the page in the first language.
          const original = isUnder(inRoot("i18n"), page)
            ? joinInside(inRoot("docs"), folderOf(below(content, page) ?? ""))
            : null;
          return [...files, ...(original === null ? [] : [byPathFrom(tree, original, link, "original")])].map(
            (way) => ({
              ...way,
              find: () => way.find().then((path) => (path !== null && contentOf(path) !== undefined ? path : null)),
            }),
          );
        }
        if (!link.target.startsWith("/")) {
          const own = (await addressOf(tree, content, page)) ?? "";
          // Whether a page's address ends in a slash depends on the page, the config and the host.
          return [
            ...files,
            ...[folderOf(own), own].map((from, index) =>
              byAddress(addressesIn(tree, content), from, link, `address ${index}`),
            ),
          ];
        }
        const served = unique([content, ...contents]).flatMap((folder) =>
          (folder === inRoot("src/pages") ? [""] : prefixes).map((prefix) =>
            byAddress(addressesIn(tree, folder), "", link, `${folder} at ${prefix}`, prefix),
          ),
        );
        // With versions, such an address is that of the last release's copy of the page.
        return [...files, ...served.map((way): Way => (isVersioned ? { ...way, basis: "guess" } : way))];
      },
      spell: (anchors) => spellHeadings(anchors, slug, "-"),
      declarationOf({ by, target }) {
        const name = baseName(target.replace(/\/$/, ""));
        return by === "url" && /^[\w-]+$/.test(name) ? new RegExp(`^(?:slug|id):.*${name}`, "m") : null;
      },
      knowsAnchors: true,
      generates: /typedoc|openapi|remote-content|graphql|\bi18n\b[^}]*locales: *\[[^\]]*,/.test(config),
      config,
    };
  },
};
