import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { planReview } from "../../../src/index.ts";
import { stateFolder } from "../../../src/system/state-folder.ts";
import { scriptedAgent } from "../../support/agent.ts";
import { signalbox } from "../../support/cli.ts";
import {
  AGREEABLE,
  claim,
  confirms,
  halfClaim,
  lanes,
  ONE_LANE,
  probe,
  regression,
  review,
  ruling,
} from "./support.ts";

const DEFAULTS = [];
const oneClaim = lanes({ critical: [claim()] });

describe("the depth", () => {
  it("is standard unless the config or a flag of the fan-out says otherwise", async () => {
    const lanesOf = async (repo, options = {}) =>
      (await planReview({ cwd: repo.root, ...options })).lanes.map(({ id }) => id);
    const [plain, configured] = [regression(), regression({ "signalbox.yaml": "review:\n  depth: full\n" })];
    expect(await lanesOf(plain)).toEqual(["broad-lane1"]);
    expect(await lanesOf(plain, { lanes: 1 })).toEqual(["code-style-lane1", "correctness-lane1", "critical-lane1"]);
    expect(await lanesOf(plain, { directions: ["tests"] })).toEqual(["tests-lane1", "tests-lane2"]);
    expect(await lanesOf(configured)).toHaveLength(6);
    expect(await lanesOf(configured, { depth: "standard", lanes: 2 })).toEqual(["broad-lane1", "broad-lane2"]);
    await expect(lanesOf(plain, { depth: "deep" })).rejects.toThrow(/standard.*full/);
  });

  it("adds a second reader for the risky files of a change that is not small", async () => {
    const repo = regression();
    repo.commit("Migrate", { "migrations/002.sql": "ALTER TABLE users DROP COLUMN email;\n" });
    expect((await planReview({ cwd: repo.root })).jobs).toBe(1);
    repo.commit("Grow", { "src/more.js": "exports.more = 1;\n".repeat(200) });
    const [, second, ...more] = (await planReview({ cwd: repo.root })).lanes;
    expect([second.files, second.why, more]).toEqual([["migrations/002.sql"], expect.stringContaining("risk"), []]);
  });
});

