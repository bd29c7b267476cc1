import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { defineRole } from "../../src/runs/role.ts";
import { scriptedAgent } from "../support/agent.ts";
import { createRepo, TestRepo, tempFolder } from "../support/repo.ts";
import { demoRepo, inRun } from "./support.ts";

const role = defineRole("worker", z.object({}));
const job = (id, more) => ({ id, role, prompt: id, input: {}, ...more });

function look(repo, use, request = {}) {
  return inRun(
    repo,
    ({ workspace, commit }) =>
      workspace.withCheckout(commit, async (checkout) => use(new TestRepo(checkout.path), checkout)),
    request,
  );
}

/** Asks one job after another of an agent that does `act` in its checkout. */
async function askEach(repo, jobs, act, after = (_run, results) => results) {
  const agent = await scriptedAgent(({ cwd, prompt }) => {
    act(new TestRepo(cwd), prompt.split("\n")[0]);
    return {};
  });
  const work = async (run) => {
    const results = [];
    for (const next of jobs) results.push(await run.ask(next));
    return after(run, results);
  };
  return { results: await inRun(repo, work, { options: agent.options }), folders: agent.jobs.map(({ cwd }) => cwd) };
}

describe("a checkout", () => {
  test("has the commit and its history, and shares no refs, index, hooks or config", async () => {
    const repo = createRepo({ "naïve dir/a b.txt": "one\n" });
    repo.git("config", "secret.value", "x");
    repo.write({ ".git/hooks/post-checkout": "#!/bin/sh\nexit 1" });
    const seen = await look(repo, (copy) => {
      const facts = [
        copy.read("naïve dir/a b.txt"),
        copy.git("status", "--porcelain"),
        copy.git("log", "--format=%s"),
        copy.git("for-each-ref"),
      ];
      expect(copy.git("config", "--list")).not.toContain("secret");
      copy.git("switch", "--quiet", "--create", "mine");
      copy.commit("Mine", { new: "x" });
      return facts;
    });
    expect(seen).toEqual(["one\n", "", "Start", ""]);
    expect([repo.git("branch"), repo.git("status", "--porcelain"), repo.git("fsck", "--unreachable")]).toEqual([
      "* main",
      "",
      "",
    ]);
  });

  const cloned = (origin, ...flags) => {
    const clone = new TestRepo();
    origin.git("config", "uploadpack.allowFilter", "true");
    clone.git("clone", "--quiet", ...flags, `file://${origin.root}`, ".");
    return clone;
  };
  test.each([
    ["a shallow clone", (origin) => origin.shallowClone(2)],
    ["a partial clone", (origin) => cloned(origin, "--filter=blob:none")],
    ["a bare clone", (origin) => cloned(origin, "--bare")],
    ["a clone that borrows its objects", (origin) => cloned(origin, "--reference", origin.root)],
    [
      "a linked worktree of a shallow clone",
      (origin) => {
        const worktree = new TestRepo(join(tempFolder(), "linked"));
        origin.shallowClone(2).git("worktree", "add", "--quiet", "--detach", worktree.root);
        return worktree;
      },
    ],
  ])("of an earlier commit is made from %s", async (_kind, derive) => {
    const origin = demoRepo();
    const commit = origin.commit("Second", { "a.txt": "second\n" });
    origin.commit("Third", { "a.txt": "third\n" });
    const seen = await look(
      derive(origin),
      (copy) => [copy.read("a.txt"), copy.git("log", "--format=%s").split("\n")[0]],
      { commit },
    );
    expect(seen).toEqual(["second\n", "Second"]);
  });

  test("is made from a SHA-256 repository", async () => {
    const repo = new TestRepo();
    repo.git("init", "--quiet", "--object-format=sha256");
    repo.commit("Start", { a: "a\n" });
    expect(await look(repo, (copy) => copy.read("a"))).toBe("a\n");
  });

  test("is made from a commit whose objects lie outside the repository, and the run keeps them", async () => {
    const repo = demoRepo().write({ "a.txt": "edited\n" });
    const extraObjects = tempFolder();
    const outside = {
      GIT_OBJECT_DIRECTORY: extraObjects,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: join(repo.root, ".git/objects"),
    };
    const args = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "stash", "create"];
    const commit = execFileSync("git", args, {
      cwd: repo.root,
      env: { ...process.env, ...outside },
      encoding: "utf8",
    }).trim();
    const work = async (run) => {
      rmSync(extraObjects, { recursive: true });
      const text = await run.workspace.withCheckout(commit, async (checkout) => String(await checkout.read("a.txt")));
      return [text, await run.git.run(["diff", "--name-only", "HEAD", commit])];
    };
    expect(await inRun(repo, work, { commit, extraObjects })).toEqual(["edited\n", "a.txt\n"]);
    expect(() => repo.git("cat-file", "-e", commit)).toThrow();
  });

  test("gets the ignored files that config names, but never through a link", async () => {
    const outside = tempFolder();
    const repo = createRepo({ ".gitignore": "gen/\n.env\nout/\n" });
    symlinkSync(outside, join(repo.root, "out"));
    const commit = repo.commit("Add a link");
    repo.git("rm", "--quiet", "out");
    repo.write({ "pkg/gen/deep/client.js": "client", ".env": "secret", "out/file": "x" });
    const config = { checkout: { copy: ["*/gen/", "out"] } };
    const seen = await look(
      repo,
      (copy) => [copy.read("pkg/gen/deep/client.js"), existsSync(join(copy.root, ".env"))],
      { config, commit },
    );
    expect([...seen, readdirSync(outside)]).toEqual(["client", false, []]);
  });

  test.each(["../x", "/etc/x", "a/../../x", ".git", "sub/.GIT/config", "link/x", "link", "", "a.txt/x"])(
    "refuses to write %j",
    async (path) => {
      const outside = tempFolder();
      await look(demoRepo(), async (copy, checkout) => {
        symlinkSync(outside, join(copy.root, "link"));
        await expect(checkout.write(path, "x")).rejects.toThrow(/^The path/);
      });
      expect(readdirSync(outside)).toEqual([]);
    },
  );
});

