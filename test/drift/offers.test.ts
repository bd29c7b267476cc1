import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readOffers } from "../../src/drift/facts/offers/offers.ts";

/** The offers of the kinds named, each as `owner.name=value (visibility)`. */
async function offered(path, text, kinds) {
  const { offers } = await readOffers(path, text);
  return offers
    .filter(({ kind }) => kinds.split(" ").includes(kind))
    .map(({ owner, name, value, visibility }) =>
      [owner && `${owner}.`, name, value && `=${value}`, visibility && ` (${visibility})`].join(""),
    );
}

const DEFINITIONS = "function type variable";

const CASES = [
  [
    "a.ts",
    DEFINITIONS,
    "function a() { const x = 1; function b() {} }\nfunction c() {}\nexport { c };\nexport class D { #e; private f() {} g() {} }",
    ["a (private)", "b (local)", "c", "D", "D.e (private)", "D.f (private)", "D.g"],
  ],
  [
    "a.js",
    DEFINITIONS,
    "const b = require('b');\nfunction a() {}\nfunction c() {}\nmodule.exports = { a, b };",
    ["a", "c (private)", "b"],
  ],
  [
    "a.rs",
    "function variable",
    "pub fn a() {}\nfn b() {}\npub enum E { V }\npub use x::{c, d as e};\n#[cfg(test)]\nmod t {\n  pub fn t() {}\n}",
    ["a", "b (private)", "E.V", "c", "e"],
  ],
  [
    "a.rb",
    "function",
    "class A\n  def a; end\n  private\n  def b; end\nend\nclass B\n  def c; end\nend",
    ["A.a", "A.b (private)", "B.c"],
  ],
  [
    "kit/__init__.py",
    DEFINITIONS,
    "from os import sep\nfrom .a import (b,\n  c as d)\ndef _e(): pass",
    ["b", "d", "_e (private)"],
  ],
  [
    "a.vue",
    "function key",
    '<template>function no() {}</template>\n<script setup lang="ts">\ndefineProps({ size: { default: 2 } })\nfunction yes() {}\n</script>',
    ["size=2", "yes"],
  ],
  [
    "a.kt",
    DEFINITIONS,
    'class Box(val id: Int, size: Int) : Base() {\n  var label: String = "a"\n  private fun b() { val local = 1 }\n  companion object {\n    fun of() = Box(1)\n  }\n}\nenum class E { A, B(1); }\nfun <T> List<T>.second(): T = this[1]',
    [
      "Box",
      "Box.id",
      "Box.getId",
      'Box.label="a"',
      "Box.getLabel",
      "Box.setLabel",
      "Box.b (private)",
      "Box.of",
      "E",
      "E.A",
      "E.B",
      "List.second",
    ],
  ],
  [
    "a.swift",
    DEFINITIONS,
    "public enum Action {\n  case edit(String), save\n  var id: Int {\n    switch self { case .save: return 1 }\n  }\n}\nextension Store {\n  public static func make<T>(\n    _ a: T\n  ) -> Store\n  where T: P { let x = 1 }\n}",
    ["Action", "Action.edit", "Action.save", "Action.id", "Store.make"],
  ],
  [
    "a.py",
    "parameter",
    "class A:\n  def __init__(self, a: Dict[str, int], *, b=(1, 2), **kw):\n    kw.pop('c')",
    ["A.a", "A.b=(1, 2)", "A.c"],
  ],
  [
    "a.js",
    "parameter",
    "function f(a, { b = 1, c }, options) { options.d; options.e = 1; }",
    ["f.a", "f.b=1", "f.c", "f.options", "f.d"],
  ],
  ["a.java", "parameter", "class A { void f(final Map<String, Integer> a, int... b) {} }", ["f.a", "f.b"]],
  ["a.rb", "parameter", "def f(a, b: 2)\nend\ndef g\n  h(c)\nend", ["f.a", "f.b=2"]],
  [
    "a.js",
    "flag",
    'cli.option("-o, --out <file>", "Where", "a.txt");\nspawn("git", ["--force"]);\nthrow new Error("Try --other next");\nif (arg === "--quiet") {}',
    ['--out="a.txt"', "--quiet"],
  ],
  [
    "a.py",
    "flag",
    `parser.add_argument("--a ${"A ".repeat(45)}!")\nparser.add_argument("--b/--no-b")`,
    ["--b", "--no-b"],
  ],
  ["a.js", "flag", 'parseArgs({ options: { "dry-run": { type: "boolean", default: false } } });', ["--dry-run=false"]],
  [
    "a.go",
    "flag command",
    'package a\nfunc New() {\n  c := &cobra.Command{Use: "build [dir]", Aliases: []string{"b"}}\n  c.Flags().IntVarP(&n, "jobs", "j", 4, "How many")\n  git.Run(ctx, "describe", "--tags")\n}',
    ["build", "b", "New.--jobs=4"],
  ],
  [
    "a.py",
    "flag command",
    "import typer\n@app.command()\ndef prune_all(path: str, dry_run: bool = False): pass",
    ["prune-all", "prune_all.--dry-run"],
  ],
  [
    "a.sh",
    "flag env command",
    'OWN=1\necho $OWN ${KIT_HOME:-/opt} $(git rev-parse --short)\ncase "$1" in\n  -v|--verbose) ;;\n  start|up) ;;\nesac',
    ["KIT_HOME=/opt", "--verbose", "start", "up"],
  ],
  [
    "a.rs",
    "flag env command",
    '#[derive(Args)]\nstruct A {\n  #[arg(long, env = "KIT_DRY")]\n  dry_run: bool,\n  #[arg(long = "out", default_value = "x")]\n  file: String,\n  path: String,\n}\n#[derive(Subcommand)]\nenum C { PruneAll }',
    ["KIT_DRY", "A.--dry-run", "A.KIT_DRY", 'A.--out="x"', "C.prune-all"],
  ],
  [
    "a.js",
    "env",
    'process.env.KIT_PORT ?? 80;\nconst { KIT_A } = process.env;\nprocess.env.KIT_SET = "1";\n// process.env.KIT_OLD',
    ["KIT_PORT=80", "KIT_A"],
  ],
  [
    "a.go",
    "key",
    'package a\ntype S struct {\n  A int `yaml:"crate_size,omitempty" default:"3"`\n  B int `yaml:"-"`\n  Name int `yaml:",omitempty"`\n}',
    ['S.crate_size="3"', "S.name"],
  ],
  [
    "a.rs",
    "key",
    '#[derive(Deserialize)]\n#[serde(rename_all = "kebab-case")]\nstruct S {\n  max_size: u8,\n  #[serde(rename = "b", alias = "c")]\n  a: u8,\n  #[serde(skip)]\n  d: u8,\n}\nstruct T { e: u8 }',
    ["S.max-size", "S.b", "S.c"],
  ],
  [
    "a.ts",
    "key",
    'const config = z.object({ port: z.number().default(80), log: z.object({ level: z.string().default("a") }) });',
    ["config.port=80", "config.log", 'log.level="a"'],
  ],
  [
    "schema.json",
    "key",
    '{"type":"object","properties":{"a":{"type":"object","properties":{"b-c":{"default":1}}}}}',
    ["a", "a.b-c=1"],
  ],
  [
    "a.js",
    "key",
    'const defaults = { retryLimit: 3 };\nconst other = { no: 1 };\nconfig.get("log.level", "info");',
    ["defaults.retryLimit=3", 'log.level="info"'],
  ],
  [
    "a.py",
    "key env",
    'class S(BaseSettings):\n  model_config = dict(env_prefix="KIT_")\n  port: int = Field(80)',
    ["S.port=80", "S.KIT_PORT=80"],
  ],
  ["action.yml", "key", "name: a\ninputs:\n  token:\n    default: x", ['inputs.token="x"']],
  [
    "a.go",
    "registered",
    'package a\nvar words = []string{"just_a_word"}\nfunc I() {\n  register("fetch_crate", nil)\n  t.Funcs(template.FuncMap{"toSlice": f})\n  print("other")\n}',
    ["fetch_crate", "toSlice"],
  ],
  [
    "a.h",
    "switch",
    "#ifndef A_H\n#define A_H\n#if defined(KIT_FAST) && !defined(_WIN32)\n#endif\n#endif",
    ["KIT_FAST"],
  ],
  ["CMakeLists.txt", "switch", 'option(KIT_DOCS "Docs" ON)\n#[[\noption(KIT_OLD "Old" ON)\n]]', ["KIT_DOCS=ON"]],
  ["rules.mk", "script", ".PHONY: a\nX := 1\na b: c\n\techo", ["make.a=c\n\techo", "make.b=c\n\techo"]],
  ["justfile", "script", 'x := "1"\nbuild mode="a":\n  cc', ["just.build=cc"]],
  [
    "package.json",
    "package program dependency requirement",
    '{"name":"@a/kit","bin":"x.js","dependencies":{"b":"1"},"engines":{"node":"^20.9 || ^18.18.0"}}',
    ["@a/kit", "kit", "b", "node=18.18.0"],
  ],
  [
    "pyproject.toml",
    "extra dependency requirement",
    '[project]\nrequires-python="!=3.8.*,>=3.9,<4"\n[project.optional-dependencies]\ndraw=["x>=1"]',
    ["python=3.9", "draw", "x"],
  ],
  [
    "setup.py",
    "package extra dependency requirement",
    'EXTRAS = {"draw": ["x>=1"]}\nsetup(name="kit", extras_require=EXTRAS, python_requires=">=3.8")',
    ["draw", "x", "kit", "python=3.8"],
  ],
  [
    "setup.cfg",
    "extra dependency",
    "[options]\ninstall_requires =\n  a>=1\n  b\n[options.extras_require]\ndraw = c",
    ["a", "b", "draw", "c"],
  ],
  [
    "Cargo.toml",
    "extra requirement",
    '[package]\nrust-version="1.70"\n[dependencies]\na={optional=true}\nb={optional=true}\n[features]\nc=["dep:b"]',
    ["rust=1.70", "a", "c"],
  ],
  ["go.mod", "package requirement", "module a.io/kit/v2\n\ngo 1.23.0\n", ["a.io/kit/v2", "go=1.23.0"]],
  [
    "kit.gemspec",
    "package dependency requirement",
    's.name = "kit"\ns.add_dependency "rack", "~> 3"\ns.required_ruby_version = ">= 3.1"',
    ["kit", "rack", "ruby=3.1"],
  ],
  [
    "pom.xml",
    "package dependency requirement",
    "<parent><artifactId>p</artifactId></parent><artifactId>kit</artifactId><java.version>1.8</java.version><dependencies><dependency><artifactId>d</artifactId></dependency></dependencies>",
    ["kit", "java=8", "d"],
  ],
  [
    "build.gradle",
    "dependency requirement",
    "sourceCompatibility = JavaVersion.VERSION_17\nimplementation 'a.b:c:1'",
    ["java=17", "c"],
  ],
];

