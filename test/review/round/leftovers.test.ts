import { describe, expect, it } from "vitest";
import { createRepo } from "../../support/repo.ts";
import { review } from "./support.ts";

async function leftovers(before, after) {
  const repo = createRepo(before);
  repo.git("checkout", "--quiet", "-b", "topic");
  repo.commit("Tidy up", after);
  const { code, result, roles } = await review(repo, {}, [
    "--directions",
    "critical",
    "--lanes",
    "1",
    "--test-timeout",
    "0",
  ]);
  expect(roles).toEqual(["lane"]);
  const places = result.findings.map(({ file, line, severity }) => `${severity} ${file}:${line}`).sort();
  return { code, places, findings: result.findings };
}

const loader = (name) =>
  `export function ${name}(text) {\n  const rows = text.split("\\n");\n  return Object.fromEntries(rows.map((row) => row.split("=")));\n}\n`;

describe("leftovers", () => {
  it("finds a renamed name in code, fixtures and docs, with no model", async () => {
    const { code, places, findings } = await leftovers(
      {
        "src/config.js": loader("parseConfig"),
        "src/main.js": '// Starts.\nimport { parseConfig } from "./config.js";\nparseConfig("");\n',
        "src/note.js": "// parseConfig was slow.\nexport const note = 1;\n",
        "test/fixtures/hooks.json": '{ "call": "parseConfig" }\n',
        "README.md": "# App\n\nCall `parseConfig` first.\n",
        "CHANGELOG.md": "Added `parseConfig`.\n",
      },
      { "src/config.js": loader("loadConfig") },
    );
    expect([code, places]).toEqual([
      2,
      ["MAJOR src/main.js:2", "MINOR README.md:3", "MINOR test/fixtures/hooks.json:1"],
    ]);
    expect(findings.find(({ file }) => file === "README.md")).toMatchObject({
      direction: "contracts",
      source: "leftover",
      disposition: "confirmed",
      fix: "Change it to loadConfig.",
    });
  });

  it("finds a path that is gone in imports, config and docs", async () => {
    const helpers = "def clamp(n):\n    return max(0, n)\n";
    const { places } = await leftovers(
      {
        "src/config.ts": loader("parse"),
        "src/main.ts": 'import { parse } from "./config.js";\n',
        "other/config.ts": "export const a = 1;\n",
        "other/main.ts": 'import { a } from "./config.js";\n',
        "pkg/__init__.py": "",
        "pkg/helpers.py": helpers,
        "pkg/outside.py": "import helpers\n",
        "pkg/app.py": "import os\nfrom .helpers import clamp\n",
        "scripts/ship.sh": "echo ship\n",
        ".github/workflows/ci.yml": "steps:\n  - run: sh scripts/ship.sh\n",
        "docs/guide.md": "Run [the script](../scripts/ship.sh).\n",
      },
      { "src/config.ts": null, "src/settings.ts": loader("parse"), "pkg/helpers.py": null, "scripts/ship.sh": null },
    );
    expect(places).toEqual([
      "MAJOR pkg/app.py:2",
      "MAJOR src/main.ts:1",
      "MINOR .github/workflows/ci.yml:2",
      "MINOR docs/guide.md:1",
    ]);
  });

  it("finds uses in the same file, through a module, and of a method", async () => {
    const { places } = await leftovers(
      {
        "a.js": "function addTax(n) {\n  return n * 1.2;\n}\n\nexports.total = (n) => addTax(n);\n",
        "shop/prices.py":
          "def net(n):\n    return n\n\n\nclass Cart:\n    def add_item(self):\n        pass\n\n    def size(self):\n        return 0\n",
        "shop/app.py": "from shop.prices import Cart\n\nCart().add_item()\n",
        "shop/cli.py": "from shop import prices\n\nprint(prices.net(1))\n",
      },
      {
        "a.js": "exports.total = (n) => addTax(n);\n",
        "shop/prices.py": "class Cart:\n    def size(self):\n        return 0\n",
      },
    );
    expect(places).toEqual(["MAJOR a.js:1", "MAJOR shop/app.py:3", "MAJOR shop/cli.py:3"]);
  });

  it("takes no namesake, override, re-export or moved definition for a leftover", async () => {
    const cache = (members) => `export class Cache {\n${members}  size() {}\n}\n`;
    const { code, places } = await leftovers(
      {
        "src/cache.js": cache("  get(key) {}\n  toString() {}\n"),
        "src/util.js":
          "export function chunkList(list) {}\nexport function slugOf(text) {}\nexport function join(a) {}\n",
        "src/main.js":
          'import { join } from "node:path";\nimport { Cache } from "./cache.js";\nimport { chunkList, slugOf } from "./util.js";\nnew Map().get(1).toString(join("a"));\n',
      },
      {
        "src/cache.js": cache(""),
        "src/util.js": 'export { chunkList } from "lists";\nexport * from "./slug.js";\n',
        "src/slug.js": "export function slugOf(text) {}\n",
      },
    );
    expect([code, places]).toEqual([0, []]);
  });
});
