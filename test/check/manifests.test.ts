import { describe, expect, test } from "vitest";
import { createRepo } from "../support/repo.ts";
import { stale, staleAfter } from "./support.ts";

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const shell = (...lines) => `\`\`\`sh\n${lines.join("\n")}\n\`\`\`\n`;

describe("scripts", () => {
  test("targets are followed into included makefiles", async () => {
    const files = {
      "README.md": shell("make lint", "make docs", "make moved", "make test-unit", "make ship"),
      Makefile: "include mk/*.mk\ninclude ship.mk\nmoved:\n\ttrue\ntest-unit:\n\tunit\n",
      "mk/tools.mk": "lint:\n\truff .\ndocs:\n\tmkdocs\n",
      "ship.mk": "ship:\n\tscp\n",
    };
    const changes = {
      Makefile: "include mk/*.mk\ntest-%:\n\trun $*\n",
      "mk/tools.mk": "check:\n\truff .\nmoved:\n\ttrue\n",
      "ship.mk": null,
    };
    expect(await staleAfter(files, changes)).toEqual([
      "README.md script lint → check",
      "README.md script docs",
      "README.md script ship",
    ]);
  });

  test("a makefile that is now generated, or includes what we cannot see, may have the target", async () => {
    const files = {
      "a/README.md": shell("make install"),
      "a/Makefile": "install:\n\tcp\n",
      "b/README.md": shell("make lint"),
      "b/Makefile": "lint:\n\truff\n",
    };
    const changes = {
      "a/Makefile": null,
      "a/CMakeLists.txt": "project(a)\n",
      "b/Makefile": "include $(SDK)/rules.mk\n",
    };
    expect(await staleAfter(files, changes)).toEqual(["? b/README.md script lint"]);
  });

  test("just, Composer and a guide to the reader's own project", async () => {
    const files = {
      "CONTRIBUTING.md": shell("just fmt", "composer run-script stan", "npm run dev"),
      "docs/start.md": shell("npm create kit", "npm run dev"),
      justfile: "fmt:\n  cargo fmt\n",
      "composer.json": json({ scripts: { stan: "phpstan" } }),
      "package.json": json({ scripts: { dev: "vite" } }),
    };
    const changes = { justfile: "format:\n  cargo fmt\n", "composer.json": "{}", "package.json": "{}" };
    expect(await staleAfter(files, changes)).toEqual([
      "CONTRIBUTING.md script fmt → format",
      "CONTRIBUTING.md script stan",
      "CONTRIBUTING.md script dev",
      "? docs/start.md script dev",
    ]);
  });
});