test.each(CASES)("%s offers its %s", async (path, kinds, text, expected) => {
  expect(await offered(path, text, kinds)).toEqual(expected);
});

describe("deprecation", () => {
  test.each([
    ["a.py", '@deprecated("use open_pack")\ndef load(): pass\ndef other(): pass', { load: "open_pack" }],
    ["a.py", 'def load():\n  warn("load is deprecated", DeprecationWarning)', { load: null }],
    ["a.py", 'def load():\n  """Load.\n\n  .. deprecated:: 2\n     Use :func:`read` instead.\n  """', { load: "read" }],
    ["a.py", 'def load(a=None):\n  if a:\n    warn("load(a) is deprecated", DeprecationWarning)', {}],
    [
      "a.py",
      '@deprecated_args("a")\ndef load(a):\n  """Load.\n\n  Parameters\n  ---\n  a\n    .. deprecated:: 2\n  """',
      {},
    ],
    ["a.ts", "/** @deprecated Use {@link Box.open} instead. */\nexport class A { b() {} }", { A: "Box.open" }],
    ["a.ts", "/** Lists what is deprecated. */\nexport function a() {}", {}],
    [
      "a.go",
      'package a\ntype S struct {\n  Repo string `yaml:"repo"` // Deprecated: use Repos instead.\n  Repos []string `yaml:"repos"`\n}',
      { Repo: "Repos", repo: "repos" },
    ],
    [
      "a.go",
      'package a\nfunc f() {\n  c.Flags().Bool("old", false, "Old")\n  c.Flags().MarkDeprecated("old", "use --skip=old instead")\n}',
      { "--old": "--skip=old" },
    ],
    ["a.rs", '#[deprecated(note = "use `open`")]\npub fn load() {}', { load: "open" }],
    ["a.kt", '@Deprecated("Gone", ReplaceWith("open()"))\nfun load() {}', { load: "open" }],
    [
      "a.swift",
      '@available(*, deprecated, renamed: "open")\nfunc load() {}\n@available(iOS, deprecated: 99)\nfunc b() {}',
      { load: "open" },
    ],
    ["a.cs", 'class A {\n  [Obsolete("Use Open instead")]\n  public void Load() {}\n}', { Load: "Open" }],
    ["a.rb", "class A\n  def load; end\n  deprecate :load, :open, 2030, 1\nend", { load: "open" }],
    ["a.json", '{"type":"object","properties":{"a":{"properties":{"b":{"deprecated":true}}}}}', { b: null }],
  ])("in %s: %s", async (path, text, expected) => {
    const marked = (await readOffers(path, text)).offers.filter(({ deprecated }) => deprecated);
    expect(Object.fromEntries(marked.map(({ name, deprecated }) => [name, deprecated.successor]))).toEqual(expected);
  });
});

