import { expect, test } from "vitest";
import type { Destination } from "../../src/drift/formats/format.ts";
import { follow } from "../../src/drift/sites/follow.ts";
import { SIGNPOSTS } from "../../src/drift/sites/signposts.ts";
import { Sites } from "../../src/drift/sites/sites.ts";
import { Tree } from "../../src/drift/sites/tree.ts";

const SITES = [
  {
    name: "Sphinx",
    config: { "docs/conf.py": "extensions = []\n" },
    ending: "rst",
    older: ".. _lost:\n\nTitle\n=====\n",
    link: { by: "label", target: "lost", anchor: null },
  },
  {
    name: "Docusaurus",
    config: { "docusaurus.config.js": "export default {};\n" },
    ending: "md",
    older: "---\nslug: lost\n---\n",
    link: { by: "url", target: "/docs/lost", anchor: null },
  },
];

test.each(SITES)("an earlier version of one $name page is tried without reading the others again", async (site) => {
  const pages = Array.from({ length: 20 }, (_, index) => `docs/page${index}.${site.ending}`);
  const [page, changed] = pages as [string, string];
  const texts = new Map<string, string>([
    ...Object.entries(site.config),
    ...pages.map((path) => [path, "Text\n"] as const),
  ]);
  const text = async (id: string) => texts.get(id) ?? site.older;
  const read = new Set<string>();
  const now = new Tree({
    entry: (path) => (texts.has(path) ? { id: path, mode: "100644" } : undefined),
    has: (path) => texts.has(path) || path === "docs",
    under: (folder) => [...texts.keys()].filter((path) => path.startsWith(folder)),
    text,
    includes: async () => [],
    async signposts(path, id) {
      read.add(path);
      return SIGNPOSTS.make(await text(id), path);
    },
  });
  const [view] = await (await Sites.detect(now)).viewsOf(page);
  const pathIn = async (tree: Tree) => view && (await follow(tree, view, site.link as Destination))?.path;
  expect(await pathIn(now)).toBeUndefined();

  read.clear();
  expect(await pathIn(now.with(changed, { id: "older", mode: "100644" }))).toBe(changed);
  expect([...read].filter((path) => path !== page)).toEqual([changed]);
});
