import { expect, test } from "vitest";
import { Git } from "../../src/git/git.ts";
import { attribute } from "../../src/review/plan/stack.ts";
import { cloneOf, featureRepo, preparedFor } from "./plan-support.ts";

function stacked() {
  const repo = featureRepo({ "lower.js": "lower one\nlower two\n", "old.js": "kept\n" }, { "old.js": "kept\nguard\n" });
  const lower = repo.git("rev-parse", "HEAD");
  repo.git("switch", "--quiet", "--create", "top");
  const top = repo.commit("Top", { "lower.js": "top\nlower one\nlower two\n" });
  repo.commit("More", { "more.js": "more\n" });
  const at = async (file, line, side = "head") =>
    attribute(new Git(repo.root), await preparedFor(repo), { file, line, side });
  return { repo, lower, top, at };
}

test("a line belongs to the lowest branch that has its commit", async () => {
  const { lower, top, at } = stacked();
  expect(await at("lower.js", 2)).toEqual({ introduced_in: { commit: lower, branch: "feature" }, fixed_on: null });
  expect((await at("lower.js", 1)).introduced_in).toEqual({ commit: top, branch: "top" });
  expect((await at("old.js", 2, "base")).introduced_in).toEqual({ commit: lower, branch: "feature" });
  for (const [file, line] of [
    ["old.js", 1],
    ["old.js", 99],
    ["old.js", null],
    ["none.js", 1],
  ]) {
    expect((await at(file, line)).introduced_in).toBeNull();
  }
});

test("a line that the lower branch has changed since is known as fixed there", async () => {
  const { repo, at } = stacked();
  repo.git("switch", "--quiet", "feature");
  repo.commit("Mend", { "lower.js": "mended\nlower two\n" });
  repo.git("switch", "--quiet", "top");
  expect([(await at("lower.js", 2)).fixed_on, (await at("lower.js", 3)).fixed_on]).toEqual(["feature", null]);
});

test("branches that were cut from the reviewed one are not below it", async () => {
  const { repo, top } = stacked();
  repo.git("branch", "above");
  repo.git("switch", "--quiet", "--create", "aside", top);
  repo.commit("Aside", { "aside.js": "x" });
  repo.git("switch", "--quiet", "top");
  const { stack } = await preparedFor(repo);
  expect(stack.map(({ branch }) => branch)).toEqual(["feature"]);
  const inClone = await preparedFor(cloneOf(repo), { scope: "branch[main]" });
  expect(inClone.stack.map(({ branch }) => branch)).toEqual(["origin/feature"]);
});
