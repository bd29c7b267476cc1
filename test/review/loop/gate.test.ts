import { expect, test } from "vitest";
import { rejectedInReviews } from "../../../src/project/review-ledger.ts";
import { sampleFinding } from "../samples.ts";
import { ABOUT_TWICE, proved, reviewed } from "./support.ts";

const LEDGER = "plans/topic/reviews/rejected.json";

test("rejections made side by side all reach the ledger, and only a deferred one is left to scan", async () => {
  const { repo, review, stored } = await reviewed([proved(), sampleFinding(ABOUT_TWICE)]);
  repo.write({ [LEDGER]: '[{"finding_id": "old", "reason": "theirs", "extra": 1}]' });
  const ends = await Promise.all([
    review("reject", "CRITICAL-maj-1", "--reason", "by design"),
    review("reject", "critical-MAJ-2", "--reason", "next week", "--defer"),
  ]);

  expect(ends.map(({ code }) => code)).toEqual([0, 0]);
  expect(stored()).toMatchObject({
    clean: true,
    approved: false,
    recommendation: "APPROVE",
    funnel: { produced: 2, rejected: 2 },
  });
  expect(stored("rejected.json")).toHaveLength(3);
  expect(stored("rejected.json")[0]).toEqual({ finding_id: "old", reason: "theirs", extra: 1 });
  const silenced = await rejectedInReviews(async (path) => Buffer.from(repo.read(path)), [LEDGER]);
  expect(silenced.map(({ reason }) => reason)).toEqual(["theirs", "by design"]);
  expect(silenced[1]).toMatchObject({ file: "half.js", line: 1, round: 1, fingerprint: { definition: "half" } });
});

test("deciding again replaces the decision", async () => {
  const { review, stored } = await reviewed([proved()]);
  await review("reject", "critical-MAJ-1", "--reason", "later", "--defer");
  const { stdout } = await review("reject", "critical-MAJ-1", "--reason", "never");
  expect(stdout).toBe(
    "critical-MAJ-1 at half.js:1 is rejected, and in the ledger. Round 1 is now APPROVE, and clean.\n",
  );
  expect(stored("rejected.json")).toMatchObject([{ reason: "never", deferred: false }]);
});

test("a route changes the plan and the recommendation", async () => {
  const { review, stored } = await reviewed([proved({ severity: "BLOCKER" })]);
  expect((await review("route", "critical-MAJ-1", "human", "--json")).json().recommendation).toBe("REJECT");
  expect(stored().ranked_plan).toMatchObject([{ route: "human" }]);
});

test("bad input names its cause, and changes nothing", async () => {
  const duplicate = sampleFinding({
    finding_id: "tests-MAJ-1",
    disposition: "duplicate-of",
    duplicate_of: "critical-MAJ-1",
  });
  const { repo, review, stored } = await reviewed([sampleFinding(), duplicate]);
  repo.write({ [LEDGER]: "[{" });
  const before = stored();
  const refusals = [
    [["reject", "nope", "--reason", "x"], "Round 1 has no finding nope. It has critical-MAJ-1, tests-MAJ-1"],
    [["reject", "critical-MAJ-1"], "--reason"],
    [["reject", "critical-MAJ-1", "--reason", " "], "The reason is empty"],
    [["reject", "critical-MAJ-1", "--reason", "x"], "rejected.json"],
    [["reject", "tests-MAJ-1", "--reason", "x"], "is a duplicate of critical-MAJ-1"],
    [["route", "critical-MAJ-1", "robot"], "Give human, auto-fix or runner-fix"],
    [["route", "critical-MAJ-1", "human", "--round", "2"], "has no round 2"],
    [["fix", "--slug", "other"], "Run `signalbox review` first"],
    [["probe", "critical-MAJ-1"], "has no probe"],
  ];
  for (const [args, message] of refusals) {
    expect(await review(...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  }
  expect([stored(), repo.read(LEDGER)]).toEqual([before, "[{"]);
});

test("a stored probe runs on the working tree, and a crash is neither a pass nor the defect", async () => {
  const { repo, review } = await reviewed([proved()]);
  const probe = () => review("probe", "critical-MAJ-1");
  expect(await probe()).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("still shows the defect: node probe.js\n\n| got=2"),
  });
  repo.edit("half.js", "n / 4", "n / 2");
  expect((await probe()).code).toBe(0);
  repo.edit("half.js", "n / 2", "n /");
  expect(await probe()).toMatchObject({ code: 3, stdout: expect.stringContaining("SyntaxError") });
  expect(repo.git("status", "--porcelain")).toBe("M half.js\n?? plans/");
});
