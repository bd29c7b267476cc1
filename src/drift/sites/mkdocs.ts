import { extensionOf, folderOf, foldersAbove, isUnder, joinInside } from "../../text/paths.ts";
import { asAscii, spellHeadings } from "./anchors.ts";
import { type Generator, settingsIn } from "./site.ts";
import type { Tree } from "./tree.ts";
import { type Addresses, below, byAddress, byPath, byStem, filesOnly, includeWays } from "./ways.ts";

const ENDINGS = [".md", "/index.md", "/README.md"];
const GENERATES =
  /^(?:hooks:|[ \t]*-? *(?:gen-files|macros|monorepo|multirepo|i18n|blog|mkdocstrings|mkdocs-\w+|api-autonav|simple)\b| +combine_header_slug)/m;

const SLUGIFIERS = {
  ascii: (title: string) =>
    asAscii(title)
      .replace(/[^\w\s-]/g, "")
      .trim()
      .toLowerCase()
      .replace(/[-\s]+/g, "-"),
  unicode: (title: string) =>
    title
      .replace(/[^\p{L}\p{N}_\s-]/gu, "")
      .trim()
      .toLowerCase()
      .replace(/[-\s]+/g, "-"),
  pymdownx: (title: string) =>
    title
      .normalize()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .toLowerCase()
      .replaceAll(" ", "-"),
};

export const mkdocs: Generator = {
  config: /(?:^|\/)(?:(?:mkdocs|properdocs)(?:[.-][\w-]+)?\.ya?ml|zensical\.toml)$/,

  async open(tree, configPath) {
    const root = folderOf(configPath);
    const own = await tree.text(configPath);
    const [inherited] = settingsIn(own, "INHERIT");
    const config = `${own}\n${inherited ? await tree.text(joinInside(root, inherited) ?? "") : ""}`;
    const docs = joinInside(root, settingsIn(config, "docs_dir")[0] ?? "docs");
    // A workflow is often named after the tool that it runs.
    if (docs === null || !/^(?:site_name|INHERIT)\b/m.test(own)) return null;
    const usesFolders = !/^use_directory_urls *[:=] *false/im.test(config);
    const prefix = settingsIn(config, "site_url")[0]?.replace(/^\w+:\/\/[^/]*\/?|\/$/g, "") ?? "";
    const toc = /^( *)-? *toc:.*\n((?:\1 {3,}.*\n)*)/m.exec(config)?.[2] ?? "";
    const slugify = /slugify:/.test(toc)
      ? SLUGIFIERS[toc.includes("pymdownx") ? "pymdownx" : "unicode"]
      : SLUGIFIERS.ascii;
    const snippets = [...config.matchAll(/base_path:((?:.*)(?:\n +- [^:\n]+$)*)/gm)]
      .flatMap(([, paths = ""]) => paths.match(/[\w./-]*[\w.]/g) ?? [])
      .flatMap((path) => joinInside(root, path) ?? []);
    return {
      name: "MkDocs",
      shows: (page) => isUnder(docs, page) && extensionOf(page) === "md",
      ways(tree, page, link) {
        if (link.by === "include") return includeWays(tree, [...foldersAbove(page), ...snippets], link);
        const addresses = addressesIn(tree, docs);
        const from = usesFolders ? addressOf(docs, page) : below(docs, folderOf(page));
        const served = ["", prefix].map((before) =>
          byAddress(addresses, from ?? "", link, `address ${before}`, before),
        );
        // It warns of a path that lacks its `.md`, but many sites live with that, since from an index page it works.
        const stem = { ...byStem(tree, folderOf(page), link, ENDINGS, "stem"), basis: "guess" as const };
        return [filesOnly(tree, byPath(tree, page, link, docs), docs), ...served, stem];
      },
      spell: (anchors) => spellHeadings(anchors, slugify, "_"),
      knowsAnchors:
        !/separator:|slugify:(?!.*(?:slugify_unicode|pymdownx))/.test(toc) &&
        (slugify !== SLUGIFIERS.pymdownx || /uslugify$|lower/m.test(toc)),
      generates: GENERATES.test(config),
      config,
    };
  },
};

function addressOf(docs: string, path: string): string | null {
  return below(docs, path)?.replace(/(?:^|\/)(?:index|README)\.md$|\.md$/, "") ?? null;
}

function addressesIn(tree: Tree, docs: string): Addresses {
  return {
    of: async (path) => addressOf(docs, path),
    find: (address) =>
      tree.firstFile(["", ".html", "/index.html", ...ENDINGS].map((ending) => joinInside(docs, address + ending))),
  };
}
