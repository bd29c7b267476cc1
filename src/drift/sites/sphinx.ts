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

/** The page that holds each label. Those of the files that a page includes are that page's. */
async function labelsIn(tree: Tree, source: string, withTitles: boolean): Promise<Map<string, string>> {
  const labels = new Map(OWN_LABELS.map((label) => [label, source]));
  const read = async (page: string, path: string) => {
    const signposts = await tree.signposts(path);
    for (const { id, title, isLabel } of signposts?.anchors ?? []) {
      const prefixed = `${below(source, page)?.replace(/\.\w+$/, "")}:${title}`;
      const names = isLabel && id ? [id] : withTitles && title ? [title, prefixed] : [];
      for (const name of names) labels.set(name.toLowerCase(), page);
    }
    for (const { target } of path === page ? (signposts?.includes ?? []) : []) {
      const included = joinInside(target.startsWith("/") ? source : folderOf(page), target);
      if (included) await read(page, included);
    }
  };
  // In order, so that a label that two pages have is always given to the same one.
  const pages = tree.filesUnder(source).filter(formatOf);
  await Promise.all(pages.map((page) => tree.signposts(page)));
  for (const page of pages) await read(page, page);
  return labels;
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
      find: async () =>
        (await tree.once(`labels in ${source}`, () => labelsIn(tree, source, withTitles))).get(label.toLowerCase()) ??
        null,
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
