import fc from "fast-check";
import { expect, test } from "vitest";
import { readManifest } from "../../src/project/manifest.ts";
import { findFrontMatter } from "../../src/text/front-matter.ts";
import { redact } from "../../src/text/redact.ts";
import { joinWords, splitCommands } from "../../src/text/words.ts";

const textsOf = (script) =>
  splitCommands(script).map(({ words, isPiped }) => [...(isPiped ? ["|"] : []), ...words.map(({ text }) => text)]);

test("a script is split at its operators, but not inside quotes, redirections or comments", () => {
  expect(textsOf(`cd a&&npm test 2>&1 |\n tail \\\n -5 # x; y\necho "a;b" it's&>log`)).toEqual([
    ["cd", "a"],
    ["npm", "test", "2>&1"],
    ["|", "tail", "-5"],
    ["echo", "a;b", "it's&>log"],
  ]);
});

test("commands that were quoted and joined come apart as they were", () => {
  const commands = fc.array(fc.array(fc.string(), { minLength: 1 }));
  fc.assert(fc.property(commands, (all) => void expect(textsOf(all.map(joinWords).join(" && "))).toEqual(all)));
});

test.each([
  ["---\na: 1\n---\nbody", { language: "yaml", whole: "---\na: 1\n---", source: "\na: 1" }],
  ["---\n---\nbody\n---\n", { language: "yaml", whole: "---\n---", source: "" }],
  ["+++\na = 1\n+++", { language: "toml", whole: "+++\na = 1\n+++", source: "\na = 1" }],
  ["---\na: 1\n", null],
  ["text\n---\na: 1\n---", null],
])("the front matter of %j", (text, expected) => expect(findFrontMatter(text)).toEqual(expected));

test.each([
  [
    "package.json",
    '{"name":"@o/a","bin":"x.js","author":{"name":"b"},"devDependencies":{"c":"*"}}',
    "@o/a",
    ["a"],
    ["c"],
  ],
  ["Cargo.toml", "[[bin]]\nname='p'\n[package]\nname='a'\n[dependencies.c]\nversion='1'", "a", ["p"], ["c"]],
  ["pyproject.toml", "[project]\nname='a'\ndependencies=['c[x] >=1']\nscripts={p='a:main'}", "a", ["p"], ["c"]],
  ["go.mod", "module x/a\nrequire x/b v1.0.0\nrequire (\n\tx/c v0.1.0 // indirect\n)\n", "x/a", [], ["x/b", "x/c"]],
])("what %s declares", (path, text, name, programs, dependencies) => {
  expect(readManifest(`sub/${path}`, text)).toMatchObject({ name, programs, dependencies });
});

test("a manifest that cannot be parsed is told from an empty one", () => {
  expect([readManifest("package.json", "{"), readManifest("Cargo.toml", "[")]).toEqual([null, null]);
  expect(readManifest("package.json", "{}").scripts.size).toBe(0);
});

test("a known secret goes wherever it stands, and a word that holds it stays", () => {
  expect(redact(String.raw`admin administer \nadmin xp4s+sx`, ["admin", "p4s+s", "a"])).toBe(
    String.raw`[redacted] administer \n[redacted] x[redacted]x`,
  );
});
