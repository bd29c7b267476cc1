import { expect, test } from "vitest";
import { playHost, raw } from "../../support/agent.ts";
import { signalbox } from "../../support/cli.ts";
import { TestRepo } from "../../support/repo.ts";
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
} from "../round/support.ts";

const LOOP = [...ONE_LANE, "--loop"];
const isBroken = (root) => new TestRepo(root).read("src/stats.js").includes("total / values.length;");
const cleanRounds = ({ loop }) => loop.rounds.map(({ clean }) => clean);

/** Finds the defect for as long as it is there, and proves it. */
const HONEST = {
  lane: (job) => lanes({ critical: isBroken(job.cwd) ? [claim()] : [] })(job),
  refuter: confirms(probe()),
};

test("a loop fixes, then approves after two clean rounds by fresh lanes, and commits nothing", async () => {
  const repo = regression();
  const head = repo.git("rev-parse", "HEAD");
  const { code, result, roles } = await review(repo, HONEST, [...LOOP, "--scope", "branch[main]"]);

  expect(code).toBe(0);
  expect(result).toMatchObject({ round: 3, approved: true, loop: { stopped: "approved" }, usage: { jobs: 5 } });
  expect(cleanRounds(result)).toEqual([false, true, true]);
  expect(result.loop.rounds[0].fixes).toMatchObject([{ finding_id: "critical-MAJ-1", status: "applied" }]);
  expect(roles).toEqual(["lane", "refuter", "station", "lane", "lane"]);
  expect([isBroken(repo.root), repo.git("rev-parse", "HEAD")]).toEqual([false, head]);
  expect(JSON.parse(repo.read("plans/topic/reviews/round-2/review.json")).resolved).toMatchObject([
    { how: "its probe passes" },
  ]);
});

test("by hand, a fix and two more rounds approve too, starting from changes that are not committed", async () => {
  const repo = regression().write({ "notes.js": "exports.draft = true;\n" });
  expect((await review(repo, HONEST)).code).toBe(2);
  expect((await signalbox(repo.root, ["review", "fix"])).stdout).toContain("Applied 1 of 1 fix for round 1");
  expect((await review(repo, HONEST)).result).toMatchObject({ clean: true, approved: false });
  expect((await review(repo, HONEST)).result.approved).toBe(true);
});

test("it stops at a finding routed to a person, and goes on once that is rejected", async () => {
  const repo = regression();
  const script = {
    ...HONEST,
    station: ({ input }) => ({ dispositions: input.claims.map((one) => ruling(one, { route: "human" })) }),
  };
  const { code, result } = await review(repo, script, LOOP);
  expect([code, result.round, result.loop.stopped, isBroken(repo.root)]).toEqual([2, 1, "needs-person", true]);

  await signalbox(repo.root, ["review", "reject", "critical-MAJ-1", "--reason", "NaN is the mean of nothing"]);
  const matcher = ({ input }) => ({ same_as: input.candidates[0].id });
  expect((await review(repo, { ...script, matcher }, LOOP)).result).toMatchObject({
    round: 2,
    approved: true,
    funnel: { rejected: 1 },
  });
});

test("a finding that comes back after its fix stops the loop, and is not fixed again", async () => {
  const repo = regression();
  const script = {
    lane: lanes({ critical: [claim()] }),
    matcher: ({ input }) => ({ same_as: input.candidates[0].id }),
    fixer({ cwd }) {
      new TestRepo(cwd).edit("src/stats.js", "exports.half", "// Mended.\nexports.half");
      return { fixed: true, summary: "Mend the mean" };
    },
  };
  const { code, result, agent } = await review(repo, script, LOOP);
  expect([code, result.round, result.loop.stopped]).toEqual([2, 2, "returned"]);
  expect(agent.asked("fixer")).toHaveLength(1);
});

test("two fixes that undo each other stop it, although the tree is the first one again", async () => {
  const mended = "total / (values.length || 1)";
  const opposite = claim({ quote: mended, claim: "mean hides an empty list behind 0." });
  const script = {
    lane: (job) => lanes({ critical: [isBroken(job.cwd) ? claim() : opposite] })(job),
    refuter: ({ cwd }) => confirms(isBroken(cwd) ? probe() : null)(),
    matcher: ({ input }) => ({
      same_as: input.candidates.find(({ text }) => text.includes(input.finding.claim))?.id ?? null,
    }),
    fixer({ cwd }) {
      new TestRepo(cwd).edit("src/stats.js", mended, "total / values.length");
      return { fixed: true, summary: "Let an empty list show" };
    },
  };
  const { result } = await review(regression(), script, LOOP);
  expect([result.round, result.loop.stopped]).toEqual([3, "returned"]);
});

test("lesser findings neither stop it nor get fixed, and --commit commits each fix", async () => {
  const repo = regression();
  repo.git("config", "user.name", "Test");
  repo.git("config", "user.email", "test@example.com");
  const lane = (job) =>
    lanes({ critical: [halfClaim({ severity: "MINOR" }), ...(isBroken(job.cwd) ? [claim()] : [])] })(job);
  const { result } = await review(repo, { ...HONEST, lane }, [...LOOP, "--commit"]);
  expect(result).toMatchObject({ approved: true, plan: { scope: "branch" } });
  expect(repo.git("rev-list", "--count", "main..")).toBe("2");
  expect(repo.git("status", "--porcelain")).toBe("?? plans/");
});

test.each([
  ["max-rounds", 2, HONEST, ["--max-rounds", "1"]],
  ["no-fix", 2, { lane: HONEST.lane, fixer: () => ({ fixed: false, summary: "It needs a decision." }) }, []],
  ["incomplete", 3, { lane: HONEST.lane, fixer: () => raw({ exit: 1 }) }, []],
  ["incomplete", 3, { lane: () => raw({ exit: 1 }) }, []],
])("it stops as %s with exit %i, and changes nothing", async (stopped, exit, script, flags) => {
  const repo = regression();
  const { code, result } = await review(repo, script, [...LOOP, ...flags]);
  expect([code, result.loop.stopped, result.approved, isBroken(repo.root)]).toEqual([exit, stopped, false, true]);
});

test("limits bound the whole loop, and the same command takes it up without asking again", async () => {
  const repo = regression();
  const first = await review(repo, HONEST, [...LOOP, "--max-jobs", "4"]);
  expect([first.code, cleanRounds(first.result)]).toEqual([3, [false, true, false]]);
  const { result, roles } = await review(repo, HONEST, LOOP);
  expect(result).toMatchObject({ run_id: first.result.run_id, round: 3, approved: true });
  expect(roles).toEqual(["lane"]);
});

test("a host can answer a whole loop", async () => {
  const end = await playHost(regression().root, ["review", ...LOOP], { ...AGREEABLE, ...HONEST });
  expect(end.rounds).toHaveLength(5);
  expect(cleanRounds(end.json())).toEqual([false, true, true]);
}, 180_000);

test("a loop that could not work is refused before any job", async () => {
  const repo = regression().write({ "draft.js": "1;\n" });
  const refusals = [
    [["--loop", "--pr", "7"], "gh pr checkout 7"],
    [["--loop", "--scope", "branch"], "use --scope all"],
    [["--loop", "--commit"], "needs a working tree with no changes"],
    [["--loop", "--max-rounds", "0"], "1 or more"],
    [["--max-rounds", "2"], "--max-rounds needs --loop"],
    [["--commit"], "--commit needs --loop"],
    [["--post"], "--post needs --pr"],
  ];
  for (const [flags, message] of refusals) await expect(review(repo, { lane: null }, flags)).rejects.toThrow(message);
});
