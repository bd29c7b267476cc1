import { extensionOf, folderOf, foldersAbove, isUnder, joinInside } from "../../text/paths.ts";
import { spellHeadings } from "./anchors.ts";
import { type Generator, settingsIn } from "./site.ts";
import { type Addresses, asAddress, below, byAddress, byAlias, byPath, filesOnly, includeWays } from "./ways.ts";

type Rewrite = [from: string, to: string];

const PARAMETER = /:(\w+)(\*|\+|\(\.\*\))?|\(\.\*\)/g;

function slugify(title: string): string {
  const words = title
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .split(/[\s!-/:-@[-`{-~“”‘’]+/);
  return words.filter(Boolean).join("-").replace(/^\d/, "_$&").toLowerCase();
}

/** Applies the first rule that fits, as in `"packages/:name/:rest*": ":name/:rest*"`. */
function rewritten(path: string, rules: Rewrite[]): string {
  for (const [from, to] of rules) {
    const literal = from.replace(/\(\.\*\)|[^\w/:*+-]/g, (mark) => (mark.length > 1 ? mark : `\\${mark}`));
    const names: (string | undefined)[] = [];
    const pattern = literal.replace(
      new RegExp(`${PARAMETER.source}|[*+]`, "g"),
      (_, name?: string, isMany?: string) => {
        names.push(name);
        return name && !isMany ? "([^/]+)" : "(.*)";
      },
    );
    const match = new RegExp(`^${pattern}$`).exec(path);
    if (match) return to.replace(PARAMETER, (_, name?: string) => match[names.indexOf(name) + 1] ?? "");
  }
  return path;
}

export const vitepress: Generator = {
  config: /(?:^|\/)\.vitepress\/config(?:\/index)?\.m?[jt]s$/,

  async open(tree, configPath) {
    const root = configPath.replace(/\/?\.vitepress\/.*/, "");
    // Settings are often spread over the files around the config.
    const parts = tree
      .filesUnder(joinInside(root, ".vitepress") ?? "")
      .filter((path) => /\.m?[jt]s$/.test(path) && !/\.vitepress\/(?:theme|cache|dist)\//.test(path));
    const config = (await Promise.all(parts.map((path) => tree.text(path)))).join("\n");
    const source = joinInside(root, settingsIn(config, "srcDir")[0] ?? "") ?? root;
    const table = /\brewrites: *\{([^{}]*)\}/.exec(config)?.[1] ?? "";
    const rules = [...table.matchAll(/["'](.+?)["']:\s*["'](.+?)["']/g)].map(
      ([, from = "", to = ""]): Rewrite => [from, to],
    );
    const backwards = rules.map(([from, to]): Rewrite => [to, from]);
    const served = (path: string) => (isUnder(source, path) ? rewritten(below(source, path) ?? "", rules) : null);
    return {
      name: "VitePress",
      shows: (page) => isUnder(source, page) && extensionOf(page) === "md",
      ways(tree, page, link) {
        if (link.by === "include") {
          return link.target.startsWith("@/")
            ? [byAlias(tree, "@", source, link)]
            : includeWays(tree, foldersAbove(page), link);
        }
        const addresses: Addresses = {
          of: async (path) =>
            served(path)
              ?.replace(/^public\//, "")
              .replace(link.target.endsWith(".md") ? /^$/ : /(?:^|\/)index\.md$|\.md$/, "") ?? null,
          find(address) {
            const stem = asAddress(address.replace(/\.md$/, ""));
            const pages = [`${stem}.md`, `${stem}/index.md`.replace(/^\//, "")];
            const sources = pages.flatMap((path) => [path, ...backwards.map((rule) => rewritten(path, [rule]))]);
            const files = [...sources, `public/${address}`, `public/${address}.html`];
            return tree.firstFile(files.map((path) => joinInside(source, path)));
          },
        };
        return [
          filesOnly(tree, byPath(tree, page, link, source), link.target.endsWith(".md") ? source : ""),
          byAddress(addresses, folderOf(served(page) ?? ""), link, "address"),
        ];
      },
      spell: (anchors) => spellHeadings(anchors, slugify, "-"),
      normalise: slugify,
      knowsAnchors: !/\bslugify\b/.test(config),
      generates:
        (/\brewrites\b/.test(config) && rules.length === 0) ||
        tree.filesUnder(source).some((path) => /\]\.paths\.m?[jt]s$/.test(path)),
      config,
    };
  },
};
