import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { findCause } from "../../src/findings/failures.ts";
import { examineCommit } from "../../src/findings/health.ts";
import { probeSchema } from "../../src/findings/probe.ts";
import { observe } from "../../src/findings/run-probe.ts";
import { sandboxProblem } from "../../src/system/sandbox.ts";
import { inRun } from "../runs/support.ts";
import { createRepo, TestRepo, tempFolder } from "../support/repo.ts";

const problem = await sandboxProblem();
const stage = (line) => (line ? [{ line, folder: "", source: "config" }] : []);
const commandsOf = (build, test?) => ({ setup: [], build: stage(build), test: stage(test), setup_network: false });
const probeOf = (script) => probeSchema.parse({ files: [], command: ["sh", "-c", script], expect: "x", fix: [] });
const printed = async ({ workspace }, script, commands, commit) =>
  (await observe(workspace, probeOf(script), commands, { commit })).output.trim();

describe.skipIf(problem)("builds in the sandbox", () => {
  test("a cache reaches the descendants of the commit that filled it, and nothing else", async () => {
    const repo = createRepo();
    const fills = (name) => ({ "test.sh": `touch "$SIGNALBOX_BUILD_CACHE/${name}"` });
    const base = repo.commit("Base", fills("base"));
    const strangers = repo.commit("A stranger's", fills("poison"));
    repo.git("reset", "--hard", base);
    const mine = repo.commit("Mine", { "other.txt": "" });
    const commands = commandsOf(null, "sh test.sh");
    await inRun(repo, async ({ workspace }) => {
      for (const commit of [base, strangers]) await examineCommit(workspace, commands, commit, { timeoutSeconds: 60 });
      // A change may also bring commands of its own, which then run at its base.
      await examineCommit(workspace, commandsOf(null, fills("planted")["test.sh"]), base, { timeoutSeconds: 60 });
    });
    const seen = await inRun(repo, async (run) => {
      const listings = [];
      const look = 'cd "$SIGNALBOX_BUILD_CACHE"; echo *; touch by-a-probe';
      for (const commit of [strangers, base, mine]) listings.push(await printed(run, look, commands, commit));
      return listings;
    });
    expect(seen).toEqual(["base poison", "base", "base"]);
  });

  test.runIf(process.platform === "linux")("a run builds a commit once, at a path with no space", async () => {
    vi.stubEnv("SIGNALBOX_HOME", join(tempFolder(), "Application Support"));
    const commands = commandsOf("mkdir out && cat /proc/sys/kernel/random/uuid > out/id && test -d $PWD");
    const look = (run) => printed(run, "cat out/id && echo x > out/id && git log --format=%s", commands, run.commit);
    const [first, second] = await inRun(createRepo({ "a.txt": "" }), async (run) => [await look(run), await look(run)]);
    expect(first).toMatch(/^[\da-f-]{36}\nStart$/);
    expect(second).toBe(first);
  });

  test("a worktree inside its repository uses the packages above it, and its own code", async () => {
    const repo = createRepo({ ".gitignore": "node_modules\n.trees\n", "own/index.js": "module.exports = 'above'" });
    repo.write({ "node_modules/dep/index.js": "module.exports = 'dep'" });
    symlinkSync("../own", join(repo.root, "node_modules/own"));
    repo.git("worktree", "add", "-b", "feature", ".trees/feature");
    const tree = new TestRepo(join(repo.root, ".trees/feature"));
    tree.commit("Change", { "own/index.js": "module.exports = 'changed'", "node_modules/.vite/cache": "" });
    const script = `node -p 'require("dep") + " " + require("own")'`;
    expect(await inRun(tree, (run) => printed(run, script, commandsOf(null), run.commit))).toBe("dep changed");
  });

  test("a probe's limit is a setting", async () => {
    const look = ({ workspace, commit }) => observe(workspace, probeOf("sleep 600"), commandsOf(null), { commit });
    const seen = await inRun(createRepo({ "a.txt": "" }), look, { config: { limits: { probe_timeout: 0.1 } } });
    expect(seen.status).toBe("timeout");
  });
});

test.each([
  ["> vitest run\nsh: 1: vitest: not found", "sh: 1: vitest: not found", true],
  ["go: cannot find GOROOT directory: 'go' binary is trimmed and GOROOT is not set", "go: cannot find GOROOT", true],
  ["ERROR collecting\nE   ModuleNotFoundError: No module named 'yaml'", "E   ModuleNotFoundError", true],
  ['a.go:3:2: Get "https://x/y.zip": dial tcp: lookup x on [::1]:53: refused', "a.go:3:2", true],
  ["go: -race requires cgo\nmake: *** [Makefile:34: test] Error 2", "go: -race requires cgo", true],
  ["totals differ\nmake: *** [Makefile:34: test] Error 2", "totals differ", false],
  ["Error: Cannot find module './gone.js'", "Error: Cannot find module './gone", false],
  ["E   ModuleNotFoundError: No module named 'app.gone'", "E   ModuleNotFoundError", false],
  ["log: getaddrinfo ENOTFOUND x\n--- FAIL: TestSum (0.00s)\nFAIL", "--- FAIL: TestSum", false],
  ["ok  \tapp/error\t0.1s\n# app\n./a.go:4:2: undefined: b\nFAIL\tapp [build failed]", "./a.go:4:2: undefined", false],
])("the cause of %j", (output, start, isEnvironment) => {
  const { line, environment_remedy } = findCause(output);
  expect([line.slice(0, start.length), environment_remedy !== null]).toEqual([start, isEnvironment]);
});