describe("dependencies", () => {
  test("only what the page says that the project uses, and that is gone from the code too", async () => {
    const files = {
      "README.md":
        "Drawing uses `left-paint`. Logging uses `tiny-log`. It works well beside `express`.\n\nIf your app uses `koa`, wrap it.\n\n## Tech stack\n\n- Tests: Jest\n",
      "package.json": json({ dependencies: { "left-paint": "1", "tiny-log": "1", express: "1", koa: "1", jest: "1" } }),
      "log.js": 'import "tiny-log";\n',
    };
    expect(await staleAfter(files, { "package.json": json({ dependencies: { vitest: "1" } }) })).toEqual([
      "README.md dependency left-paint",
      "README.md dependency Jest",
      "? README.md dependency koa",
    ]);
  });

  test("extras and features of the project's own packages", async () => {
    const python = (extra) => `[project]\nname = "kit"\n[project.optional-dependencies]\n${extra} = ["x"]\nkept = []\n`;
    const files = {
      "README.md": shell(
        'pip install "kit[kept,drawing]"',
        "pip install other[drawing]",
        "cargo build --features simd",
      ),
      "pyproject.toml": python("drawing"),
      "Cargo.toml": '[package]\nname = "kit-core"\n[features]\nsimd = []\n',
    };
    const changes = { "pyproject.toml": python("draw"), "Cargo.toml": '[package]\nname = "kit-core"\n' };
    expect(await staleAfter(files, changes)).toEqual([
      "README.md dependency drawing → draw",
      "README.md dependency simd",
    ]);
  });

  test("a workspace package that was renamed or deleted", async () => {
    const files = {
      "README.md": shell("npm install @kit/old @kit/gone", "npm install @kit/old@1", "pnpm --filter @kit/gone build"),
      "packages/a/package.json": json({ name: "@kit/old" }),
      "packages/b/package.json": json({ name: "@kit/gone" }),
    };
    const changes = { "packages/a/package.json": json({ name: "@kit/new" }), "packages/b/package.json": null };
    expect(await staleAfter(files, changes)).toEqual([
      "README.md dependency @kit/old → @kit/new",
      "README.md dependency @kit/gone",
      "? README.md dependency @kit/gone",
    ]);
  });

  test("a Go module's path, unless the command asks for an old version", async () => {
    const files = {
      "README.md": shell(
        "go install a.io/me/kit/cmd@latest",
        "go install a.io/me/kit@v1.2.0",
        "go get a.io/me/kit-extra",
      ),
      "go.mod": "module a.io/me/kit\n",
      "cmd/main.go": "package main\n",
    };
    expect(await staleAfter(files, { "go.mod": "module a.io/me/kit/v2\n" }, { since: "HEAD~1" })).toEqual([
      "README.md dependency a.io/me/kit/cmd → a.io/me/kit/v2/cmd",
    ]);
  });
});

describe("requirements", () => {
  const node = (range) => ({ "package.json": json({ engines: { node: range } }) });

  test("a version below the manifest's, however it is worded", async () => {
    const pages = {
      "a/README.md": "Requires Node.js 18 or later.\n",
      "b.md": "## Prerequisites\n\n- [Node.js](https://nodejs.org) (`^18.18.0` or `>=20`)\n",
      "c/README.md": "- **Runtime:** Node >= 18\n",
      "d/README.md": "Requires Node 20+. We test on Node 22.\n",
      "e/README.md": "If you use Node 18 or later, you need no polyfill. Before Node 18 it needs one.\n",
      "docs/install.md": "Requires Node 20+.\n",
      "docs/package.json": json({ engines: { node: ">=20" } }),
      "g.md": "## The watcher\n\nRequires Node 18.\n",
      "f/README.md": "The `watch` option requires Node 18+.\n",
    };
    expect(
      await staleAfter(
        { ...pages, ...node("^18.18.0 || >=20") },
        { ...node(">=20.9"), "docs/package.json": json({ engines: { node: ">=24" } }) },
      ),
    ).toEqual([
      "a/README.md requirement 18 is 20.9",
      "b.md requirement 18.18.0 is 20.9",
      "c/README.md requirement 18 is 20.9",
      "? f/README.md requirement 18 is 20.9",
      "? g.md requirement 18 is 20.9",
    ]);
  });

  test("the nearest manifest answers, in a range too", async () => {
    const readme = "Needs Go 1.20 or later.\n";
    const files = {
      "README.md": readme,
      "go.mod": "module a\ngo 1.20\n",
      "b/README.md": readme,
      "b/go.mod": "module b\ngo 1.20\n",
    };
    expect(await staleAfter(files, { "go.mod": "module a\ngo 1.23\n" }, { since: "HEAD~1" })).toEqual([
      "README.md requirement 1.20 is 1.23",
    ]);
  });
});

test("a script that got a prefix long ago is found, though the manifest lost no word", async () => {
  const manifest = (name, version) => json({ name: "a", version, scripts: { [name]: "node build.js" } });
  const repo = createRepo({ "README.md": shell("npm run bundle"), "package.json": manifest("bundle", "0.0.0") });
  for (let patch = 1; patch <= 201; patch++)
    repo.commit("Release", { "package.json": manifest("build:bundle", `0.0.${patch}`) });
  expect(await stale(repo)).toEqual(["README.md:2 script bundle → build:bundle"]);
});
