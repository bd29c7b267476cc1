import { unique } from "../../system/collections.ts";
import { folderOf, foldersAbove, isUnder, joinInside } from "../../text/paths.ts";
import { spellByFormat } from "./github.ts";
import type { Generator, Site, Way } from "./site.ts";
import { byPath, byPathFrom, byStem, filesOnly, includeWays } from "./ways.ts";

const ENDINGS = [".md", ".mdx", "/index.md", "/index.mdx", "/_index.md", "/README.md", "/page.mdx", ".adoc", ".rst"];
const CONFIGS = [
  String.raw`(?:hugo|book|antora|_quarto|_config|retype|zola|\.gitbook)\.(?:toml|ya?ml)|(?:mint|docs|docfx|book)\.json`,
  String.raw`(?:\.eleventy|(?:eleventy|astro|rspress|source|theme|content)\.config|gatsby-config)\.[cm]?[jt]sx?|\.nojekyll|_sidebar\.md`,
  String.raw`\.vuepress/config\.[jt]s|config/_default/[^/]+|content/_index\.md|[^/]+\.docc/[^/]+`,
];

/** Tries what most generators do, for a site whose own rules we do not know. */
export function unknownSite(root: string, config = ""): Site {
  return {
    name: "its site",
    shows: (page) => isUnder(root, page),
    ways(tree, page, link) {
      const folders = foldersAbove(page);
      if (link.by === "label") return [];
      if (link.by === "include") return includeWays(tree, folders, link);
      const isAbsolute = link.target.startsWith("/");
      // Antora counts a reference from the `pages` of its module.
      const roots = link.by === "document" ? [...folders, `${folderOf(page)}/pages`] : folders;
      const starts = isAbsolute || link.by === "document" ? roots : [folderOf(page), page.replace(/\.\w+$/, "")];
      const assets = isAbsolute
        ? folders.flatMap((folder) => ["public", "static"].flatMap((name) => joinInside(folder, name) ?? []))
        : [];
      const nameOf = (folder: string, index: number) => (isAbsolute ? folder : index);
      const guesses = [
        ...starts.map((folder, index) => byStem(tree, folder, link, ENDINGS, `page from ${nameOf(folder, index)}`)),
        ...[...starts, ...assets].map((folder, index) =>
          filesOnly(tree, byPathFrom(tree, folder, link, `file from ${nameOf(folder, index)}`)),
        ),
      ].map((way): Way => ({ ...way, basis: "guess" }));
      return [filesOnly(tree, byPath(tree, page, link, "")), ...guesses];
    },
    spell: (anchors, page, settings) => spellByFormat(anchors, page, settings).map(unique),
    // Generators differ in what they do with punctuation, and agree on letters and digits.
    normalise: (anchor) =>
      anchor
        .normalize("NFKD")
        .toLowerCase()
        .replace(/[^\p{L}\p{N}]/gu, ""),
    knowsAnchors: false,
    generates: true,
    config,
  };
}

export const unknownGenerator: Generator = {
  config: new RegExp(`(?:^|/)(?:${CONFIGS.join("|")})$`),
  open: async (tree, path) =>
    unknownSite(folderOf(path).replace(/\/?(?:\.vuepress|config\/_default|content)$/, ""), await tree.text(path)),
};
