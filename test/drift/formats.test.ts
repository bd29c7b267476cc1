import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { describe, expect, it } from "vitest";
import { formatOf, isUnreadDoc } from "../../src/drift/formats/formats.ts";

function read(extension, ...lines) {
  const text = lines.join("\n");
  const outline = formatOf(`page.${extension}`).outline(text);
  const slice = ({ start, end }) => text.slice(start, end);
  const { regions, links, anchors, comments } = outline;
  return {
    outline,
    regions: regions.map(
      (region) => `${region.kind}${region.kind === "code" ? `(${region.label})` : ""} ${slice(region).trim()}`,
    ),
    code: regions.flatMap(({ code }) => code.map(({ text, role }) => (role ? `${role} ${text}` : text))),
    hidden: regions.flatMap(({ hidden }) => hidden.map(slice)),
    struck: regions.flatMap(({ struck }) => struck.map(slice)),
    rows: regions.filter(({ kind }) => kind === "row").map(({ level, cells }) => [level, ...cells.map(slice)]),
    headings: regions.filter(({ kind }) => kind === "heading").map(({ level, label }) => `${level} ${label}`),
    links: links.map(({ by, target, anchor }) => `${by} ${target}${anchor ? `#${anchor}` : ""}`),
    ids: anchors.flatMap(({ id }) => id ?? []),
    comments: comments.map(({ text }) => text),
  };
}

it("tells the documents that it reads from those that it does not", () => {
  expect(["A.MD", "a.mdx", "a.rst", "a.adoc"].every(formatOf)).toBe(true);
  expect(["a.org", "a.ipynb", "a.rst", "a.ts"].filter(isUnreadDoc)).toEqual(["a.org", "a.ipynb"]);
});

describe("Markdown", () => {
  it("finds links of every form, and none in code or comments", () => {
    const page = read(
      "md",
      '[a](a%20b.md#c "title") ![b](<c d.png>) [c](e(1).md?raw) <img src="f.svg"> `[x](no.md)` <!-- [x](no.md) -->',
      "[t]({{ site }}/no.md) [m](mailto:a@example.com) https://example.com/g.",
      "",
      "[ref]: h.md",
      "[^1]: words",
    );
    expect(page.links).toEqual([
      "url a b.md#c",
      "url c d.png",
      "url e(1).md",
      "url f.svg",
      "url https://example.com/g",
      "url h.md",
    ]);
  });

  it("hides the label of a link to another site", () => {
    const page = read(
      "md",
      "[`a`](https://example.com) [`b`][far] [`c`](c.md) ~~`d`~~",
      "",
      "[far]: https://example.com",
    );
    expect(page.code).toEqual(["c", "d"]);
    expect(page.struck).toEqual(["~~`d`~~"]);
  });

  it("reads the bodies of admonitions, tabs and containers as prose, and other indented text as code", () => {
    const page = read(
      "md",
      "!!! tip",
      "",
      "    `a`",
      "",
      '    === "Tab"',
      "",
      "        `b`",
      "",
      "            c()",
      "",
      ":::note",
      "",
      "    `d`",
      ":::",
      "",
      "    e()",
    );
    expect(page.code).toEqual(["a", "b", "d"]);
    expect(page.regions.filter((region) => region.startsWith("code"))).toEqual(["code() c()", "code() e()"]);
  });

  it("finds fences within MDX components, and takes imports for no prose", () => {
    const page = read(
      "mdx",
      "import Part from './_part.mdx'",
      "",
      "<Tabs>",
      "    <Tab>",
      "        ```JS title=a",
      "        a()",
      "        ```",
      "    </Tab>",
    );
    expect(page.regions).toEqual(["prose <Tabs>", "prose <Tab>", "code(js) a()", "prose </Tab>"]);
    expect(page.links).toEqual(["include ./_part.mdx"]);
  });

  it("gives headings their words and ids", () => {
    const page = read(
      "md",
      "# The `__init__` of _a_ [b](c.md) &amp; snake_case {#own}",
      "Two",
      "---",
      '<a name="old"></a>',
      "",
      "<!--",
      "# Not one",
      "-->",
    );
    expect(page.headings).toEqual(["1 The __init__ of a b & snake_case", "2 Two"]);
    expect(page.ids).toEqual(["own", "old"]);
    expect(page.comments).toEqual(["# Not one"]);
  });

  it("divides a table", () => {
    expect(read("md", "Words", "| Key | Default |", "|-|-|", "| `a` | b \\| c |").rows).toEqual([
      [0, "Key", "Default"],
      [1, "`a`", "b \\| c"],
    ]);
  });

  it("reads front matter", () => {
    const page = read("md", "---", 'slug: "/start"', "hero:", "  - link: ./a.md # first", "---", "Text");
    expect([page.outline.settings, page.links, page.regions]).toEqual([
      { slug: "/start" },
      ["url ./a.md"],
      ["prose Text"],
    ]);
  });

  it.each([
    '--8<-- "a.md:part"',
    "--8<--\na.md\n--8<--",
    "{!a.md!}",
    '{% include-markdown "a.md" %}',
    "<!--@include: a.md{3,}-->",
    "<<< a.md#part",
    "{{#include a.md:2}}",
    "```{include} a.md\n```",
  ])("finds the include in %j", (text) => expect(read("md", text).links).toEqual(["include a.md"]));

  it("reads mkdocstrings and MyST", () => {
    const page = read(
      "md",
      "::: tea.Pot",
      "    options:",
      "      heading_level: 2",
      "",
      "(start)=",
      "```{note}",
      "{py:func}`~tea.brew` {ref}`Start`",
      "```",
      "```{toctree}",
      ":hidden:",
      "guide",
      "```",
    );
    expect([page.code, page.links, page.ids]).toEqual([
      ["symbol tea.Pot", "symbol tea.brew"],
      ["label start", "document guide"],
      ["start"],
    ]);
  });

  it("finds the blocks that markdown-it finds", () => {
    const parser = new MarkdownIt();
    const kinds = { paragraph_open: "prose", heading_open: "heading", fence: "code", code_block: "code" };
    const lead = fc.constantFrom("", "", "", "  ", "> ", "- ", "1. ", "> - ", "- > ");
    const rest = fc.constantFrom("", "word", "word", "# word", "```", "~~~", "***", "===", "\n\n    word");
    fc.assert(
      fc.property(fc.array(fc.tuple(lead, rest), { maxLength: 8 }), (lines) => {
        const text = lines.map((line) => line.join("")).join("\n");
        const tokens = parser.parse(text, {}).filter(({ type }) => type in kinds);
        const { regions } = read("md", text).outline;
        for (const { index } of text.matchAll(/word/g)) {
          const line = text.slice(0, index).split("\n").length - 1;
          const token = tokens.find(({ map }) => map[0] <= line && line < map[1]);
          expect(regions.find(({ start, end }) => start <= index && index < end)?.kind).toBe(kinds[token.type]);
        }
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

describe("reStructuredText", () => {
  it("gives titles their depth by the order of their styles", () => {
    const page = read(
      "rst",
      ".. _top:",
      "",
      "===",
      "Tea",
      "===",
      "",
      "The ``pot``",
      "===========",
      "",
      "----",
      "",
      "Cups",
      "====",
    );
    expect([page.headings, page.ids]).toEqual([["1 Tea", "2 The pot", "2 Cups"], ["top"]]);
  });

  it("reads roles", () => {
    const page = read(
      "rst",
      ":func:`~tea.brew` :py:meth:`pour <.Pot.pour>` :option:`--hot` :envvar:`TEA` :file:`a.cfg` ``x``",
      ":class:`!Gone` :external:class:`far` :issue:`1` :ref:`see <My  Label>` :doc:`/guide` `words <a.rst#b>`_",
    );
    expect(page.code).toEqual(["symbol tea.brew", "symbol Pot.pour", "flag --hot", "env TEA", "path a.cfg", "x"]);
    expect(page.links).toEqual(["label my label", "document /guide", "url a.rst#b"]);
  });

  it("reads directives", () => {
    const page = read(
      "rst",
      ".. autoclass:: tea.Pot",
      "   :members:",
      ".. function:: brew(cups=1)",
      "",
      "   Uses ``water``.",
      "",
      ".. c:function:: int boil(void)",
      ".. option:: -t, --time <n>",
      ".. toctree::",
      "   :glob:",
      "",
      "   Start <start>",
      "   api/*",
      "",
      ".. literalinclude:: ../a.py",
      ".. include:: <isonum.txt>",
      ".. signalbox-ignore",
      "   ``unseen``",
    );
    expect(page.code).toEqual(["symbol tea.Pot", "symbol brew", "water", "symbol boil", "flag -t", "flag --time"]);
    expect(page.links).toEqual(["document start", "include ../a.py"]);
    expect(page.comments).toEqual(["signalbox-ignore\n   ``unseen``"]);
  });

  it("finds listings", () => {
    const { regions } = read(
      "rst",
      "- Like so::",
      "",
      "    import tea",
      "",
      "  Then:",
      "",
      ">>> brew()",
      "1",
      "",
      ".. code-block:: TOML",
      "   :caption: a",
      "",
      "   a = 1",
    );
    expect(regions).toEqual([
      "prose - Like so::",
      "code(python) import tea",
      "prose Then:",
      "code(pycon) >>> brew()\n1",
      "code(toml) a = 1",
    ]);
  });

  it.each([
    ["+---+---+", "| a | b |", "+===+===+", "| c | d |", "+---+---+"],
    ["=== ===", "a   b", "=== ===", "c   d", "=== ==="],
    [".. list-table::", "   :header-rows: 1", "", "   * - a", "     - b", "   * - c", "     - d"],
  ])("divides a table that opens with %s", (...lines) => {
    expect(read("rst", ...lines).rows).toEqual([
      [0, "a", "b"],
      [1, "c", "d"],
    ]);
  });
});

describe("AsciiDoc", () => {
  it("reads sections, attributes and comments", () => {
    const page = read(
      "adoc",
      "= Tea",
      ":idprefix:",
      "",
      "[#own]",
      "== The `pot`",
      "// note",
      "[[here]]Text",
      "",
      "////",
      "`unseen`",
      "////",
    );
    expect([page.headings, page.ids, page.comments]).toEqual([
      ["1 Tea", "2 The pot"],
      ["own", "here"],
      ["note", "`unseen`"],
    ]);
    expect(page.outline.settings).toEqual({ idprefix: "" });
  });

  it("reads code and links", () => {
    const page = read(
      "adoc",
      "`+a+` link:b.txt[B] xref:c.adoc#d[] <<e,E>> https://example.com[`far`] {url-x}/y[`far`]",
      "",
      "include::f.adoc[]",
      "image::g.png[]",
    );
    expect(page.code).toEqual(["a"]);
    expect(page.links).toEqual([
      "url b.txt",
      "document c.adoc#d",
      "document #e",
      "url https://example.com",
      "include f.adoc",
      "include g.png",
    ]);
  });

  it("finds listings and tables", () => {
    const page = read(
      "adoc",
      "====",
      "[,ruby]",
      "----",
      "brew",
      "----",
      "====",
      "",
      " $ tea",
      "",
      "|===",
      "|a |b",
      "",
      "|c",
      "|d",
      "|===",
    );
    expect(page.regions.slice(0, 2)).toEqual(["code(ruby) brew", "code() $ tea"]);
    expect(page.rows).toEqual([
      [0, "a", "b"],
      [1, "c", "d"],
    ]);
  });
});

describe.each(["md", "mdx", "rst", "adoc"])("any .%s page", (extension) => {
  const pieces = [
    ..."\n\n\n\n \t`[]()<>|*_\\#:{}",
    ...[
      "a",
      "b.md",
      "\n\n",
      "    ",
      "``",
      "```",
      "```{toctree}",
      "```{eval-rst}",
      "](",
      "]: ",
      "<!--",
      "-->",
      "<a href=",
      "<code>",
      "</code>",
      "<h1>",
      "~~",
      "> ",
      "- ",
      "# ",
    ],
    ...[
      "---",
      "|-|-|",
      "!!! a",
      ":::",
      "::: a.b",
      "https://a.b/",
      ".. ",
      ".. a:: ",
      ".. list-table::",
      "::",
      ":ref:`",
      ":func:`",
      "`_",
      "== ==",
      "+-+",
      "* - ",
    ],
    ...["====", "----", "|===", "<<", ">>", "xref:", "include::", "//", "😀"],
  ];

  it("has an outline whose offsets hold", () => {
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" }), (parts) => {
        const text = parts.join("");
        const { regions, links } = read(extension, text).outline;
        const edges = regions.flatMap(({ start, end, hidden }) => [
          start,
          ...hidden.flatMap(({ start, end }) => [start, end]),
          end,
        ]);
        expect([0, ...edges, text.length]).toEqual([0, ...edges, text.length].sort((a, b) => a - b));
        expect(regions.filter(({ start }) => start > 0 && text[start - 1] !== "\n")).toEqual([]);
        for (const link of links) expect(text.substr(link.offset, link.text.length)).toBe(link.text);
        for (const code of regions.flatMap(({ code }) => code)) {
          expect(text.substr(code.offset, code.text.length).replaceAll("\n", " ")).toBe(code.text);
        }
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  // At this size, work that grew with the square of the length would not end.
  it("is read to its end after a long run of one mark", () => {
    for (const mark of ["[", "[a](", "<a ", "<!--", "{{", "> ", " ", "*", "<<", ":a"]) {
      expect(read(extension, `a ${mark.repeat(300_000 / mark.length)}`, "", "``last``").code.at(-1)).toBe("last");
    }
  });
});
