import fc from "fast-check";
import { expect, test } from "vitest";
import { mentionsIn } from "../../src/drift/docs.ts";
import { formatOf } from "../../src/drift/formats/formats.ts";
import { readIssue } from "../../src/drift/reading/issue.ts";

const PIECES = [
  ...[
    "`",
    "``",
    "```",
    "```sh\n",
    "```ts\n",
    "\n",
    "\n\n",
    " ",
    "    ",
    "# ",
    "- ",
    "> ",
    "|",
    "|-|-|\n",
    "<!--",
    "-->",
  ],
  ...["[", "](", ")", "(", "<code>", "</code>", "é", "😀", "\\", "../", "/", ".", "=", "$", '"', "%", "#"],
  ...["parseConfig", "Cache.flush()", "src/a.ts", "--dry-run", "APP_URL", "npm run lint", "make docs", "https://a.b/c"],
];
const markdown = fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: "max" }).map((pieces) => pieces.join(""));

test("every reference of a page stands at the place that is given for it", () => {
  const isPlaced = (text, path) => {
    for (const { reference, offset } of mentionsIn(text, formatOf(path).outline(text))) {
      expect(text.replaceAll("\n", " ").slice(offset, offset + reference.text.length)).toBe(reference.text);
    }
  };
  fc.assert(fc.property(markdown, fc.constantFrom("a.md", "a.mdx", "a.rst", "a.adoc"), isPlaced), {
    seed: 1,
    numRuns: 2000,
  });
});

test("no text gives an issue a path that climbs, or a name that is not an identifier", () => {
  const isValid = (text) => {
    for (const reference of readIssue(text, null)) {
      if (reference.kind === "path") expect(reference.text.split("/")).not.toContain("..");
      if (reference.kind === "symbol") expect(reference.name).toMatch(/^[\p{L}\p{N}_$]{1,64}$/u);
    }
  };
  fc.assert(fc.property(markdown, isValid), { seed: 1, numRuns: 2000 });
});

test("an issue's flags are read outside code too, with the tool that they go to", () => {
  const flags = readIssue("--dry-run writes files\nI then ran git push --force.", null);

  expect(flags).toEqual([
    { kind: "flag", text: "--dry-run", program: null },
    { kind: "flag", text: "--force", program: "git" },
  ]);
});
