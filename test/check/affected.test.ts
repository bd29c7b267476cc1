import fc from "fast-check";
import { expect, test } from "vitest";
import { termsIn } from "../../src/drift/sections/terms.ts";
import { listAbout, listAffected } from "../../src/index.ts";
import { signalbox } from "../support/cli.ts";
import { README, RETRY, retryRepo } from "./prose-support.ts";

const headings = async (repo, options = {}) =>
  (await listAffected({ cwd: repo.root, ...options })).sections.map(({ heading }) => heading);

test("a section is listed with its definition and commit until it is written again, and fails no check", async () => {
  const repo = retryRepo();
  const commit = repo
    .edit("src/retry.js", "attempt === MAX_ATTEMPTS", "!error.isPassing")
    .commit("Retry passing errors");
  repo.edit("src/retry.js", "const MAX", "// Unused.\nconst MAX").commit("Comment");
  repo.move("README.md", "docs/manual.md").move("src/retry.js", "lib/retry.js").commit("Move");
  repo.edit("docs/manual.md", "Nothing waits", "Nothing pauses").commit("Reword");

  const { code, stdout } = await signalbox(repo.root, ["check", "--affected"]);
  expect([code, stdout]).toEqual([
    0,
    expect.stringContaining("docs/manual.md:3-6  Retries\n  lib/retry.js: withRetry"),
  ]);
  expect((await listAffected({ cwd: repo.root })).sections).toMatchObject([{ commits: [{ commit }] }]);

  repo.commit("Rewrite", { "docs/manual.md": "## Retries\n\n`withRetry()` goes on while the error is passing.\n" });
  expect(await headings(repo)).toEqual([]);
});

test("a range and the index count only their own changes", async () => {
  const repo = retryRepo();
  repo.edit("src/retry.js", "= 3", "= 5").commit("More attempts");
  repo.edit("src/paint.js", "red", "blue");
  expect((await headings(repo, { since: "HEAD~1" })).sort()).toEqual(["Colours", "Retries"]);
  expect(await headings(repo, { since: "HEAD" })).toEqual(["Colours"]);
  expect(await headings(repo, { staged: true })).toEqual([]);
  repo.git("add", "--all");
  repo.edit("README.md", "red", "blue");
  expect((await listAffected({ cwd: repo.root, staged: true })).sections).toMatchObject([
    { edited: false, changes: [{ definition: "paint", change: "changed", line: 2 }], commits: [{ commit: null }] },
  ]);
  expect((await listAffected({ cwd: repo.root, since: "HEAD" })).sections).toMatchObject([{ edited: true }]);
});

test("formatting, comments, imports, tests, a move and a changelog are no change", async () => {
  const repo = retryRepo({ "CHANGELOG.md": README, "test/cases/page.md": README });
  repo.write({
    "src/retry.js": `import "./setup.js";\n// Gives up after attempts.\n${RETRY.replaceAll("  ", "\t").replaceAll(";\n", "\n")}`,
    "test/retry.test.js": "withRetry(() => attempts);\n",
  });
  repo.move("src/paint.js", "src/labels.js");
  expect(await headings(repo, { since: "HEAD" })).toEqual([]);
  repo.edit("src/retry.js", "= 3", "= 5");
  expect(await headings(repo, { since: "HEAD" })).toEqual(["Retries"]);
});

test("a heading may be an HTML element", async () => {
  const repo = retryRepo({ "README.md": README.replace(/^## (.*)/gm, '<h2 id="$1">$1</h2>') });
  expect(await headings(repo.edit("src/paint.js", "red", "blue"))).toEqual(["Colours"]);
});

test("a shallow clone cannot tell when a section was written", async () => {
  const repo = retryRepo();
  repo.edit("src/paint.js", "red", "blue").commit("Blue");
  expect((await listAffected({ cwd: repo.shallowClone(1).root })).complete).toBe(false);
});

test("--about goes by names, paths and titles, in any format", async () => {
  const repo = retryRepo({
    "docs/retry.rst": "Trying again\n============\n\nIt is cheap.\n",
    "docs/layout.adoc": "= Layout\n\nSee `src/retry.js`.\n",
  });
  const { sections } = await listAbout({ cwd: repo.root, about: "src/retry.js" });
  expect(sections.map(({ file, through }) => [file, through])).toEqual([
    ["README.md", ["Retries", expect.stringContaining("withRetry")]],
    ["docs/layout.adoc", ["src/retry.js"]],
    ["docs/retry.rst", ["retry"]],
  ]);
  await expect(listAbout({ cwd: repo.root, about: "README.md" })).rejects.toThrow("Name a source file");
  await expect(listAffected({ cwd: repo.root, fix: true })).rejects.toThrow("--fix does not go with --affected");
});

test("a name has the same terms however it is spelled", () => {
  const word = fc.stringMatching(/^[a-z]{3,8}$/);
  const capital = (text) => text[0].toUpperCase() + text.slice(1);
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 4 }), (words) => {
      const spellings = [words.map(capital).join(""), `--${words.join("-")}`, words.join("_").toUpperCase()];
      for (const spelling of spellings) expect(termsIn(spelling)).toEqual(termsIn(words.join(" ")));
    }),
    { seed: 1 },
  );
});
