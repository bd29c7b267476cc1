import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { check } from "../../src/index.ts";
import { createRepo } from "../support/repo.ts";

const BODY = "Kettles boil water for tea and coffee in the morning.\n";
const page = (title) => `# ${title}\n\n${title} matters. ${BODY}`;
const section = (heading) => `# Extras\n\nFirst.\n\n${heading}\n\n${BODY}`;
const MKDOCS = { "mkdocs.yml": "site_name: Tea\n" };
const VITEPRESS = { "docs/.vitepress/config.ts": "export default {};\n" };
const DOCUSAURUS = { "docusaurus.config.js": "export default { baseUrl: '/' };\n" };
const SPHINX = { "docs/conf.py": "extensions = ['myst_parser']\n", "docs/index.rst": "Tea\n===\n" };

/** Each finding's link. `→` gives a successor that `--fix` writes, `~` one that it does not, and `?` marks a possible finding. */
async function found(repo, options = {}) {
  const { docs, possible } = await check({ cwd: repo.root, ...options });
  const describe = ({ reference, replacement: to, fixable }) =>
    to ? `${reference} ${fixable ? "→" : "~"} ${to}` : reference;
  return [...docs.map(describe), ...possible.map(({ reference }) => `? ${reference}`)];
}

function afterMove(files, from, to) {
  const repo = createRepo({ ...files, [from]: files[from] ?? page("Install") });
  repo.move(from, to).commit("Move a page");
  return repo;
}

function afterEdit(files, changes) {
  const repo = createRepo(files);
  repo.commit("Edit the docs", changes);
  return repo;
}

describe("a renamed page is linked to in the manner of the old link", () => {
  test("MkDocs", async () => {
    const files = {
      ...MKDOCS,
      "docs/guide/start.md": "[a](install.md) [b](../install/) [c](/guide/install.md) [d](/guide/install/#install)\n",
    };
    expect(await found(afterMove(files, "docs/guide/install.md", "docs/setup.md"))).toEqual([
      "install.md → ../setup.md",
      "../install/ → ../../setup/",
      "/guide/install.md → /setup.md",
      "/guide/install/#install → /setup/#install",
    ]);
  });

  test("VitePress, with rewrites and front matter", async () => {
    const files = {
      "docs/.vitepress/config.ts": "export default { rewrites: { 'en/:rest*': ':rest*' } };\n",
      "docs/en/index.md": "---\nhero:\n  link: /guide/install\n---\n[a](./guide/install.html) [b](/guide/install.md)\n",
    };
    expect(await found(afterMove(files, "docs/en/guide/install.md", "docs/en/setup.md"))).toEqual([
      "/guide/install → /setup",
      "./guide/install.html → ./setup.html",
      "/guide/install.md → /setup.md",
    ]);
  });

  test("Docusaurus, without number prefixes", async () => {
    const files = {
      ...DOCUSAURUS,
      "docs/01-guide/start.md": "[a](/docs/guide/install) [b](install) [c](01-guide/2-install.md)\n",
    };
    expect(await found(afterMove(files, "docs/01-guide/2-install.md", "docs/01-guide/2-setup.md"))).toEqual([
      "/docs/guide/install → /docs/guide/setup",
      "install → setup",
      "01-guide/2-install.md → 01-guide/2-setup.md",
    ]);
  });

  test("Sphinx", async () => {
    const files = {
      ...SPHINX,
      "docs/guide/start.rst": ".. toctree::\n\n   install\n\nSee :doc:`it </guide/install>`.\n",
    };
    expect(await found(afterMove(files, "docs/guide/install.rst", "docs/setup.rst"))).toEqual([
      "install → ../setup",
      "/guide/install → /setup",
    ]);
  });

  test("AsciiDoc", async () => {
    const files = { "README.adoc": "See xref:install.adoc[it].\n\ninclude::install.adoc[]\n" };
    expect(await found(afterMove(files, "install.adoc", "docs/install.adoc"))).toEqual(
      Array(2).fill("install.adoc → docs/install.adoc"),
    );
  });

  test("a URL into this repository's main branch, and no other", async () => {
    const url = (rest) => `https://github.com/${rest}/docs/install.md`;
    const files = {
      "package.json": '{\n  "repository": { "url": "git+https://github.com/acme/tea.git" }\n}\n',
      "README.md": ["acme/tea/blob/main", "acme/tea/blob/v1.0", "acme/pot/blob/main"]
        .map((rest) => `<${url(rest)}>`)
        .join(" "),
    };
    expect(await found(afterMove(files, "docs/install.md", "docs/setup.md"))).toEqual([
      `${url("acme/tea/blob/main")} → https://github.com/acme/tea/blob/main/docs/setup.md`,
    ]);
  });
});

