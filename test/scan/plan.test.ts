import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { planScan } from "../../src/index.ts";
import { fnmatcher } from "../../src/project/keel/fnmatch.ts";
import { splitArea } from "../../src/scan/plan/split.ts";
import { signalbox } from "../support/cli.ts";
import { createRepo, TestRepo } from "../support/repo.ts";
import { CART, CONSENT, FILES, openShop, pick } from "./support.ts";

const KEEL = `extends: keel
core_version: "^1.0"
base_branch: main
knobs:
  tier3_globs: ["*cart*"]
policy_pack:
  name: shop
  scan:
    areas: {all: ["src/*"], pay: ["src/pay/*"]}
    issue_labels: {regression: [bug]}
`;
const keelProject = (more = "") => ({ ...FILES, ".keel/project.yaml": KEEL + more });
const jobsOf = ({ jobs }) => Object.fromEntries(pick(jobs, "name", "files"));

describe("areas", () => {
  test("overlaps go to the more exact glob, and leftovers to their folders", async () => {
    const code = Object.fromEntries(
      ["src/pay/a/card.js", "packages/ui/a.ts", "vendor/x.js"].map((path) => [path, CART]),
    );
    const repo = createRepo({ ...keelProject(), ...code, "README.md": "# Shop\n" });
    const plan = await planScan({ cwd: repo.root });
    expect(jobsOf(plan)).toEqual({
      ".keel": [".keel/project.yaml"],
      all: ["src/cart.js"],
      "packages/ui": ["packages/ui/a.ts"],
      pay: ["src/pay/a/card.js"],
      root: ["package.json"],
    });
    expect(pick(plan.skipped, "what").flat().sort()).toEqual(["README.md", "vendor/x.js"]);

    expect(jobsOf(await planScan({ cwd: repo.root, area: ["pay"] }))).toEqual({ pay: ["src/pay/a/card.js"] });
    const named = await planScan({ cwd: `${repo.root}/src`, paths: ["cart.js", "../README.md"] });
    expect(jobsOf(named)).toEqual({ all: ["src/cart.js"], root: ["README.md"] });
    await expect(planScan({ cwd: repo.root, area: ["api"] })).rejects.toThrow("There is no area api. Choose from");
    await expect(planScan({ cwd: repo.root, paths: ["api"] })).rejects.toThrow("matches no file");
  });

  test("text that a build reads is scanned, and a licence is not", async () => {
    const names = ["CMakeLists.txt", "UNLICENSE", "notes.txt", "requirements-dev.txt"];
    const repo = createRepo(Object.fromEntries(names.map((name) => [name, "x\n"])));
    expect(jobsOf(await planScan({ cwd: repo.root }))).toEqual({ root: ["CMakeLists.txt", "requirements-dev.txt"] });
  });

  test("a split keeps every file once, in parts that fit", () => {
    const file = fc.record({ path: fc.stringMatching(/^([ab]\/){0,3}[a-z]{1,3}$/), bytes: fc.nat(150) });
    fc.assert(
      fc.property(fc.uniqueArray(file, { selector: ({ path }) => path, minLength: 1, size: "medium" }), (files) => {
        const parts = splitArea(files, { maxJobFiles: 4, maxJobBytes: 100 });
        expect(parts.flat()).toEqual(files);
        const fits = (part) => part.length <= 4 && part.reduce((sum, { bytes }) => sum + bytes, 0) <= 100;
        expect(parts.filter((part) => part.length !== 1 && !(part.length > 0 && fits(part)))).toEqual([]);
      }),
    );
  });

  test.each([
    ["*.md", "a/b/c.md", true],
    ["**/pay/**", "pay/x.ts", false],
    ["lib/**/*.ts", "lib/a.ts", false],
    ["?git*", ".github/ci.yml", true],
    ["[!ab].js", "c.js", true],
    ["*.{js,ts}", "a.js", false],
    ["SRC/*", "src/a", false],
  ])("keel's glob %s on %s is %s", (glob, path, matches) => {
    expect(fnmatcher(glob)(path)).toBe(matches);
  });
});

