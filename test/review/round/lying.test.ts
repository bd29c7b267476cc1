import { describe, expect, it } from "vitest";
import { hang, raw, scriptedAgent } from "../../support/agent.ts";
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

const dies = () => raw({ stderr: "out of memory", exit: 1 });
const oneClaim = lanes({ critical: [claim()] });

it("a round whose refuter a cap left out points to resume, and not to a fix", async () => {
  const agent = await scriptedAgent({ ...AGREEABLE, lane: oneClaim });
  const { root } = regression();
  const capped = await signalbox(root, ["review", ...agent.flags, ...ONE_LANE, "--max-jobs", "1"]);
  expect(capped.stdout).toContain("signalbox resume");
  expect(capped.stdout).not.toContain("review fix");
  const whole = await signalbox(root, ["review", ...agent.flags, ...ONE_LANE]);
  expect(whole.stdout).toContain("Next: signalbox review fix");
});

describe("lying agents", () => {
  it("debunks invented citations and claims with no trigger, before a refuter is paid", async () => {
    const { code, result, roles, said } = await review(
      regression(),
      {
        lane: lanes({
          critical: [
            claim({ quote: "total / count" }),
            claim({ file: "../../etc/passwd" }),
            claim({ trigger: "N/A" }),
            claim({ trigger: null }),
          ],
          "code-style": [claim({ claim: "Name it average.", trigger: null, severity: "NIT" })],
        }),
      },
      ["--directions", "critical,code-style", "--lanes", "1"],
    );
    expect([code, roles]).toEqual([0, ["lane", "lane", "station"]]);
    expect(result.funnel).toMatchObject({ produced: 5, debunked: 4 });
    expect(said("average").disposition).toBe("confirmed");
  });

  it("accepts a quote of removed code, and of the requirement for something absent", async () => {
    const removed = claim({ quote: "if (values.length === 0) return 0;", line: 2 });
    const absent = claim({ file: "src/median.js", line: null, quote: "add a median", claim: "There is no median." });
    const { said } = await review(regression(), { lane: lanes({ critical: [removed, absent] }) }, [
      ...ONE_LANE,
      "--spec",
      "Please add a median.",
    ]);
    expect(said("NaN")).toMatchObject({ side: "base", line: 2, disposition: "confirmed" });
    expect(said("median")).toMatchObject({ side: "requirement", line: null, disposition: "confirmed" });
  });

  it("takes no refuter's word for a probe, and lets no station raise the verdict", async () => {
    const passing = probe({ files: [{ path: "probe.js", content: "" }] });
    const echoing = probe({ command: ["sh", "-c", "echo mean=NaN; exit 1"] });
    const { agent, said } = await review(regression(), {
      lane: lanes({ critical: [claim(), halfClaim()] }),
      refuter: ({ input }) => ({ ...confirms(input.claim.line === 3 ? echoing : passing)(), proof: "executed" }),
    });
    expect(agent.asked("refuter")).toHaveLength(4);
    expect(said("NaN")).toMatchObject({ disposition: "unverified", proof: null, route: "human" });
    expect(said("third")).toMatchObject({ disposition: "debunked", proof: null });
  });

  it("lets the station overrule a probe only with a reason", async () => {
    const overruling = (reason) => ({
      lane: oneClaim,
      refuter: confirms(probe()),
      station: ({ input }) => ({ dispositions: [ruling(input.claims[0], { disposition: "debunked", reason })] }),
    });
    expect((await review(regression(), overruling(""))).said("NaN").proof).toBe("executed");
    const { code, said, agent, result } = await review(regression(), overruling("Nobody promised 0."));
    expect(agent.asked("station")[0].input.claims[0].probe).toMatchObject(probe());
    expect([code, said("NaN").disposition, said("NaN").reason]).toEqual([
      0,
      "debunked",
      "The station overruled the probe: Nobody promised 0.",
    ]);
    expect(result.warnings).toContainEqual(expect.stringContaining("A proved claim on src/stats.js was dropped"));
  });

  it("loses no claim to a grouper or a station that drops, invents and circles", async () => {
    const { code, result } = await review(
      regression(),
      {
        lane: lanes({ critical: [claim(), halfClaim()], tests: [claim({ claim: "No test has an empty list." })] }),
        grouper: () => ({ groups: [{ survivor_id: "critical-BLK-9", member_ids: ["critical-MAJ-1", "tests-MAJ-1"] }] }),
        station: () => ({
          dispositions: [
            ruling({ finding_id: "critical-MAJ-1" }, { disposition: "duplicate-of", duplicate_of: "tests-MAJ-1" }),
            ruling({ finding_id: "tests-MAJ-1" }, { disposition: "duplicate-of", duplicate_of: "critical-MAJ-1" }),
            ruling({ finding_id: "security-BLK-1" }),
          ],
        }),
      },
      ["--directions", "critical,tests"],
    );
    expect(code).toBe(2);
    expect(result.funnel).toEqual({
      produced: 6,
      confirmed: 2,
      unverified: 0,
      duplicates: 4,
      rejected: 0,
      debunked: 0,
    });
  });

  it("merges two proved findings only if one fix mends both", async () => {
    const half = probe({
      files: [
        {
          path: "half.js",
          content:
            'const n = require("./src/stats.js").half(6);\nconsole.log("half=" + n);\nprocess.exit(n === 3 ? 0 : 1);\n',
        },
      ],
      command: ["node", "half.js"],
      expect: "half=2",
      fix: [{ file: "src/stats.js", old: "n / 3", new: "n / 2" }],
    });
    const merged = { disposition: "duplicate-of", duplicate_of: "critical-MAJ-1" };
    const { said } = await review(
      regression(),
      {
        lane: lanes({ critical: [claim(), halfClaim()], tests: [claim({ claim: "An empty list is mishandled." })] }),
        refuter: ({ input }) => confirms(input.claim.claim.includes("half") ? half : probe())(),
        station: ({ input }) => ({
          dispositions: input.claims.map((one) => ruling(one, one.finding_id === "critical-MAJ-1" ? {} : merged)),
        }),
      },
      ["--directions", "critical,tests", "--lanes", "1"],
    );
    expect(["NaN", "half", "mishandled"].map((words) => said(words).disposition)).toEqual([
      "confirmed",
      "confirmed",
      "duplicate-of",
    ]);
  });

  it("asks again about a claim that the station forgot, and is incomplete if it forgets twice", async () => {
    const script = { lane: lanes({ critical: [claim({ severity: "MINOR" })] }), station: () => ({ dispositions: [] }) };
    const { code, roles, said } = await review(regression(), script);
    expect([code, roles, said("NaN").disposition]).toEqual([3, ["lane", "station", "station"], "unverified"]);
  });

  it("is incomplete when a lane leaves a file unread", async () => {
    const repo = regression();
    repo.commit("Add more", { "src/größe.js": "exports.size = 1;\n" });
    const { code, result } = await review(repo, {
      lane: () => ({ files_reviewed: ["./src/stats.js", "other.js"], notes: "", findings: [] }),
    });
    expect([code, result.coverage_gaps, result.clean, result.recommendation]).toEqual([
      3,
      ["src/größe.js"],
      false,
      "CONDITIONAL",
    ]);
  });
});

