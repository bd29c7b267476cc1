import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { readScanMarker, writeScanMarker } from "../../src/github/scan-marker.ts";
import { isDuplicateByRule } from "../../src/scan/dedupe/rule.ts";
import { renderIssueBody } from "../../src/scan/filing/body.ts";
import { signalbox } from "../support/cli.ts";
import { tempFolder } from "../support/repo.ts";

describe("the duplicate rule", () => {
  const finding = { paths: ["src/cart.js"], type: "logic", claim: "The café total skips items. So it is low." };
  const issue = { title: "Cafe TOTAL skips items", body: "## Problem\n\n`src/cart.js:3`", labels: ["logic"] };
  const matches = (ours, theirs, threshold = 0.5) =>
    isDuplicateByRule({ ...finding, ...ours }, { ...issue, ...theirs }, threshold);

  test.each([
    ["all three parts", {}, {}, true],
    ["the type as a word of the opening", {}, { labels: [], body: "logic src/cart.js" }, true],
    ["another type", { type: "security" }, {}, false],
    ["the type inside a longer word", {}, { labels: [], body: "illogical src/cart.js" }, false],
    ["a path inside a longer token", {}, { body: "src/cart.json" }, false],
    ["only one of two paths", { paths: ["src/cart.js", "web/page.js"] }, {}, false],
    ["a path after the opening", {}, { body: `${"a ".repeat(100)}src/cart.js` }, false],
    ["other words", { claim: "Rounding loses cents." }, {}, false],
  ])("with %s", (_name, ours, theirs, expected) => {
    expect(matches(ours, theirs)).toBe(expected);
  });

  test("never matches two texts that have no words left", () => {
    expect(matches({ paths: ["a"], claim: "It is." }, { title: "a", body: "" }, 0)).toBe(false);
  });
});

describe("the issue body", () => {
  const render = (input) => signalbox(tempFolder(), ["scan", "render", "--payload", "-"], { input });

  test("is keel's, with its fallbacks", async () => {
    const { stdout } = await render(
      '{"problem": " It is low. ", "location": "a.js:3", "evidence": "", "regression_of": 7}',
    );
    const sections = [
      "## Problem\n\nIt is low.",
      "## Location\n\n`a.js:3`",
      "## Severity\n\nminor — no justification recorded",
      "## Evidence\n\n```\nnone provided\n```",
      "## Suggested fix\n\nnone proposed",
      "Found by keel scan.\n\n<!-- keel.scan-finding.v1 -->\n\nregression-of: #7\n",
    ];
    expect(stdout).toBe(sections.join("\n\n"));
  });

  test("drops colour codes, and warns of a key that it does not know", async () => {
    const { stdout, stderr } = await render(
      JSON.stringify({ evidence: "\u001b[31mgot 0\u001b[0m", suggestedFix: "x" }),
    );
    expect(stdout).toContain("```\ngot 0\n```");
    expect(stderr).toContain("unknown key suggestedFix is ignored");
  });

  test("names a payload's mistake", async () => {
    const { code, stderr } = await render('{\n"regression_of": "seven"}');
    expect([code, stderr]).toEqual([1, expect.stringContaining("stdin:2: regression_of: expected an issue's number")]);
  });

  test("keeps its headings and its marker, whatever the finding says", () => {
    const pieces = [
      "\n",
      "\n\n",
      "```",
      "~~~",
      "`",
      "# ",
      "<!--",
      "-->",
      "<b>",
      "---",
      "\\",
      "    ",
      "> ",
      "- ",
      "[a](b)",
      "x",
    ];
    const text = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(""));
    const payload = fc.record({
      problem: text,
      location: text,
      justification: text,
      evidence: text,
      suggested_fix: text,
    });
    const markdown = new MarkdownIt({ html: true });
    fc.assert(
      fc.property(payload, (fields) => {
        const marker = {
          type: "logic",
          file: fields.location,
          definition: null,
          code: "c",
          line: 1,
          end_line: 1,
          commit: "a".repeat(40),
          run: "r",
        };
        const body = renderIssueBody(fields, writeScanMarker(marker));
        const html = markdown.render(body);
        expect(html.match(/<h\d>|<!--|<b>|<a /g)).toEqual([...Array(5).fill("<h2>"), "<!--", "<!--"]);
        expect(readScanMarker(body)).toEqual({ version: 1, ...marker });
      }),
      { numRuns: 1000 },
    );
  });
});