describe("preflight", () => {
  test("the remote's head is scanned, with a warning to a checkout that lags", async () => {
    const shop = await openShop();
    const clone = new TestRepo();
    clone.git("clone", "--quiet", shop.repo.root, ".");
    for (let step = 0; step < 9; step++) shop.repo.git("commit", "--quiet", "--allow-empty", "--message", "Step");
    const head = shop.repo.commit("Fix it", { "src/cart.js": CART.replace("i = 1", "i = 0") });
    const refs = clone.git("for-each-ref");
    const result = await shop.dry({ cwd: clone.root });
    expect([result.commit, result.would_open, pick(result.dropped, "reason")]).toEqual([head, [], [["citation"]]]);
    expect(result.warnings).toEqual([expect.stringContaining("10 commits behind origin/main")]);
    expect(clone.git("for-each-ref")).toBe(refs);
  });

  test("changed files are read as the base branch has them", async () => {
    const shop = await openShop();
    const start = shop.repo.git("rev-parse", "HEAD");
    shop.repo.commit("Name it", { "package.json": "{}\n" });
    shop.repo.git("switch", "--quiet", "--create", "topic");
    shop.repo.commit("Fix it", { "src/cart.js": CART.replace("i = 1", "i = 0"), "src/new.js": CART });
    const result = await shop.dry({ scope: "changed" });
    expect(shop.agent.jobs.map(({ input }) => input.files)).toEqual([["src/cart.js"]]);
    expect([result.would_open.length, pick(result.skipped, "what")]).toEqual([1, [["src/new.js"]]]);
    expect(Object.keys(jobsOf(await planScan({ cwd: shop.repo.root, since: start })))).toEqual(["root", "src"]);
  });

  test("a live scan stops before any work without consent, or in a dirty tree", async () => {
    const shop = await openShop({ files: keelProject() });
    const partly = await shop.cli(["--live", "--approve-scope", "git"]);
    expect([partly.code, partly.stderr]).toEqual([1, expect.stringContaining("lacks consent for filesystem, github")]);
    await expect(shop.live({ dryRun: true })).rejects.toThrow("contradict");
    shop.repo.write({ "notes.txt": "x" });
    await expect(shop.live()).rejects.toThrow("The working tree is dirty (notes.txt)");
    expect([shop.agent.jobs, shop.github.requests]).toEqual([[], []]);
    expect((await shop.dry()).warnings[0]).toContain("dirty (notes.txt)");
  });
});

describe("a keel project", () => {
  test("has its tiers, labels and board, and our stamps do not dirty it", async () => {
    const shop = await openShop({ files: keelProject() });
    const activity = (run) => JSON.parse(shop.repo.read(`.keel/activity/${run}.json`));
    const { run_id, opened } = await shop.live();
    expect(opened[0].labels).toEqual(["regression", "severity:major", "type:logic", "tier-3", "bug"]);
    expect(activity(run_id)).toMatchObject({ command: "regression", phase: "report", status: "done", verdict: null });
    expect((await shop.cli([...CONSENT, "--no-refute"])).code).toBe(0);
  });

  test("gives standing consent only in that mode, and never merges sources", async () => {
    const repo = createRepo(keelProject("automation: {approved_scopes: [filesystem, git, github], operator: cron}\n"));
    const consent = async (options) =>
      (await planScan({ cwd: repo.root, live: true, ...options })).contract.operator_consent;
    expect(await consent({ consentMode: "standing" })).toMatchObject({
      status: "approved",
      consent_record: { operator: "cron" },
    });
    expect((await consent({ consentMode: "standing", approveScope: ["git"] })).missing_scope).toEqual([
      "filesystem",
      "github",
    ]);
    expect((await consent({ consentMode: "agent" })).status).toBe("agent-delegated");
    const env = { KEEL_CONSENT_MODE: "standing", KEEL_APPROVE_SCOPE: "filesystem,git,github" };
    expect((await signalbox(repo.root, ["scan", "plan", "--live"], { env })).stderr).toContain("Set KEEL_OPERATOR");

    const { code, json } = await signalbox(repo.root, ["scan", "plan", "--live", "--json"]);
    expect([code, json().contract.operator_consent.status]).toEqual([1, "missing"]);
    expect(json().contract.scan_contract).toMatchObject({ base_branch: "main", risk_globs: ["*cart*"] });
  });

  test("is validated with the line of each mistake, and a word on a misspelt key", async () => {
    const repo = createRepo(keelProject());
    const broken = KEEL.replace("base_branch: main\n", "").replace("[bug]", "bug").replace("tier3_globs", "tier3-glob");
    repo.write({ "broken.yaml": broken });
    const { code, stdout, stderr } = await signalbox(repo.root, [
      "scan",
      "validate",
      ".keel/project.yaml",
      "no.yaml",
      "broken.yaml",
    ]);
    expect(stdout).toContain("OK       .keel/project.yaml (-, base main)\nMISSING  no.yaml\nINVALID  broken.yaml\n");
    expect(stdout).toMatch(/\n {2}broken.yaml:1: base_branch is missing.*\n {2}broken.yaml:9: .*expected a list/);
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining("knobs.tier3-glob is ignored. Did you mean tier3_globs?"),
    ]);
  });
});