test("a function that takes any keyword is open, and so is its class", async () => {
  const { offers } = await readOffers("a.py", "class A:\n  def __init__(self, **kw): pass\ndef b(*args): pass");
  expect(offers.filter(({ isOpen }) => isOpen).map(({ name }) => name)).toEqual(["A", "__init__"]);
});

test.each([
  ["a.ts", 'import a from "x";\n// import "no"\nconst b = await import("./y.ts");', ["x", "./y.ts"]],
  ["a.go", 'package a\nimport (\n\t"os"\n\tb "a.io/b"\n)', ["os", "a.io/b"]],
  ["Makefile", "include a.mk $(wildcard mk/*.mk)", ["a.mk", "$(wildcard mk/*.mk)"]],
])("%s lists its imports", async (path, text, imports) => {
  expect((await readOffers(path, text)).imports).toEqual(imports);
});

test("only a header makes a file generated", async () => {
  const notice = "This file is generated. Do not edit.";
  expect((await readOffers("a.py", `# ${notice}\nx = 1`)).isGenerated).toBe(true);
  expect((await readOffers("a.py", `HEADER = "# ${notice}"`)).isGenerated).toBe(false);
});

test("settings that nest without end are read to a depth", async () => {
  const text = `const defaults = ${"{ a: ".repeat(40)}1${" }".repeat(40)}`.replace(/a(?=:)/g, (_, at) => `a${at}`);
  expect(await offered("a.js", text, "key")).toHaveLength(11);
});

test("a byte order mark and CRLF change nothing", async () => {
  for (const [path, , text] of CASES) {
    expect(await readOffers(path, `\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(await readOffers(path, text));
  }
});

test("a file that is cut anywhere gives plain JSON, with lines that exist", async () => {
  const cuts = fc.asyncProperty(fc.constantFrom(...CASES), fc.nat(), fc.nat(), async ([path, , whole], a, b) => {
    const text = whole.slice(0, a % whole.length) + whole.slice(b % whole.length);
    const result = await readOffers(path, text);
    expect(JSON.parse(JSON.stringify(result))).toStrictEqual(result);
    expect(result.offers.filter(({ line }) => line < 1 || line > text.split("\n").length)).toEqual([]);
  });
  await fc.assert(cuts, { seed: 1, numRuns: 200 });
});