describe("addresses", () => {
  test("a page that becomes its folder's index keeps its address", async () => {
    const files = { ...VITEPRESS, "docs/index.md": "[a](/install)\n" };
    expect(await found(afterMove(files, "docs/install.md", "docs/install/index.md"))).toEqual([]);
  });

  test("a Docusaurus page keeps the address in its front matter, until that changes", async () => {
    const files = {
      ...DOCUSAURUS,
      "docs/start.md": "[a](/docs/get)\n",
      "docs/install.md": `---\nslug: /get\n---\n${BODY}`,
    };
    const repo = afterMove(files, "docs/install.md", "docs/setup.md");
    expect(await found(repo)).toEqual([]);
    repo.commit("Link again", { "docs/next.md": "[b](/docs/get)\n" });
    repo.edit("docs/setup.md", "/get", "/fetch").commit("Change the address");
    expect(await found(repo)).toEqual(Array(2).fill("/docs/get → /docs/fetch"));
  });

  test("a Docusaurus page that is given an address loses the one that its name gave it", async () => {
    const files = { ...DOCUSAURUS, "docs/start.md": "[a](/docs/install)\n", "docs/install.md": BODY };
    const repo = afterEdit(files, { "docs/install.md": `---\nslug: /get\n---\n${BODY}` });
    expect(await found(repo)).toEqual(["/docs/install → /docs/get"]);
  });

  test("a redirect, or a generator that is not known, leaves a doubt", async () => {
    const redirected = {
      ...VITEPRESS,
      "docs/index.md": "[a](/install)\n",
      "docs/public/_redirects": "/install /setup 301\n",
    };
    expect(await found(afterMove(redirected, "docs/install.md", "docs/setup.md"))).toEqual(["? /install"]);
    const hugo = { "hugo.toml": "", "content/start.md": "[a](/install/) [b](install.md)\n" };
    expect(await found(afterMove(hugo, "content/install.md", "content/setup.md"))).toEqual([
      "install.md → setup.md",
      "? /install/",
    ]);
  });

  test("a link is not rewritten to a page that has left the site", async () => {
    const files = { ...MKDOCS, "docs/index.md": "[a](install.md)\n" };
    expect(await found(afterMove(files, "docs/install.md", "INSTALL.md"))).toEqual(["install.md ~ ../INSTALL.md"]);
  });
});

