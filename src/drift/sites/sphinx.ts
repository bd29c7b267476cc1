import { unique } from "../../system/collections.ts";
import { escapeRegExp } from "../../text/names.ts";
import { extensionOf, folderOf, isUnder, joinInside } from "../../text/paths.ts";
import { formatOf } from "../formats/formats.ts";
import { docutilsId, spellGithub } from "./anchors.ts";
import type { Generator, Way } from "./site.ts";
import type { Tree } from "./tree.ts";
import { below, byPath, byStem, filesOnly } from "./ways.ts";

const ENDINGS = [".rst", ".md", ".rest", ".txt", ".ipynb"];
const OWN_LABELS = ["genindex", "modindex", "py-modindex", "search"];

interface Labelled {
  page: string;
  labels: Set<string>;
  /** The page and the files that it includes, whose labels are the page's. */
  files: string[];
}

async function readLabels(tree: Tree, page: string, source: string, withTitles: boolean): Promise<Labelled> {
  const includes = ((await tree.signposts(page))?.includes ?? []).flatMap(
    ({ target }) => joinInside(target.startsWith("/") ? source : folderOf(page), target) || [],
  );
  const prefix = below(source, page)?.replace(/\.\w+$/, "");
  const found: Labelled = { page, labels: new Set(), files: [] };
  for (const path of [page, ...includes]) {
    found.files.push((await tree.real(path)) ?? path);
    for (const { id, title, isLabel } of (await tree.signposts(path))?.anchors ?? []) {
      const names = isLabel && id ? [id] : withTitles && title ? [title, `${prefix}:${title}`] : [];
      for (const name of names) found.labels.add(name.toLowerCase());
    }
  }
  return found;
}

/** Each page's labels. A tree that differs from another by one file reads only the pages that show that file. */
function labelsIn(tree: Tree, source: string, withTitles: boolean): Promise<Labelled[]> {
  return tree.once(`labels in ${source}`, async () => {
    const read = (page: string) => readLabels(tree, page, source, withTitles);
    const { origin } = tree;
    if (!origin) return Promise.all(tree.filesUnder(source).filter(formatOf).map(read));
    const pages = [...(await labelsIn(origin.tree, source, withTitles))];
    for (const [index, { page, files }] of pages.entries()) {
      if (page === origin.path || files.includes(origin.path)) pages[index] = await read(page);
    }
    return pages;
  });
}

/** A label that two pages have is always given to the last of them. */
async function pageWithLabel(tree: Tree, label: string, source: string, withTitles: boolean): Promise<string | null> {
  const holder = (await labelsIn(tree, source, withTitles)).findLast(({ labels }) => labels.has(label));
  return holder?.page ?? (OWN_LABELS.includes(label) ? source : null);
}

export const sphinx: Generator = {
  config: /(?:^|\/)conf\.py$/,

  async open(tree, configPath) {
    const config = await tree.text(configPath);
    if (!/^(?:extensions|html_theme|master_doc|root_doc|source_suffix)\b/m.test(config)) return null;
    const beside = folderOf(configPath);
    const hasIndex = (folder: string) =>
      ENDINGS.some((ending) => tree.isFile(joinInside(folder, `index${ending}`) ?? ""));
    const source =
      [beside, joinInside(beside, "source") ?? "", joinInside(beside, "src") ?? ""].find(hasIndex) ?? beside;
    const readsMarkdown = /myst|recommonmark|m2r/.test(config);
    const withTitles = config.includes("autosectionlabel");
    const byLabel = (tree: Tree, label: string): Way => ({
      name: "label",
      basis: "file",
      anchor: withTitles ? label.replace(/^[\w/-]+:(?=\S)/, "") : label,
      find: () => pageWithLabel(tree, label.toLowerCase(), source, withTitles),
      spell: async () => null,
    });
    return {
      name: "Sphinx",
      shows: (page) => isUnder(source, page) && (readsMarkdown || extensionOf(page) !== "md"),
      ways(tree, page, link) {
        if (link.by === "label") return [byLabel(tree, link.target)];
        const isMyst = link.by === "url" && extensionOf(page) === "md";
        if (link.target === "") return isMyst && link.anchor ? [byLabel(tree, link.anchor)] : [];
        const stem = byStem(tree, link.target.startsWith("/") ? source : folderOf(page), link, ENDINGS, "document");
        const file = filesOnly(tree, byPath(tree, page, link, source));
        if (link.by === "url")
          return [file, { ...stem, basis: "address" }, ...(isMyst ? [byLabel(tree, link.target)] : [])];
        return link.by === "include" ? [file] : [filesOnly(tree, stem, source), filesOnly(tree, file, source)];
      },
      spell(anchors, page) {
        const slugs = extensionOf(page) === "md" ? spellGithub(anchors) : [];
        return anchors.map(({ title, id }, index) => unique([...(slugs[index] ?? []), id ?? docutilsId(title ?? "")]));
      },
      normalise: (anchor) => docutilsId(anchor) || anchor.toLowerCase(),
      declarationOf({ by, target }) {
        if (by !== "label") return null;
        const label = escapeRegExp(target);
        const asTitle = withTitles ? `|^[# ]*${escapeRegExp(target.replace(/.*:/, ""))}$` : "";
        return new RegExp(`_.?${label}.?:|[(]${label}[)]=|:name: ${label}${asTitle}`, "im");
      },
      knowsAnchors: true,
      // Any extension can add pages and labels, and so can the config itself, which is a program.
      generates: true,
      config,
    };
  },
};
