import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Sources } from "../../src/drift/sources.ts";
import { fingerprintFile, fingerprintOf } from "../../src/drift/specs/fingerprint.ts";
import { partsOf } from "../../src/drift/specs/parts.ts";
import { qualifiedName } from "../../src/syntax/definitions.ts";
import { tokensIn } from "../../src/syntax/tokens.ts";
import { plain, samples } from "./samples.ts";

// Each text is its own blob id.
const sources = new Sources({ text: async (id) => id });
const whole = (path, id) => fingerprintFile(sources, { path, id });

async function changedParts(path, before, after) {
  const [old, now] = [await sources.parse({ path, id: before }), await sources.parse({ path, id: after })];
  const state = (part, parsed) => fingerprintOf(part.find(parsed).map((span) => tokensIn(parsed.tokens, span)));
  const parts = partsOf({ file: path, symbols: ["total"], lines: null }, old, now);
  return parts.filter((part) => state(part, old) !== state(part, now)).map(({ name }) => name.split(".").at(-1));
}

describe.each(Object.entries(samples))("%s", (path, { code, comment, defines }) => {
  const gaps = fc.infiniteStream(fc.constantFrom("", " ", "   ", "\n          "));
  const endings = fc.infiniteStream(
    fc.constantFrom("", "  ", "\n", ` ${comment} total's LIMIT is "5`, ` ${comment} f(x);`),
  );
  const layouts = fc
    .tuple(gaps, endings)
    .map(([gap, ending]) =>
      code.replace(/<p·/, "<p ·").replace(/[·¶]/g, (mark) => (mark === "·" ? gap : ending).next().value),
    );
  const original = plain(code.replace(/<p·/, "<p "));

  test("has its definitions found", async () => {
    const { definitions } = await sources.parse({ path, id: original });
    expect(definitions.map(qualifiedName).join(" ")).toBe(defines);
  });

  test("does not drift with any layout or comments", () =>
    fc.assert(
      fc.asyncProperty(layouts, async (text) => {
        expect(await whole(path, text)).toBe(await whole(path, original));
        expect(await changedParts(path, original, text)).toEqual([]);
      }),
      { numRuns: 25 },
    ));

  test("drifts with an edit to the definition or to what it uses, and with no other", () =>
    fc.assert(
      fc.asyncProperty(layouts, async (text) => {
        const edits = [
          [" + ", " - ", ["total"]],
          ["10", "11", ["LIMIT"]],
          ["77", "78", []],
        ];
        for (const [from, to, expected] of edits) {
          expect(await changedParts(path, original, text.replace(from, to))).toEqual(expected);
          expect(await whole(path, text.replace(from, to))).not.toBe(await whole(path, original));
        }
      }),
      { numRuns: 10 },
    ));
});

test.each([
  ["a.ts", "const a = { 'b': 'it\\'s', c: x => x };", 'const a = {\n  b: "it\'s",\n  c: (x) => x,\n}'],
  ["a.ts", "type A = B | C; interface D { a: 1, b: 2 }", "type A =\n  | B\n  | C\ninterface D { a: 1; b: 2; }"],
  ["a.js", "x = new Foo; y = [.5, 1.50, 1E+3, 0XAB, /a/mg]", "x = new Foo(); y = [0.5, 1.5, 1e3, 0xab, /a/gm]"],
  ["a.js", "x = a || (b || c)", "x = a || b || c"],
  ["a.js", "x = html`<p> ${a}</p>`", "x = html`\n  <p>\n ${a}</p>`"],
  [
    "a.ts",
    'import { b, a } from "x";\nimport c from "c";\nf();',
    'import c from "c";\nimport { a, b } from "x";\nf();',
  ],
  ["a.tsx", "x = <p a='1'>one two <b /></p>", 'x = (\n  <p a="1">\n    one\n    two{" "}\n    <b />\n  </p>\n)'],
  [
    "a.py",
    "class A():\n  x: L[a] | L[b] = u'a'",
    'class A:\n    """Doc."""\n    x: (\n        L[a] | L[b]\n    ) = "a"\n',
  ],
  ["a.py", "from a import b, c\nx = 1 + \\\n  2", "from a import (\n    b,\n    c,\n)\nx = (1 + 2)"],
  ["a.rs", "fn f() { match a { Some(x) => g(x), } }", "fn f() { match a { Some(\n x,\n) => { g(x) } } }"],
  ["a.py", "x = ('a ' \n 'b')", 'x = "a b"'],
  ["a.rs", "use b::{d, c};\nuse a::e;", "use a::e;\nuse b::{c, d};"],
  [
    "a.go",
    'package a\nimport (\n"b"\n"a"\n)\nvar x = f(1, 2)',
    'package a\nimport (\n"a"\n"b"\n)\nvar x = f(\n1,\n2,\n)',
  ],
  ["a.c", "#define A(x) (x+1)\n", "#define A(x) \\\n  (x + 1)\n"],
  ["a.rb", "x = ['a', 1]", 'x = [\n  "a",\n  1,\n]'],
  ["a.sh", "if a; then b; fi", "if a\nthen\n  b\nfi"],
  ["a.vue", "<script>f('a', 1);</script>", '<script>\nf(\n  "a",\n  1,\n)\n</script><!-- note -->'],
  ["a.json", '{"a":[1]}', '{\n  "a": [ 1 ]\n}\n'],
  ["a.yaml", "a: [1, 'b']", "# note\na:\n  - 1\n  - b\n"],
  ["a.md", "One two\nthree.", "One\ntwo three. <!-- note -->\n"],
])("a formatter's work on %s is no change: %j", async (path, before, after) => {
  expect(await whole(path, after)).toBe(await whole(path, before));
});