describe("anchors", () => {
  test.each([
    ["GitHub", {}, "Milk & Sugar", "→ extras.md#milk--sugar"],
    ["Docusaurus", DOCUSAURUS, "Milk & Sugar", "→ extras.md#milk--sugar"],
    ["MkDocs", MKDOCS, "Warm milk", "→ extras.md#warm-milk"],
    // These would not work on GitHub, where the old link did.
    ["MkDocs", MKDOCS, "Milk & Crème", "~ extras.md#milk-creme"],
    ["VitePress", VITEPRESS, "2 milk.cups", "~ extras.md#_2-milk-cups"],
    ["an unknown site", { "hugo.toml": "" }, "Milk & Sugar", "~ extras.md#milk--sugar"],
  ])("are spelled as %s spells them", async (_, config, heading, successor) => {
    const files = { ...config, "docs/index.md": "[a](extras.md#milk)\n", "docs/extras.md": section("## Milk") };
    expect(await found(afterEdit(files, { "docs/extras.md": section(`## ${heading}`) }))).toEqual([
      `extras.md#milk ${successor}`,
    ]);
  });

  test.each([
    [{}, '<h2 align="center">Milk</h2>'],
    [{}, '<a name="milk"></a>\n## Cream'],
    [MKDOCS, '--8<-- "parts/milk.md"'],
    [MKDOCS, "## :material-cup: Cream { #milk }"],
    [VITEPRESS, "<!--@include: ../parts/milk.md-->"],
    [DOCUSAURUS, "import Milk from '@site/parts/milk.md'\n\n<Milk />"],
  ])("are still there in %j as %s", async (config, text) => {
    const files = { ...config, "docs/index.md": "[a](extras.md#milk)\n", "docs/extras.md": section("## Milk") };
    expect(await found(afterEdit(files, { "docs/extras.md": section(text), "parts/milk.md": "## Milk\n" }))).toEqual(
      [],
    );
  });

  test("that are gone leave a doubt where a layout may write them, or where only an old post links to them", async () => {
    const files = {
      "blog/news.md": "[a](../extras.md#milk)\n",
      "a.md": "[b](extras.md#milk)\n",
      "extras.md": section("## Milk"),
    };
    expect(await found(afterEdit(files, { "extras.md": "# Extras\n" }))).toEqual([
      "extras.md#milk",
      "? ../extras.md#milk",
    ]);
    const inFrontMatter = afterEdit(files, { "extras.md": "---\nmilk:\n  - oat\n---\n# Extras\n" });
    expect(await found(inFrontMatter)).toEqual(["? extras.md#milk", "? ../extras.md#milk"]);
  });

  test("follow a section to its own page, and a section's links back from it", async () => {
    const back = "The kettle is filled before [all the extras](#extras) are added.\n";
    const files = { "README.md": "[a](extras.md#milk)\n", "extras.md": `${section("## Milk")}\n${back}` };
    const repo = afterEdit(files, { "extras.md": "# Extras\n\nFirst.\n", "milk.md": `# Milk\n\n${BODY}\n${back}` });
    expect(await found(repo)).toEqual(["extras.md#milk → milk.md#milk", "#extras → extras.md#extras"]);
  });

  test("a Sphinx label may move to any page, but not go", async () => {
    const labelled = (label) => `.. _${label}:\n\nMilk\n====\n\n${BODY}`;
    const files = {
      ...SPHINX,
      "docs/start.rst": ":ref:`milk` :ref:`python:tutorial`\n",
      "docs/a.rst": labelled("milk"),
    };
    const repo = afterEdit(files, { "docs/a.rst": null, "docs/b.rst": labelled("milk") });
    expect(await found(repo)).toEqual([]);
    repo.commit("Rename the label", { "docs/b.rst": labelled("cream") });
    expect(await found(repo)).toEqual(["milk → cream"]);
    expect(await found(repo, { since: "HEAD~1" })).toEqual(["milk → cream"]);
    repo.commit("Move the label to a docstring", { "docs/b.rst": "Tea\n", "tea.py": `"""\n${labelled("milk")}"""\n` });
    expect(await found(repo)).toEqual(["? milk"]);
  });
});

describe("a page that is shown in several places", () => {
  test("may link from where it is included", async () => {
    const files = {
      "docs/a/deep/page.md": "!!!include(a/deep/_part.md)!!!\n",
      "docs/a/deep/_part.md": "See [the colours](../../colours.md) for all their names.\n",
      "docs/colours.md": page("Colours"),
    };
    const repo = createRepo(files);
    repo
      .move("docs/a/deep/_part.md", "docs/a/_part.md")
      .edit("docs/a/deep/page.md", "deep/", "")
      .commit("Move the part");
    expect(await found(repo)).toEqual([]);
    repo.move("docs/colours.md", "docs/hues.md").commit("Rename the page");
    expect(await found(repo)).toEqual(["../../colours.md ~ ../../hues.md"]);
  });

  test.skipIf(process.platform === "win32")("may link from where a symbolic link shows it", async () => {
    const repo = createRepo({
      "README.md": `${page("Tea")}\n<img src="logo.svg" alt="The logo of the project">\n`,
      "logo.svg": "<svg/>\n",
    });
    repo.move("README.md", "packages/tea/README.md");
    symlinkSync("packages/tea/README.md", join(repo.root, "README.md"));
    repo.commit("Move the README");
    expect(await found(repo, { deadLinks: true })).toEqual([]);
  });
});