describe("a read job", () => {
  const acts = {
    edits: (copy) => copy.write({ "a.txt": "A TEXT\n" }),
    adds: (copy) => copy.write({ "new/file": "" }),
    deletes: (copy) => copy.write({ "a.txt": null }),
    commits: (copy) => copy.commit("Hide it", { "a.txt": "hidden\n" }),
    "removes it all": (copy) => rmSync(copy.root, { recursive: true }),
    "leaves a cache": (copy) => copy.write({ "cache/x": "" }),
    reads: (copy) =>
      expect([copy.read("a.txt"), existsSync(join(copy.root, "cache")), copy.git("status", "--short")]).toEqual([
        "a text\n",
        false,
        "",
      ]),
  };

  test("fails if it changes its checkout, and only an untouched checkout is used again", async () => {
    const jobs = [...Object.keys(acts).map((id) => job(id)), job("again", { prompt: "reads" })];
    const { results, folders } = await askEach(demoRepo(1, { ".gitignore": "cache/\n" }), jobs, (copy, name) =>
      acts[name](copy),
    );
    expect(results.map(({ status, reason }) => reason ?? status)).toEqual([
      ...Array(5).fill("changed-checkout"),
      "done",
      "done",
      "done",
    ]);
    expect([new Set(folders).size, folders.at(-1)]).toEqual([7, folders.at(-2)]);
  });

  test("is not blamed for line ends that git would change, or for what was prepared", async () => {
    const repo = createRepo({ "dos.txt": "a\r\n" });
    repo.write({ ".gitattributes": "* text eol=lf\n" }).git("add", ".gitattributes");
    repo.git("commit", "--quiet", "--message", "Normalise");
    const prepare = async ({ path }) => symlinkSync(tempFolder(), join(path, "node_modules"));
    const { results } = await askEach(repo, [job("one", { prepare }), job("two")], () => {});
    expect(results.map(({ status }) => status)).toEqual(["done", "done"]);
  });
});

test("a write job's changes become a commit that the run can check out", async () => {
  const repo = demoRepo(3, { ".gitignore": "*.log\n", "dir/file": "x" });
  const edit = (copy) => {
    copy
      .write({ "a.txt": Buffer.from([0xe9, 0]), "b.txt": null, "né w": "new", "x.log": "ignored", dir: null })
      .write({ dir: "a file now" });
    chmodSync(join(copy.root, "c.txt"), 0o755);
    mkdirSync(join(copy.root, "nested"));
    copy.git("init", "--quiet", "nested");
  };
  const after = async (run, [{ changes }]) => ({
    files: changes.files,
    diff: await run.git.run(["diff", "--name-status", run.commit, changes.commit]),
    bytes: await run.workspace.withCheckout(changes.commit, async (checkout) => [...(await checkout.read("a.txt"))]),
  });
  const objects = repo.git("count-objects");
  const { results } = await askEach(repo, [job("fix", { access: "write" })], edit, after);
  expect(results).toEqual({
    files: ["a.txt", "b.txt", "c.txt", "dir", "dir/file", "né w"],
    diff: "M\ta.txt\nD\tb.txt\nM\tc.txt\nA\tdir\nD\tdir/file\nA\tné w\n",
    bytes: [0xe9, 0],
  });
  expect([repo.git("status", "--porcelain"), repo.git("count-objects")]).toEqual(["", objects]);
});