describe("a standard review", () => {
  it("takes a small change with one bug to approval in five jobs", async () => {
    const repo = regression({ "src/far.js": "exports.far = 1;\n" });
    repo.commit("Go far", { "src/far.js": "exports.far = 2;\n" });
    const first = await review(repo, { lane: oneClaim, refuter: confirms(probe()) }, DEFAULTS);
    expect(first.roles).toEqual(["lane", "refuter", "station"]);
    expect(first.agent.jobs.map(({ prompt }) => prompt.includes("far = 2"))).toEqual([true, false, false]);
    expect((await signalbox(repo.root, ["review", "fix", ...first.agent.flags])).code).toBe(0);
    const later = [await review(repo, {}, DEFAULTS), await review(repo, {}, DEFAULTS)];
    expect([first.agent.jobs.length, later.map(({ roles }) => roles)]).toEqual([3, [["lane"], ["lane"]]]);
    expect(later.map(({ result }) => result.approved)).toEqual([false, true]);
  });

  it("wants a written standard for a claim of style, and spends no refuter on it", async () => {
    const style = (changes) => halfClaim({ direction: "code-style", trigger: null, ...changes });
    const findings = [
      style({ claim: "It is an arrow.", standard: "Never use arrow functions." }),
      style({ claim: "It is ugly.", standard: "Code is pretty." }),
    ];
    const repo = regression({ "AGENTS.md": "Never use arrow functions.\n" });
    const { roles, said } = await review(repo, { lane: lanes({ critical: findings }) }, DEFAULTS);
    expect(roles).toEqual(["lane", "station"]);
    expect(said("arrow")).toMatchObject({
      finding_id: expect.stringMatching(/^code-style-MAJ/),
      disposition: "confirmed",
    });
    expect(said("ugly")).toMatchObject({
      disposition: "debunked",
      reason: expect.stringContaining("written standard"),
    });
  });

  describe("follows up", () => {
    const LONG = { "src/more.js": "exports.more = 1;\n".repeat(100) };
    const three = [claim(), halfClaim(), halfClaim({ claim: "half takes a string.", severity: "MINOR" })];
    const further = claim({ claim: "mean overflows.", trigger: "mean([1e308, 1e308])" });
    const isLater = ({ prompt }) => prompt.includes("## Reported already");
    const reader =
      (first, later = () => [further]) =>
      (job) => ({ files_reviewed: job.input.files, findings: isLater(job) ? later() : first });

    it("on a long change with several defects, once, and keeps a new claim on the same lines apart", async () => {
      const repo = regression().write(LONG);
      const { agent, roles, said } = await review(repo, { lane: reader(three) }, DEFAULTS);
      const [, { prompt }, ...rest] = agent.asked("lane");
      expect(prompt).toContain("- src/stats.js:6 half gives a third.");
      expect(prompt).toContain("it has nothing on `src/more.js`");
      expect([rest, roles.includes("grouper")]).toEqual([[], false]);
      expect([said("overflows").disposition, said("NaN").disposition]).toEqual(["confirmed", "confirmed"]);

      const again = await review(repo, { lane: reader([...three, further]) }, DEFAULTS);
      expect(again.agent.asked("lane")).toHaveLength(1);
    });

    it.each([
      ["a short change", {}, three, DEFAULTS],
      ["two defects", LONG, three.slice(1), DEFAULTS],
      ["a given number of lanes", LONG, three, ["--depth", "standard", "--lanes", "1"]],
    ])("not on %s", async (_, files, first, flags) => {
      const { agent } = await review(regression().write(files), { lane: reader(first) }, flags);
      expect(agent.asked("lane")).toHaveLength(1);
    });

    it("and is complete, with a warning, if that reader fails", async () => {
      const { result } = await review(regression().write(LONG), { lane: reader(three, () => "no list") }, DEFAULTS);
      expect([result.complete, result.coverage_gaps]).toEqual([true, []]);
      expect(result.warnings.join()).toContain("was to look for further defects");
    });
  });

  it("gives the files that a lane skipped to a second reader", async () => {
    const repo = regression().write({ "src/new.js": "exports.one = 1;\n" });
    const lane = ({ input }) => ({ files_reviewed: input.files.slice(0, 1), findings: [] });
    const { code, agent, result } = await review(repo, { lane }, DEFAULTS);
    expect(agent.jobs.map(({ input }) => input.files)).toEqual([["src/new.js", "src/stats.js"], ["src/stats.js"]]);
    expect([code, result.coverage_gaps]).toEqual([0, []]);
  });

  it("spends no job on an unchanged finding, even in other words, and judges it again once its code changes", async () => {
    const repo = regression();
    const both = (words) => lanes({ critical: [claim({ claim: words }), halfClaim({ severity: "MINOR" })] });
    await review(repo, { lane: both("It is NaN."), refuter: confirms(probe()) }, DEFAULTS);
    const second = await review(repo, { lane: both("It is not a number.") }, DEFAULTS);
    expect([second.code, second.roles]).toEqual([2, ["lane"]]);
    expect(second.agent.jobs[0].prompt).toContain("half gives a third.");
    expect(second.said("NaN")).toMatchObject({ proof: "executed", history: "carried" });
    expect(second.said("third")).toMatchObject({ proof: "read", history: "carried", severity: "MINOR" });

    repo.edit("src/stats.js", "n / 3;", "n / 3 + 0;");
    expect((await review(repo, { lane: both("It is NaN.") }, DEFAULTS)).roles).toContain("station");
  });

  it.each([
    ["no matcher", DEFAULTS, ["lane", "station"]],
    ["a matcher if it can fail the round", ["--fail-on", "minor"], ["lane", "matcher", "station"]],
  ])("gives a new lesser claim beside an earlier finding %s", async (_, flags, roles) => {
    const repo = regression();
    await review(repo, { lane: oneClaim }, flags);
    const later = await review(repo, { lane: lanes({ critical: [halfClaim({ severity: "MINOR" })] }) }, flags);
    expect([later.roles, later.said("a third").history]).toEqual([roles, "new"]);
  });

  it("hands a host its lanes before the head is built, with a helper that compares the old code and the new", async () => {
    const repo = regression({ "check.js": probe().files[0].content });
    const call = (args, input) => signalbox(repo.root, args, { input: input && JSON.stringify(input) });
    const { run_id, pending } = (
      await call(["review", "--agent", "host", "--json", "--test-command", "node check.js"])
    ).json();
    const journal = () => readFileSync(join(stateFolder(), "runs", run_id, "journal.jsonl"), "utf8");
    expect(journal()).not.toContain("mean=NaN");

    const shown = (await call(["jobs", "show", run_id, pending[0].id])).stdout;
    expect(shown.match(/.*jobs call.*/g)).toEqual([
      expect.stringMatching(/^- `signalbox jobs call .* compare .*input\.json/),
    ]);

    const content =
      'const { mean } = require("./src/stats.js"); for (const list of [[], [1, 3]]) console.log(mean(list));';
    const script = { files: [{ path: "try.js", content }], command: ["node", "try.js"] };
    expect((await call(["jobs", "call", run_id, pending[0].id, "compare"], script)).stdout).toContain("-0\n+NaN\n 2\n");
    expect((await call(["resume", run_id])).json().pending).toEqual(pending);
    expect(journal()).toContain("mean=NaN");
  });
});

describe("at either depth", () => {
  it("the report folds lesser findings, and the brief form has what an agent must pass on", async () => {
    const repo = regression({ "check.js": probe().files[0].content });
    const agent = await scriptedAgent({
      ...AGREEABLE,
      lane: lanes({ critical: [claim(), halfClaim({ severity: "MINOR" })] }),
      refuter: confirms(probe()),
    });
    const run = (...flags) =>
      signalbox(repo.root, ["review", "--test-command", "node check.js", ...agent.flags, ...flags]);
    const { stdout, json } = await run("--json", "--brief");
    expect(json()).toMatchObject({
      verdict: expect.stringContaining("The tests fail with this change."),
      broken: [{ stage: "tests", command: "node check.js", output: "mean=NaN" }],
      findings: [{ finding_id: "critical-MAJ-1", place: "src/stats.js:3", proof: "executed", route: "auto-fix" }],
      lesser: ["critical-MIN-1 src/stats.js:6: half gives a third."],
    });
    expect(stdout.length).toBeLessThan(1500);
    expect((await run()).stdout).toContain(
      "Lesser findings:\n  critical-MIN-1 src/stats.js:6: half gives a third.\n\n",
    );
  });

  it("rounds that look only at style approve nothing", async () => {
    const repo = regression();
    const style = ["--directions", "code-style", "--lanes", "1"];
    const approvals = [];
    for (const flags of [style, style, ONE_LANE, style])
      approvals.push((await review(repo, {}, flags)).result.approved);
    expect(approvals).toEqual([false, false, false, false]);
  });

  it("two proofs stay apart though the station calls each a duplicate of an unproved third", async () => {
    const content =
      'const value = require("./src/stats.js").half(6);\nconsole.log("half=" + value);\nprocess.exit(value === 3 ? 0 : 1);';
    const fix = [{ file: "src/stats.js", old: "n / 3", new: "n / 2" }];
    const half = probe({ files: [{ path: "probe.js", content }], expect: "half=2", fix });
    const vague = claim({ line: 2, quote: "const total", claim: "The sums are off.", severity: "MINOR" });
    const { said, result } = await review(regression(), {
      lane: lanes({ critical: [claim(), halfClaim(), vague] }),
      refuter: ({ input }) => confirms(input.claim.line === 3 ? probe() : half)(),
      station: ({ input }) => {
        const third = input.claims.find(({ proof }) => proof === null);
        const merge = { disposition: "duplicate-of", duplicate_of: third.finding_id };
        return { dispositions: input.claims.map((one) => ruling(one, one === third ? {} : merge)) };
      },
    });
    expect([said("NaN").proof, said("third").proof, result.funnel.duplicates]).toEqual(["executed", "executed", 1]);
  });
});
