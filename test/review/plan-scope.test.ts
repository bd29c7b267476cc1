import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { signalbox } from "../support/cli.ts";
import { createRepo } from "../support/repo.ts";
import { cloneOf, featureRepo, lines, pathsOf, planOf, preparedFor, runPlan } from "./plan-support.ts";

const planFor = async (repo, options = {}) => (await preparedFor(repo, options)).plan;

describe("scopes", () => {
  test("a clean tree is reviewed from its fork point, not from a base that has moved on", async () => {
    const repo = featureRepo();
    const fork = repo.git("rev-parse", "main");
    repo.git("switch", "--quiet", "main");
    repo.commit("Move on", { "src/later.js": lines(2) });
    repo.git("switch", "--quiet", "feature");
    const plan = await planOf(repo);
    expect(plan).toMatchObject({ scope: "branch", base: "main", base_commit: fork, slug: "feature", jobs: 1 });
    expect(pathsOf(plan)).toEqual(["src/cart.js"]);
    expect(plan.warnings).toEqual([expect.stringContaining("No base was named, so main is used")]);
  });

  test("a snapshot takes staged, unstaged and untracked work, and leaves every byte of the repository alone", async () => {
    const repo = featureRepo(undefined, { ".gitignore": "*.log\n" });
    repo.write({ "src/staged.js": lines(1) }).git("add", "src/staged.js");
    repo.write({ "src/start.js": lines(4), "src/new.js": lines(2, "fresh"), "debug.log": "x" });
    const everything = () =>
      execFileSync("sh", ["-c", "find . -type f | sort | xargs cksum"], { cwd: repo.root }).toString();
    const before = everything();
    const [all, wip, branch] = await Promise.all([
      planOf(repo),
      planOf(repo, "--scope", "wip"),
      planOf(repo, "--scope", "branch"),
    ]);
    expect(everything()).toBe(before);
    expect(all.scope).toBe("all");
    expect(pathsOf(all)).toEqual(["src/cart.js", "src/new.js", "src/staged.js", "src/start.js"]);
    expect(pathsOf(wip)).toEqual(["src/new.js", "src/staged.js", "src/start.js"]);
    expect(wip).toMatchObject({ base_commit: repo.git("rev-parse", "HEAD"), head_commit: all.head_commit, spec: null });
    expect(pathsOf(branch)).toEqual(["src/cart.js"]);
    expect(branch.warnings[0]).toContain("Uncommitted changes in 3 files are not reviewed");
  });

  test("our own records are no change and no dirty tree, but code beside them is", async () => {
    const repo = featureRepo();
    const before = await preparedFor(repo);
    repo.write({ "plans/feature/reviews/record.md": "x", "src/round-1/review.json": "{}", "src/record.md": "x" });
    expect(await preparedFor(repo, { out: "src" })).toMatchObject({
      head_commit: before.head_commit,
      plan: before.plan,
    });
    repo.commit("Keep the records");
    expect(await preparedFor(repo, { out: "src" })).toMatchObject({
      tree: before.tree,
      plan: { files: before.plan.files, excluded: [] },
    });
  });

  test("--paths takes pathspecs from the caller's folder, and refuses one that matches nothing", async () => {
    const repo = featureRepo({ "src/a.js": "a", "src/b.go": "b", "lib/c.js": "c" });
    const inSource = await signalbox(join(repo.root, "src"), [
      "review",
      "--plan",
      "--json",
      "--paths",
      "*.js",
      "../lib",
    ]);
    expect(pathsOf(inSource.json())).toEqual(["lib/c.js", "src/a.js"]);
    expect(pathsOf(await planFor(repo, { paths: [":!lib"] }))).toEqual(["src/a.js", "src/b.go"]);
    expect(pathsOf(await planFor(repo, { paths: [join(repo.root, "lib")] }))).toEqual(["lib/c.js"]);
    expect(pathsOf(await planFor(repo, { paths: ["src/start.js"] }))).toEqual([]);
    await expect(planFor(repo, { paths: ["src", "lob"] })).rejects.toThrow("--paths lob matches no file");
    await expect(planFor(repo, { paths: ["../x"] })).rejects.toThrow("outside the repository");
    await expect(planFor(repo, { paths: [":(nope)x"] })).rejects.toThrow("--paths is not understood");
  });

  test("a round on files that are all left out approves nothing, and needs no agent", async () => {
    const result = await signalbox(featureRepo({ "yarn.lock": "x" }).root, ["review", "--json", "--agent", "host"]);
    expect(result.code).toBe(0);
    expect(result.json()).toMatchObject({ round: null, approved: false, recommendation: "CONDITIONAL" });
  });

  test("an empty diff says so and exits 0", async () => {
    const result = await runPlan(createRepo({ "a.js": "a" }));
    expect(result).toMatchObject({ code: 0, stdout: "Nothing to review: the diff from main is empty.\n" });
  });
});

