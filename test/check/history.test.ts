import fc from "fast-check";
import { expect, test } from "vitest";
import { openRepository } from "../../src/git/repository.ts";
import { listFiles } from "../../src/git/tree.ts";
import { withView } from "../../src/git/view.ts";
import { check } from "../../src/index.ts";
import { OutcomeNotes } from "../../src/system/outcome.ts";
import { signalbox } from "../support/cli.ts";
import { createRepo } from "../support/repo.ts";
import { fn, renamedAfter, stale } from "./support.ts";

const PARAGRAPH = "Call `parseConfig` before anything else, since it reads the file.\n";

test("a reflow, a later edit or a move to another page does not forgive a reference", async () => {
  const repo = renamedAfter({ "a.md": PARAGRAPH, "b.md": PARAGRAPH, "c.md": `# C\n\n${PARAGRAPH}`, "d.md": PARAGRAPH });
  repo.edit("a.md", " before", "\nbefore").edit("b.md", "anything else", "all else").commit("Polish");
  repo.commit("Move a paragraph", { "c.md": "# C\n", "e.md": `# E\n\nAn introduction.\n\n${PARAGRAPH}` });
  repo.move("d.md", "docs/d.md").commit("Move a page");

  expect((await stale(repo)).map((line) => line.split(" ")[0])).toEqual(["a.md:1", "b.md:1", "docs/d.md:1", "e.md:5"]);
});

test("a reference written after the removal never resolved", async () => {
  const repo = renamedAfter({ "README.md": "# App\n" });
  repo.commit("Mention another library", { "README.md": `# App\n\n${PARAGRAPH}` });

  expect(await stale(repo)).toEqual([]);
});

test("the commit inside a merge is named, not the merge", async () => {
  const repo = createRepo({ "src/config.ts": fn("parseConfig"), "README.md": PARAGRAPH });
  repo.git("switch", "--quiet", "--create", "topic");
  const commit = repo.edit("src/config.ts", "parseConfig", "loadConfig").commit("Rename");
  repo.commit("More", { "src/more.ts": fn("more", 2) });
  repo.git("switch", "--quiet", "main");
  repo.commit("Meanwhile", { "other.txt": "x\n" });
  repo.merge("topic");

  expect((await check({ cwd: repo.root })).docs).toMatchObject([{ commit, renamed_to: "loadConfig" }]);
});

test("a move after which a partial path still resolved is not the one named", async () => {
  const repo = createRepo({ "app/extra/run.ts": fn("run"), "README.md": "`extra/run.ts`\n" });
  repo.move("app/extra/run.ts", "src/app/extra/run.ts").commit("Use a src layout");
  const commit = repo.move("src/app/extra/run.ts", "src/app/tools/run.ts").commit("Reorganise");

  expect((await check({ cwd: repo.root })).docs).toMatchObject([{ commit, renamed_to: "src/app/tools/run.ts" }]);
});

test("a name is followed through two renames, and one that came back is no finding", async () => {
  const repo = renamedAfter({ "README.md": PARAGRAPH });
  repo.edit("src/config.ts", "loadConfig", "readConfig").commit("Again");
  expect(await stale(repo)).toEqual(["README.md:1 symbol parseConfig → readConfig"]);

  repo.edit("src/config.ts", "readConfig", "parseConfig").commit("Back");
  expect(await stale(repo)).toEqual([]);
});

test("now is the working tree, or the commit given by --at", async () => {
  const repo = createRepo({ "src/config.ts": fn("parseConfig"), "README.md": PARAGRAPH });
  repo.edit("src/config.ts", "parseConfig", "loadConfig");

  expect((await check({ cwd: repo.root })).docs).toMatchObject([{ commit: null, renamed_to: "loadConfig" }]);
  expect(await stale(repo, { at: "HEAD" })).toEqual([]);

  repo.write({ "src/untracked.ts": fn("parseConfig") });
  expect(await stale(repo)).toEqual([]);
});

test("--since shows only the drift caused after a revision", async () => {
  const repo = renamedAfter({ "src/b.ts": fn("sendMail", 2), "README.md": "`parseConfig` and `sendMail`\n" });
  repo.commit("Remove mail", { "src/b.ts": null });

  expect(await stale(repo, { since: repo.renamedIn })).toEqual(["README.md:1 symbol sendMail"]);
  expect(await stale(repo, { since: "HEAD" })).toEqual([]);
});

test("--fix rewrites the certain renames and nothing else", async () => {
  const before = "\uFEFF`parseConfig()` and `sendMail`, see [it](docs/old.md).\r\n\r\nOther parseConfigs.  \r\n";
  const repo = renamedAfter({
    "src/b.ts": "export const sendMail = 1;\n",
    "docs/old.md": "# Old\n",
    "README.md": before,
  });
  repo.move("docs/old.md", "docs/new.md").commit("Remove mail", { "src/b.ts": null });

  const { code, stdout } = await signalbox(repo.root, ["check", "--fix"]);

  expect(repo.read("README.md")).toBe(before.replace("parseConfig(", "loadConfig(").replace("old.md", "new.md"));
  expect([code, repo.git("status", "--porcelain")]).toEqual([2, "M README.md"]);
  expect(stdout).toContain("Fixed 2 references. 1 stale reference in 1 of 2 docs.");
});

test("a snapshot holds exactly the files of its commit, on the mainline and off it", async () => {
  const edit = fc.record({ path: fc.constantFrom("a", "b c", "d/e", "d/é"), content: fc.option(fc.nat(2)) });
  const step = fc.record({ edits: fc.array(edit, { maxLength: 3 }), onBranch: fc.boolean() });
  const holdsItsFiles = async (steps) => {
    const repo = createRepo({ start: "" });
    for (const { edits, onBranch } of steps) {
      if (onBranch) repo.git("switch", "--quiet", "-C", "topic");
      for (const { path, content } of edits) repo.write({ [path]: "" }).write({ [path]: content?.toString() ?? null });
      repo.commit("Edit");
      if (onBranch) repo.git("switch", "--quiet", "main");
      if (onBranch) repo.merge("topic");
    }
    const repository = await openRepository(repo.root);
    await withView(repository, { notes: new OutcomeNotes() }, async ({ history }) => {
      for (const commit of repo.git("rev-list", "HEAD").split("\n")) {
        const [snapshot, files] = [await history.snapshot(commit), await listFiles(repository.git, commit)];
        for (const path of ["a", "b c", "d/e", "d/é"]) expect(snapshot.file(path)).toEqual(files.get(path));
      }
    });
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 6 }), holdsItsFiles), {
    seed: 1,
    numRuns: 6,
  });
});