test.each([
  ["a.ts", "x = (a + b) * c", "x = a + b * c"],
  ["a.ts", "x = a && (b || c)", "x = a && b || c"],
  ["a.ts", "x = 'a b'", "x = 'a  b'"],
  ["a.ts", "x = `a ${b}`", "x = `a  ${b}`"],
  ["a.ts", "x = 'http://a'", "x = 'http://b'"],
  ["a.ts", "x = 10", "x = 1"],
  ["a.ts", 'import { a as b } from "x";', 'import { b as a } from "x";'],
  ["a.js", "function f() { return a }", "function f() { return\na }"],
  ["a.js", "if (a); b()", "if (a) b()"],
  ["a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()"],
  ["a.py", "x = (1,)", "x = (1)"],
  ["a.py", "x = 1.0", "x = 1"],
  ["a.py", "x = 'a\\nb'", "x = 'a\\nc'"],
  ["a.py", "x = f'{a} b'", "x = f'{a}  b'"],
  ["a.py", "x = 'a'", "x = b'a'"],
  ["a.go", 'package a\nvar x = "a b"', 'package a\nvar x = "a  b"'],
  ["a.rs", "fn f() -> u8 { g() }", "fn f() -> u8 { g(); }"],
  ["a.c", "#define A a b\n", "#define A ab\n"],
  ["a.rb", "x = 'a#{b}'", 'x = "a#{b}"'],
  ["a.rb", "x = <<~A\n  one\nA\n", "x = <<~A\n  two\nA\n"],
  ["a.php", "<?php $x = '$a';", '<?php $x = "$a";'],
  ["a.sh", "cat <<A\none\nA\n", "cat <<A\ntwo\nA\n"],
  ["a.sh", 'rm "$a"', "rm $a"],
  ["a.sh", 'rm "$a"/b', 'rm "$a" /b'],
  ["a.yaml", "a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2"],
])("a small edit to %s is a change: %j", async (path, before, after) => {
  expect(await whole(path, after)).not.toBe(await whole(path, before));
});

// Users commit these in accepted.json. If one has to change, so does that file's format_version.
test("fingerprints stay as they are", async () => {
  const files = [...Object.entries(samples).map(([path, { code }]) => [path, plain(code.replace(/<p·/, "<p "))])];
  files.push(["a.json", '{"a":1}'], ["a.yaml", "a: 1"], ["a.md", "One."], ["a.ts", 'import a from "a";\na();']);
  const lines = await Promise.all(files.map(async ([path, text]) => `${path} ${await whole(path, text)}`));
  expect(lines).toMatchInlineSnapshot(`
    [
      "cart.ts af528adfd7fbc83a",
      "cart.tsx a504136ad4a6acac",
      "cart.js cf339ca46565b2fd",
      "cart.py e0e234c969d955ad",
      "cart.go f6c7890d42da6a1a",
      "cart.rs 3d9eab55ca4d53cd",
      "Cart.java 26e113fafcec48ab",
      "cart.c 04d7bb71b46249f9",
      "cart.cpp cd8416a3c5de26a8",
      "Cart.cs c4e84a30c7c81e9c",
      "cart.rb e86eadf295807c7e",
      "cart.php 62066c4d44e0969f",
      "cart.sh ff6036bc75918207",
      "Cart.kt 0c1137a88b35cdf5",
      "a.json 015abd7f5cc57a2d",
      "a.yaml b713f6d2a989e907",
      "a.md 70277bfc409b5021",
      "a.ts ade2c1cdb7815705",
    ]
  `);
});