describe("the base", () => {
  function pushedFeature() {
    const server = createRepo({ "a.js": "a" });
    const clone = cloneOf(server);
    clone.git("switch", "--quiet", "--create", "feature");
    clone.commit("First", { "first.js": "1" });
    return { server, clone };
  }

  test.each(["feature", "feature:named-otherwise"])(
    "is never the branch's own remote copy (push %s)",
    async (refspec) => {
      const { clone } = pushedFeature();
      clone.git("push", "--quiet", "--set-upstream", "origin", refspec);
      clone.commit("Second", { "second.js": "2" });
      const { plan, stack } = await preparedFor(clone);
      expect([plan.base, pathsOf(plan), stack]).toEqual(["origin/main", ["first.js", "second.js"], []]);
    },
  );

  test("nor is it in a clone whose remote has that branch checked out", async () => {
    expect((await planFor(cloneOf(featureRepo()))).base).toBe("origin/main");
  });

  test("is the tracked branch, else the configured one", async () => {
    const repo = featureRepo(undefined, { "signalbox.yaml": "base_branch: release\n" });
    await expect(planFor(repo)).rejects.toThrow("base_branch, release, is not in this clone");
    repo.git("branch", "release", "main");
    expect((await preparedFor(repo)).warnings).toEqual([]);
    repo.git("switch", "--quiet", "--create", "top", "--track", "feature");
    repo.commit("Top", { "top.js": "t" });
    expect(await planFor(repo)).toMatchObject({ base: "feature", files: [{ path: "top.js" }] });
  });

  test("a local main that is ahead of origin, or behind it, adds nobody else's commits", async () => {
    const server = createRepo({ "a.js": "a" });
    const clone = cloneOf(server);
    clone.commit("Not pushed", { "ahead.js": "x" });
    expect(await planFor(clone)).toMatchObject({ base: "origin/main", files: [{ path: "ahead.js" }] });
    clone.git("switch", "--quiet", "--create", "one");
    clone.commit("One", { "one.js": "1" });
    expect(await planFor(clone)).toMatchObject({ base: "main", files: [{ path: "one.js" }] });

    server.commit("Theirs", { "theirs.js": "y" });
    clone.git("fetch", "--quiet");
    clone.git("switch", "--quiet", "--no-track", "--create", "two", "origin/main");
    clone.commit("Two", { "two.js": "2" });
    expect(await planFor(clone)).toMatchObject({ base: "origin/main", files: [{ path: "two.js" }] });
  });

  test("one in brackets is tried on origin too, and never replaced", async () => {
    const { server, clone } = pushedFeature();
    server.git("branch", "develop");
    clone.git("fetch", "--quiet");
    expect(await planOf(clone, "--scope", "branch[develop]")).toMatchObject({ base: "origin/develop", warnings: [] });
    for (const name of ["nope", "--all"]) {
      const result = await runPlan(clone, "--scope", `branch[${name}]`);
      expect(result).toMatchObject({ code: 1, stdout: "" });
      expect(result.stderr).toBe(
        `Error: The base ${name} names no commit, here or as origin/${name}. Check the spelling, or fetch it.\n`,
      );
    }
  });

  test("a diff of thousands of lines suggests the branch below as its base", async () => {
    const repo = featureRepo({ "src/big.js": lines(2500) });
    repo.git("switch", "--quiet", "--create", "top");
    repo.commit("Top", { "top.js": "t" });
    expect((await preparedFor(repo)).warnings.at(-1)).toMatch(
      /2501 lines, so main may be the wrong base.*'branch\[feature\]'/,
    );
  });

  test("develop is compared with main, unless it has a remote copy", async () => {
    const repo = featureRepo();
    repo.git("branch", "--move", "develop");
    expect([(await planFor(repo)).base, (await planFor(cloneOf(repo))).base]).toEqual(["main", "origin/develop"]);
  });

  test("a lone branch is its own mainline, and among strangers none is guessed", async () => {
    const repo = createRepo({ "a.js": "a" });
    repo.git("branch", "--move", "work");
    expect(await planFor(repo.write({ "b.js": "b" }))).toMatchObject({ base: "work", files: [{ path: "b.js" }] });
    repo.git("branch", "other");
    await expect(planFor(repo)).rejects.toThrow("There is no base to compare with");
  });
});

describe("awkward states", () => {
  test("a detached HEAD", async () => {
    const repo = featureRepo();
    repo.git("switch", "--quiet", "--detach");
    expect(await planOf(repo)).toMatchObject({
      branch: null,
      base: "main",
      slug: "detached",
      files: [{ path: "src/cart.js" }],
    });
  });

  test("a merge stops the review while it has conflicts, and then brings none of the base's changes into it", async () => {
    const repo = featureRepo({ "src/start.js": "ours\n" });
    repo.git("switch", "--quiet", "main");
    repo.commit("Theirs", { "src/start.js": "theirs\n", "src/theirs.js": "t" });
    repo.git("switch", "--quiet", "feature");
    expect(() => repo.git("merge", "main")).toThrow();
    await expect(planFor(repo)).rejects.toThrow(/merge or rebase is in progress, with conflicts in src\/start.js/);
    expect(pathsOf(await planFor(repo, { scope: "branch" }))).toEqual(["src/start.js"]);
    repo.write({ "src/start.js": "both\n" }).git("add", "--all");
    expect(pathsOf(await planFor(repo))).toEqual(["src/start.js"]);
  });

  test("a shallow clone works if it has the fork point, and else says how to get it", async () => {
    const server = featureRepo();
    await expect(planFor(server.shallowClone(1))).rejects.toThrow("git fetch --unshallow");
    await expect(planFor(cloneOf(server, "--depth=1", "--no-single-branch"))).rejects.toThrow(
      /fork point.*git fetch --unshallow/,
    );
    expect(pathsOf(await planFor(cloneOf(server, "--depth=2", "--no-single-branch")))).toEqual(["src/cart.js"]);
  });

  test("unrelated history, and a bare repository", async () => {
    const repo = featureRepo();
    const bare = cloneOf(repo, "--bare");
    expect(pathsOf(await planFor(bare))).toEqual(["src/cart.js"]);
    await expect(planFor(bare, { scope: "wip" })).rejects.toThrow("needs a working tree");
    repo.git("switch", "--quiet", "--orphan", "apart");
    repo.commit("Apart", { "x.js": "x" });
    await expect(planFor(repo)).rejects.toThrow("shares no history with main");
  });
});
