import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { playHost, scriptedAgent } from "../../support/agent.ts";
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

const ROUND = "plans/topic/reviews/round-1";

describe("a round", () => {
  it("proves a regression by running it, and stores the round", async () => {
    const repo = regression();
    const { code, result, agent, roles } = await review(repo, {
      lane: lanes({ critical: [claim({ line: 40 })] }),
      refuter: confirms(probe()),
    });
    expect([code, result.complete, result.recommendation, result.approved]).toEqual([2, true, "CONDITIONAL", false]);
    expect(roles).toEqual(["lane", "refuter", "station"]);
    expect(result.findings).toMatchObject([
      {
        finding_id: "critical-MAJ-1",
        line: 3,
        disposition: "confirmed",
        proof: "executed",
        origin: "introduced",
        route: "auto-fix",
        history: "new",
      },
    ]);
    expect(result.findings[0].probe_result).toMatchObject({ output: "mean=NaN", fixed_output: "mean=0" });
    expect(JSON.stringify(agent.asked("refuter"))).not.toContain("own reasoning");

    const { usage: _, ...stored } = result;
    const paths = {
      handoff_json: `${ROUND}/review.json`,
      handoff_md: `${ROUND}/review.md`,
      probes_dir: `${ROUND}/probes`,
    };
    expect(JSON.parse(repo.read(`${ROUND}/review.json`))).toEqual({ ...stored, ...paths });
    expect(result.handoff_json).toBe(join(repo.root, ROUND, "review.json"));
    expect(repo.read(`${ROUND}/review.md`)).toContain("proved by a probe");
    expect(JSON.parse(repo.read(`${ROUND}/probes/critical-MAJ-1/probe.json`))).toMatchObject(probe());
    expect(repo.git("status", "--porcelain")).toBe("?? plans/");
  });

  it("prints what a person needs to act", async () => {
    const agent = await scriptedAgent({
      ...AGREEABLE,
      lane: lanes({ critical: [claim()] }),
      refuter: confirms(probe()),
    });
    const { code, stdout } = await signalbox(regression().root, [
      "review",
      ...ONE_LANE,
      "--fail-on",
      "never",
      ...agent.flags,
    ]);
    expect(code).toBe(0);
    expect(stdout).toContain(
      [
        "critical-MAJ-1 src/stats.js:3 (proved by a probe, auto-fix)",
        "  mean gives NaN for an empty list.",
        "  Trigger: mean([])",
        "  | mean=NaN",
        "  Fix: Return 0 for an empty list.",
      ].join("\n"),
    );
    expect(stdout).toContain(`CONDITIONAL: 1 finding stands.\nReport: ${ROUND}/review.md`);
  });

  it("starts only lanes for a clean change, and approves the second clean round on the same tree", async () => {
    const repo = regression();
    const first = await review(repo, {}, []);
    expect([first.code, first.result.recommendation, first.result.approved]).toEqual([0, "APPROVE", false]);
    expect(first.roles).toEqual(Array(first.result.plan.jobs).fill("lane"));
    expect(first.roles.length).toBeLessThanOrEqual(8);
    expect((await review(repo)).result).toMatchObject({ round: 2, approved: true });
    repo.commit("Say more", { "src/more.js": "exports.more = 1;\n" });
    expect((await review(repo)).result).toMatchObject({ round: 3, clean: true, approved: false });
  });

  it("asks nobody about an empty diff, and stores nothing", async () => {
    const repo = regression();
    const { code, result, roles } = await review(repo, {}, ["--scope", "wip"]);
    expect([code, result.round, result.approved, roles]).toEqual([0, null, false, []]);
    expect(existsSync(join(repo.root, "plans"))).toBe(false);
  });

  it("gives a lane the old code, the callers, the tests and its purpose", async () => {
    const repo = regression({
      "src/report.js": 'const stats = require("./stats.js");\nexports.line = (rows) => "avg " + stats.mean(rows);\n',
      "test/stats.test.js": 'require("../src/stats.js");\n',
    });
    const { agent } = await review(repo);
    const [{ prompt, input, access }] = agent.jobs;
    expect([input, access]).toMatchObject([{ direction: "critical", lane: 1, files: ["src/stats.js"] }, "read"]);
    expect(prompt).toContain(
      "1  exports.mean = function mean(values) {\n2 -  if (values.length === 0) return 0;\n2    const total",
    );
    for (const piece of ["src/report.js:2: exports.line", "`test/stats.test.js`", "Simplify the mean"])
      expect(prompt).toContain(piece);
  });

  it("has a prompt of its own for each of the eight directions", async () => {
    const all = "code-style,correctness,critical,special-focus,data-integrity,contracts,tests,security";
    const { agent, code } = await review(regression(), {}, [
      "--directions",
      all,
      "--lanes",
      "1[opus-high]",
      "--focus",
      "rounding",
    ]);
    expect(code).toBe(0);
    expect(agent.jobs.map(({ input }) => input.direction).sort()).toEqual(all.split(",").sort());
    expect(new Set(agent.jobs.map(({ prompt }) => prompt.split("\n")[4])).size).toBe(8);
    expect(agent.jobs.filter(({ prompt }) => prompt.includes("\nrounding\n"))).toHaveLength(1);
    for (const job of agent.jobs) expect(job).toMatchObject({ model: "opus", effort: "high" });
  });

  it("excuses a defect only when its probe fails at the base too", async () => {
    const content =
      'const value = require("./src/stats.js").half(6);\nconsole.log("half=" + value);\nprocess.exit(value === 3 ? 0 : 1);';
    const fix = [{ file: "src/stats.js", old: "n / 3", new: "n / 2" }];
    const { code, result } = await review(regression(), {
      lane: lanes({ critical: [halfClaim()] }),
      refuter: confirms(probe({ files: [{ path: "probe.js", content }], expect: "half=2", fix })),
    });
    expect([code, result.clean]).toEqual([0, true]);
    expect(result.findings).toMatchObject([{ disposition: "confirmed", proof: "executed", origin: "preexisting" }]);
  });

  it("groups at the highest severity, which the id and the refuter then follow", async () => {
    const { result, agent, said } = await review(
      regression(),
      {
        lane: (job) =>
          lanes({
            critical: [
              job.input.lane === 1
                ? claim({ severity: "MINOR" })
                : claim({ claim: "It divides by zero.", severity: "BLOCKER" }),
            ],
          })(job),
        grouper: () => ({
          groups: [{ survivor_id: "critical-MIN-1", member_ids: ["critical-MIN-1", "critical-BLK-1"] }],
        }),
      },
      ["--directions", "critical"],
    );
    expect(said("NaN")).toMatchObject({
      finding_id: "critical-BLK-2",
      severity: "BLOCKER",
      merged_from: ["critical-BLK-1"],
      proof: "read",
    });
    expect(said("by zero")).toMatchObject({ disposition: "duplicate-of", duplicate_of: "critical-BLK-2" });
    expect(agent.asked("refuter")).toHaveLength(1);
    expect(result.funnel).toEqual({
      produced: 2,
      confirmed: 1,
      unverified: 0,
      duplicates: 1,
      rejected: 0,
      debunked: 0,
    });
  });

  it("merges across directions before refuting: by code at one place, and by one grouper elsewhere", async () => {
    const elsewhere = claim({ line: 2, quote: "const total", claim: "The guard is gone." });
    const { roles, agent, result } = await review(
      regression(),
      {
        lane: lanes({
          critical: [claim()],
          correctness: [claim({ claim: "It divides by 0." })],
          security: [elsewhere],
        }),
        grouper: ({ input }) => {
          const ids = input.claims.map(({ finding_id }) => finding_id);
          return { groups: [{ survivor_id: ids[0], member_ids: ids }] };
        },
      },
      ["--directions", "critical,correctness,security", "--lanes", "1"],
    );
    expect(roles).toEqual(["lane", "lane", "lane", "grouper", "refuter", "station"]);
    expect(agent.asked("grouper")[0].input.claims).toHaveLength(2);
    for (const words of ["gives NaN", "divides by 0", "guard is gone"])
      expect(agent.asked("refuter")[0].prompt).toContain(words);
    expect(result.funnel).toMatchObject({ confirmed: 1, duplicates: 2 });
  });

  it("leaves claims below the refute level to the station, and lets the refuter set the severity", async () => {
    const { code, agent, said } = await review(regression(), {
      lane: lanes({ critical: [claim(), halfClaim({ severity: "NIT" })] }),
      refuter: () => ({ ...confirms()(), severity: "minor" }),
      station: ({ input }) => ({
        dispositions: input.claims.map((one) => ruling(one, { route: "runner-fix" })),
        permanent_checks: [{ finding_id: "critical-NIT-1", check: "A table test of each helper." }],
      }),
    });
    expect([code, agent.asked("refuter").length]).toEqual([0, 1]);
    expect(said("NaN")).toMatchObject({ finding_id: "critical-MIN-1", severity: "MINOR" });
    expect(said("third")).toMatchObject({
      disposition: "confirmed",
      proof: "read",
      route: "runner-fix",
      permanent_check: "A table test of each helper.",
    });
  });

  it("holds a change that breaks the tests against it, though no lane objects", async () => {
    const repo = regression({ "check.js": probe().files[0].content });
    const { code, result } = await review(repo, {}, [...ONE_LANE, "--test-command", "node check.js"]);
    expect([code, result.recommendation, result.base_health.tests.status]).toEqual([2, "CONDITIONAL", "passed"]);
    expect(result.head_health.tests).toMatchObject({ status: "failed", output: "mean=NaN" });
  });

  it("reviews the snapshot, whatever is committed meanwhile", async () => {
    const repo = regression().write({ "src/new.js": "exports.one = 2;\n" });
    const lane = (job) => {
      repo.commit("Start again", { "src/new.js": "", "src/stats.js": "" });
      return lanes({
        critical: [claim(), claim({ file: "src/new.js", quote: "one = 2", claim: "one is two.", severity: "NIT" })],
      })(job);
    };
    const { said } = await review(repo, { lane, refuter: confirms(probe()) });
    expect([said("NaN").proof, said("one is two").disposition]).toEqual(["executed", "confirmed"]);
  });

  it("runs through a host, with each stage's jobs offered together", async () => {
    const script = { ...AGREEABLE, lane: lanes({ critical: [claim()] }), refuter: confirms(probe()) };
    const { code, rounds, json } = await playHost(regression().root, ["review", "--directions", "critical"], script);
    expect(rounds.map((jobs) => jobs.map(({ role }) => role))).toEqual([["lane", "lane"], ["refuter"], ["station"]]);
    expect([code, json().round, json().funnel.duplicates]).toEqual([2, 1, 1]);
  });
});