describe("dying agents", () => {
  it("tries a failed lane once more", async () => {
    let tries = 0;
    const { code, roles } = await review(regression(), {
      lane: (job) => (tries++ === 0 ? dies() : AGREEABLE.lane(job)),
    });
    expect([code, roles]).toEqual([0, ["lane", "lane"]]);
  });

  it("never approves with its lanes dead, and does not count that round as clean", async () => {
    const repo = regression();
    await review(repo);
    const { code, result, roles } = await review(repo, { lane: dies });
    expect([code, roles, result.coverage_gaps]).toEqual([3, ["lane", "lane"], ["src/stats.js"]]);
    expect(result).toMatchObject({ complete: false, clean: false, approved: false, recommendation: "CONDITIONAL" });
    expect((await review(repo)).result).toMatchObject({ round: 3, clean: true, approved: false });
  });

  it("keeps a claim whose refuter and station die, and mends that same round on resume", async () => {
    const repo = regression();
    const { code, result } = await review(repo, { lane: oneClaim, refuter: dies, station: dies });
    expect([code, result.findings[0].disposition]).toEqual([3, "unverified"]);

    const agent = await scriptedAgent(AGREEABLE);
    const resumed = await signalbox(repo.root, ["resume", result.run_id, ...agent.flags]);
    expect(agent.jobs.map(({ role }) => role)).toEqual(["refuter", "station"]);
    expect(resumed.code).toBe(2);
    expect(JSON.parse(repo.read("plans/topic/reviews/round-1/review.json"))).toMatchObject({
      complete: true,
      funnel: { confirmed: 1 },
    });
  });

  it("goes on without a grouper", async () => {
    const { code, result } = await review(
      regression(),
      { lane: lanes({ critical: [claim(), halfClaim()] }), grouper: dies },
      ["--directions", "critical"],
    );
    expect([code, result.funnel.confirmed]).toEqual([2, 2]);
  });

  it("is incomplete at a spent budget, and the next review goes on from there", async () => {
    const repo = regression();
    const first = await review(repo, { lane: oneClaim }, [...ONE_LANE, "--max-jobs", "1"]);
    expect([first.code, first.result.recommendation]).toEqual([3, "CONDITIONAL"]);
    const second = await review(repo, { lane: oneClaim }, [...ONE_LANE, "--max-jobs", "9"]);
    expect([second.code, second.result.round, second.roles]).toEqual([2, 1, ["refuter", "station"]]);
  });

  it("resumes a killed round on the same uncommitted tree, and asks no answered job again", async () => {
    const repo = regression().write({ "src/new.js": "exports.one = 1;\n" });
    const refuter = () => {
      running.child.kill("SIGKILL");
      return hang();
    };
    const agent = await scriptedAgent({ lane: oneClaim, refuter });
    const running = signalbox(repo.root, ["review", ...ONE_LANE, ...agent.flags]);
    await running;
    const { code, result, roles } = await review(repo);
    expect([code, result.round, roles]).toEqual([2, 1, ["refuter", "station"]]);
  });
});
