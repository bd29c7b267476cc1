import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { render } from "../../src/report/render.ts";
import * as model from "../../src/report/report.ts";

const outcome = { complete: true, not_checked: [], skipped: [], warnings: [] };
const draw = (body, format) => render({ outcome, body, command: "demo" }, format);

const PIECES = ["::error::x", "##[error]", "\n", " ", "\u001b[2J", "<img src=x>", "[a](http://b)", "`", "|", "\\", '"'];
const outside = fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }).map((pieces) => pieces.join(""));

/** Every kind that takes outside text, each where it may start a line. */
const everywhere = (text) =>
  model.stack(
    ...[String, model.code, model.prose, model.place, model.warning, model.heading, model.strong].map((kind) =>
      kind(text),
    ),
    model.listed(text, [text, model.lines(text, model.bullets([text]))]),
    model.facts({ Label: text }),
    model.table(["A", "B"], [[text, model.code(text)]]),
    model.details(text, model.output(text, text), { look: "finding", id: text }),
    model.excerpt({ caption: text, file: "a.js", text, firstLine: 1 }),
    model.edit({ file: text, old: text, new: "" }),
    model.link(text, text),
  );

test("outside text is never a command in a log, nor markup in Markdown or on a page", async () => {
  const markdown = new MarkdownIt({ html: true });
  const holds = fc.asyncProperty(outside, async (text) => {
    const body = everywhere(text);
    const printed = await draw(body, "text");
    expect(printed).not.toMatch(/^\s*::error|##\[/m);
    expect(printed).not.toContain("\u001b");
    expect(markdown.render(await draw(body, "markdown"))).not.toMatch(/<img|<a /);
    expect(await draw(body, "html")).not.toMatch(/<img|<a /);
  });
  await fc.assert(holds, { numRuns: 300, seed: 13 });
});

test("what is empty is left out with its title, and each medium gets its own", async () => {
  const body = model.stack(
    model.listed("Nothing:", [null, ""]),
    model.listed("Found:", [["a", model.inTerminal(" here"), model.inMarkdown(" there"), model.onPage(" yonder")]]),
  );
  expect(await draw(body, "text")).toBe("Found:\n  a here");
  expect(await draw(body, "markdown")).toBe("## Found\n\n- a there");
  const page = await draw(body, "html");
  expect([page.includes("<li>a yonder</li>"), page.includes("Nothing")]).toEqual([true, false]);
});
