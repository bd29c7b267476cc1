import { describe, expect, it } from "vitest";
import { claim, confirms, halfClaim, lanes, ONE_LANE, probe, regression, review } from "./support.ts";

const REVIEWS = "plans/topic/reviews";
const oneClaim = lanes({ critical: [claim()] });
const matchesNaN = ({ input }) => ({
  same_as: /NaN|not a number/.test(input.finding.claim) ? input.candidates[0].id : null,
});

function amend(repo, round, changes) {
  const path = `${REVIEWS}/round-${round}/review.json`;
  const stored = JSON.parse(repo.read(path));
  Object.assign(stored.findings[0], changes);
  repo.write({ [path]: JSON.stringify(stored) });
}

describe("the ledger", () => {
  const rejected = (changes = {}) => {
    const { file, line, claim: words } = claim();
    const entry = {
      finding_id: "critical-MAJ-1",
      file,
      line,
      claim: words,
      reason: "Callers check first.",
      round: 1,
      date: "2026-03-02",
    };
    return { [`${REVIEWS}/rejected.json`]: JSON.stringify([{ ...entry, ...changes }]) };
  };

  it("silences a repeat with no job, and tells the lanes", async () => {
    const { code, roles, said, agent } = await review(regression().write(rejected()), { lane: oneClaim });
    expect([code, roles]).toEqual([0, ["lane"]]);
    expect(said("NaN")).toMatchObject({
      disposition: "rejected-with-reason",
      reason: "Rejected in round 1: Callers check first.",
    });
    expect(agent.jobs[0].prompt).toContain("Callers check first.");
  });

  it.each([
    ["that names its commit", (repo) => ({ commit: repo.git("rev-parse", "HEAD") })],
    ["that another tool wrote", () => ({})],
  ])(
    "follows an entry %s through rewording, moved lines and a rename, and silences nothing else there",
    async (_name, extra) => {
      const repo = regression();
      repo.write(rejected(extra(repo)));
      repo
        .move("src/stats.js", "lib/figures.js")
        .edit("lib/figures.js", "exports.mean", "// Figures.\n\nexports.mean")
        .commit("Move it");
      const there = (words) => claim({ file: "lib/figures.js", claim: words });
      const { code, said, agent } = await review(repo, {
        lane: lanes({
          critical: [there("The result is not a number without values."), there("Large totals lose precision.")],
        }),
        matcher: matchesNaN,
      });
      expect([code, said("not a number").disposition, said("precision").disposition]).toEqual([
        2,
        "rejected-with-reason",
        "confirmed",
      ]);
      expect(agent.asked("refuter")).toHaveLength(1);
    },
  );

  it("asks no matcher about an entry in another file", async () => {
    const repo = regression({ "src/other.js": "exports.other = 1;\n" }).write(rejected({ file: "src/other.js" }));
    expect((await review(repo, { lane: oneClaim })).roles).toEqual(["lane", "refuter", "station"]);
  });
});

describe("later rounds", () => {
  it("tell new from carried and resolved, in one running record, with lanes that know nothing", async () => {
    const repo = regression();
    await review(repo, { lane: oneClaim });
    const second = await review(repo, {
      lane: lanes({ critical: [claim({ claim: "It is not a number." }), halfClaim()] }),
      matcher: matchesNaN,
    });
    expect([second.said("not a number").history, second.said("third").history]).toEqual(["carried", "new"]);
    expect(second.agent.asked("lane")[0].prompt).not.toContain("NaN");

    const fix = repo.edit("src/stats.js", "/ values.length", "/ (values.length || 1)").commit("Guard the mean");
    const third = await review(repo, { lane: lanes({ critical: [halfClaim()] }) });
    expect(third.result.resolved).toMatchObject([{ finding_id: "critical-MAJ-1", round: 2, fixing_commit: fix }]);
    expect(third.roles).not.toContain("matcher");
    expect(repo.read(`${REVIEWS}/record.md`).match(/~~.*~~ \(resolved in round 3\)/g)).toHaveLength(2);
  });

  it("keep a proof that the lanes miss, until its probe passes", async () => {
    const repo = regression();
    await review(repo, { lane: oneClaim, refuter: confirms(probe()) });
    const missed = await review(repo);
    expect([missed.code, missed.roles]).toEqual([2, ["lane"]]);
    expect(missed.result.findings).toMatchObject([
      { source: "earlier-round", history: "carried", proof: "executed", line: 3 },
    ]);

    const again = await review(repo, { lane: oneClaim });
    expect(again.result.funnel).toMatchObject({ confirmed: 1, duplicates: 1 });

    repo.edit("src/stats.js", "/ values.length", "/ (values.length || 1)");
    const mended = await review(repo);
    expect([mended.code, mended.result.resolved]).toMatchObject([
      0,
      [{ round: 3, how: "its probe passes", fixing_commit: null }],
    ]);
  });

  it("resolve nothing that they did not look for", async () => {
    const repo = regression();
    await review(repo, { lane: oneClaim });
    expect((await review(repo, {}, ["--directions", "tests", "--lanes", "1"])).result.resolved).toEqual([]);
    expect((await review(repo, { lane: () => ({ files_reviewed: [], findings: [] }) })).result.resolved).toEqual([]);
    expect((await review(repo)).result.resolved).toMatchObject([{ round: 1, how: "not found again" }]);
  });

  it("hand a finding that returns after its fix to a person", async () => {
    const repo = regression();
    const minor = lanes({ critical: [claim({ severity: "MINOR" })] });
    await review(repo, { lane: minor });
    amend(repo, 1, { fix_applied: true });
    repo.edit("src/stats.js", "const total", "let total");
    const { code, said } = await review(repo, { lane: minor });
    expect([code, said("NaN").history, said("NaN").route]).toEqual([2, "returned", "human"]);
  });

  it("do not approve on the strength of a more lenient round", async () => {
    const repo = regression();
    expect((await review(repo, { lane: lanes({ critical: [claim({ severity: "NIT" })] }) })).result.clean).toBe(true);
    expect((await review(repo, {}, [...ONE_LANE, "--fail-on", "info"])).result).toMatchObject({
      clean: true,
      approved: false,
    });
  });
});
