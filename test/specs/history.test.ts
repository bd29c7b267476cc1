import { join } from "node:path";
import { expect, test } from "vitest";
import { acceptSpecs } from "../../src/index.ts";
import { signalbox } from "../support/cli.ts";
import { createRepo, TestRepo, tempFolder } from "../support/repo.ts";
import { CENTS, centsSpec, checkSpecs, drifts, MONEY, shadowFiles, spec, specRepo, stored } from "./support.ts";

const CHANGED = `${CENTS} content_changed`;
const roundDown = (repo) => repo.edit("src/money.ts", "round", "floor").commit("Round down");

test("with no recorded base, the first commit or HEAD~20 is used, with a warning", async () => {
  const repo = createRepo({ "src/money.ts": MONEY, ...shadowFiles([centsSpec()], { last_commit_hash: null }) });
  const edit = roundDown(repo);
  expect(await drifts(repo)).toEqual([CHANGED]);
  expect((await checkSpecs(repo)).warnings).toEqual([expect.stringContaining("the first commit")]);
  expect(await drifts(repo, { since: edit })).toEqual([]);
  for (let i = 0; i < 20; i++) repo.commit("Nothing");
  const result = await checkSpecs(repo);
  expect(result.specs).toMatchObject({ git_range: `${edit}..HEAD`, drifts: [] });
  expect(result.warnings).toEqual([expect.stringContaining("HEAD~20")]);
});

test.each(["f".repeat(40), "HEAD", "--all"])("the base %s gives way to the last commit of the specs", async (base) => {
  const repo = specRepo();
  const specsCommit = repo.commit("Squash", shadowFiles([centsSpec()], { last_commit_hash: base }));
  roundDown(repo);
  const result = await checkSpecs(repo);
  expect(result).toMatchObject({ complete: true, specs: { git_range: `${specsCommit}..HEAD` } });
  expect(result.specs.drifts).toHaveLength(1);
  expect(result.warnings).toEqual([expect.stringContaining("is not in this history")]);
});

test("a base that a squash left behind is not compared with", async () => {
  const repo = specRepo();
  repo.git("checkout", "-qb", "side");
  repo.commit("Update specs", shadowFiles([centsSpec()], { last_commit_hash: roundDown(repo) }));
  repo.git("checkout", "-q", "main");
  repo.git("merge", "--squash", "side");
  const squash = repo.commit("Squash");
  expect((await checkSpecs(repo)).specs).toMatchObject({ git_range: `${squash}..HEAD`, drifts: [] });
});

test("a lost base of specs that were never committed leaves the check incomplete", async () => {
  const repo = createRepo({ "src/money.ts": MONEY });
  repo.write(shadowFiles([centsSpec()], { last_commit_hash: "f".repeat(40) }));
  expect((await checkSpecs(repo)).complete).toBe(false);
});

test("a shallow clone exits 3 only when it lacks the base", async () => {
  const repo = specRepo();
  roundDown(repo);
  const { code, stdout } = await signalbox(repo.shallowClone(1).root, ["check", "--specs"]);
  expect(code).toBe(3);
  expect(stdout).toContain("git fetch --unshallow");
  expect(await drifts(repo.shallowClone(3))).toEqual([CHANGED]);
});

test("a linked worktree, a subfolder and the user's git settings give the same result", async () => {
  const repo = specRepo();
  roundDown(repo);
  for (const setting of ["diff.noprefix", "core.quotepath", "log.showSignature"]) repo.git("config", setting, "true");
  repo.git("config", "color.ui", "always");
  repo.git("config", "diff.external", "false");
  const linked = join(tempFolder(), "linked");
  repo.git("worktree", "add", "-q", linked);
  expect(await drifts(new TestRepo(join(linked, "src")))).toEqual([CHANGED]);
});

test("--since shows only later drift and gaps, and --at checks a commit", async () => {
  const repo = specRepo([centsSpec(), spec("billing/intent/tax", "src/tax.ts")]);
  const first = roundDown(repo.write({ "src/early.ts": "a;" }));
  repo.edit("src/tax.ts", "floor", "ceil").commit("Round tax up", { "src/late.ts": "b;" });
  expect(await drifts(repo, { since: first })).toEqual(["billing/intent/tax content_changed"]);
  expect((await checkSpecs(repo, { since: first })).specs.new_file_gaps).toEqual(["src/late.ts"]);
  expect(await drifts(repo, { at: first })).toEqual([CHANGED]);
  await expect(checkSpecs(repo, { at: repo.base })).rejects.toThrow("No shadowRepo found");
});

test("--at reads specs from disk once git no longer tracks them", async () => {
  const repo = specRepo();
  repo.git("rm", "-rq", "--cached", ".shadowrepo");
  roundDown(repo.write({ ".gitignore": ".shadowrepo\n" }));
  expect(await drifts(repo, { at: "HEAD" })).toEqual([CHANGED]);
});

test("an acceptance lasts through commits and reformatting, until that code changes again", async () => {
  const repo = specRepo().edit("src/money.ts", "round", "floor");
  const before = repo.read(".shadowrepo/specs.json");
  expect((await signalbox(repo.root, ["specs", "accept", CENTS])).code).toBe(0);
  expect(repo.read(".shadowrepo/specs.json")).toBe(before);
  const { format_version, specs } = stored(repo, "accepted");
  expect([format_version, specs[CENTS].anchors]).toMatchInlineSnapshot(`
    [
      1,
      {
        "src/money.ts": {
          "toCents": "1572170fbc0355b3",
        },
      },
    ]
  `);
  repo.edit("src/money.ts", "EUR", "USD").edit("src/money.ts", "  return", "\treturn").commit("Tidy");
  expect(await drifts(repo)).toEqual([]);
  expect(await acceptSpecs({ cwd: repo.root, ids: [CENTS] })).toMatchObject({ accepted: [], unchanged: [CENTS] });
  expect(await drifts(repo.edit("src/money.ts", "100", "10"))).toEqual([CHANGED]);
});

test("accepting covers one spec, with its renames, and an unknown id accepts nothing", async () => {
  const repo = specRepo([centsSpec(), spec("billing/intent/all", "src/money.ts")]);
  repo.move("src/money.ts", "src/cash.ts").commit("Rename");
  await expect(acceptSpecs({ cwd: repo.root, ids: [CENTS, "whole-cents"] })).rejects.toThrow(`Did you mean ${CENTS}?`);
  expect(await drifts(repo)).toHaveLength(2);
  await acceptSpecs({ cwd: repo.root, ids: [CENTS] });
  expect(await drifts(repo)).toEqual(["billing/intent/all anchor_missing"]);
  expect(await drifts(repo.edit("src/cash.ts", "round", "floor"))).toContain(CHANGED);
});

test("acceptances of a newer format are refused", async () => {
  const repo = specRepo().write({ ".shadowrepo/accepted.json": '{"format_version": 2}' });
  await expect(checkSpecs(repo)).rejects.toThrow("accepted.json:1: this signalbox reads format 1");
});