describe("a link that never led anywhere", () => {
  const links =
    "[a](guide.md) [b](#nowhere) [c](../../issues) [d](url) [e](build/api.md) [f](#tea) [g](README.md#L3)\n";

  test("is reported in the range that adds it, or when asked for", async () => {
    const repo = createRepo({
      "README.md": "# Tea\n\n[old](old.md)\n",
      ".gitignore": "build\n",
      "docs/guide.md": page("Guide"),
    });
    repo.commit("Add links", { "README.md": `${repo.read("README.md")}\n${links}` });
    const added = ["guide.md ~ docs/guide.md", "#nowhere", "? url"];
    expect(await found(repo)).toEqual([]);
    expect(await found(repo, { since: "HEAD~1" })).toEqual(added);
    expect(await found(repo, { deadLinks: true })).toEqual(["old.md", ...added]);
  });

  test("is in doubt where a site may make its target", async () => {
    const repo = createRepo({
      ...MKDOCS,
      "docs/index.md": "[a](api.md#tea.Pot) [b](/blog/) [c](lost.md)\n",
      "docs/api.md": "::: tea.Pot\n",
    });
    expect(await found(repo, { deadLinks: true })).toEqual(["lost.md", "? api.md#tea.Pot", "? /blog/"]);
  });
});

test("a page that a script copies in when the site is built is only possibly gone", async () => {
  const files = { ...MKDOCS, "docs/index.md": "[a](green.md) [b](black.md)\n", "docs/black.md": "# Black\n" };
  const repo = afterEdit(
    { ...files, "docs/green.md": page("Green") },
    { "docs/green.md": null, "docs/black.md": null, "publish.sh": "cp green/README.md docs/green.md\n" },
  );
  expect(await found(repo)).toEqual(["black.md", "? green.md"]);
});

test("a link within a page that was split says where its heading was, and one that never worked is no finding", async () => {
  const links = "For the many ways of brewing a pot, read [this](#steeping), and then read [that](#nothing).\n";
  const repo = afterEdit(
    { "docs/all.md": `# All\n\n${links}\n## Steeping\n\n${BODY.repeat(9)}` },
    { "docs/all.md": null, "docs/pots.md": `# Pots\n\n${links}` },
  );
  const { docs } = await check({ cwd: repo.root });
  expect(docs.map(({ message }) => message.split(" in ")[0])).toEqual([
    "#steeping led to a heading of docs/all.md, which was deleted",
  ]);
});

test("VitePress settings may lie in a folder beside the config, and an address from the root outlives a move", async () => {
  const repo = createRepo({ ...VITEPRESS, "docs/start.md": `${BODY}\n[a](/setup)\n`, "docs/setup.md": page("Setup") });
  repo.move("docs/start.md", "docs/src/start.md").move("docs/setup.md", "docs/src/setup.md");
  repo.commit("Add a folder of sources", {
    "docs/.vitepress/config/shared.ts": "export const a = { srcDir: 'src' };\n",
  });
  expect(await found(repo)).toEqual([]);
});

test("a link that has died in a changelog is only possible", async () => {
  const repo = afterEdit({ "CHANGELOG.md": "[a](old.md)\n", "old.md": page("Old") }, { "old.md": null });
  expect(await found(repo)).toEqual(["? old.md"]);
});

test("on a site whose rules are not known, a link from the root is not rewritten, and an extension may not matter", async () => {
  const files = { "docs/docfx.json": "{}\n", "docs/index.md": "[a](/docs/tea.md) [b](tea.md)\n" };
  expect(await found(afterMove(files, "docs/tea.md", "docs/pots/tea.md"))).toEqual([
    "/docs/tea.md ~ /docs/pots/tea.md",
    "tea.md → pots/tea.md",
  ]);
  const relative = { ...files, "docs/index.md": "[b](tea.md)\n" };
  expect(await found(afterMove(relative, "docs/tea.md", "docs/tea.mdx"))).toEqual(["? tea.md"]);
});
