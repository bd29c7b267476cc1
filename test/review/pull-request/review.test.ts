import { afterEach, expect, test, vi } from "vitest";
import { playHost } from "../../support/agent.ts";
import { signalbox } from "../../support/cli.ts";
import { AGREEABLE, claim, confirms, lanes, ONE_LANE, probe, regression, review } from "../round/support.ts";
import { openPullRequest } from "./support.ts";

afterEach(() => vi.unstubAllEnvs());

const PR = [...ONE_LANE, "--pr", "7"];
const FINDS = {
  lane: lanes({ critical: [claim()] }),
  refuter: confirms(probe()),
  matcher: ({ input }) => ({ same_as: input.candidates[0].id }),
};

test("--post publishes once, and a collaborator's reject holds in a run that has no records", async () => {
  const { clone, said, say } = await openPullRequest(regression());
  const first = await review(clone, FINDS, [...PR, "--post"]);
  expect([first.code, first.result.posted.inline]).toEqual([2, ["critical-MAJ-1"]]);
  expect(said.inline).toMatchObject([
    { path: "src/stats.js", line: 3, body: expect.stringContaining("```suggestion") },
  ]);
  expect((await review(clone, FINDS, [...PR, "--post"])).result.posted.review_url).toBeNull();

  say("inline", { in_reply_to_id: said.inline[0].id, body: "reject: NaN is the mean of nothing" });
  clone.write({ plans: null });
  const reworded = { ...FINDS, lane: lanes({ critical: [claim({ claim: "An empty list divides zero by zero." })] }) };
  const last = await review(clone, reworded, [...PR, "--post"]);
  expect([last.code, last.result.funnel.rejected, last.agent.asked("refuter")]).toEqual([0, 1, []]);
  expect([said.inline.length, said.reviews.at(-1).body]).toEqual([2, expect.stringContaining("APPROVE")]);
  expect(clone.git("status", "--porcelain", "--branch")).toBe("## main...origin/main\n?? plans/");
});

test("a failed post leaves the run incomplete, and resuming posts without asking a job", async () => {
  const { clone, said, faults } = await openPullRequest(regression());
  faults.push(() => ({ status: 403, body: { message: "Resource not accessible by integration" } }));
  const { code, result, agent } = await review(clone, FINDS, [...PR, "--post"]);
  expect([code, result.posted, result.not_checked[0].what]).toEqual([3, null, "the post"]);
  const asked = agent.jobs.length;
  const resumed = await signalbox(clone.root, ["resume", result.run_id, "--format", "text"]);
  expect(resumed).toMatchObject({ code: 2, stdout: expect.stringContaining("Posted on me/app#7: 1 inline") });
  expect([agent.jobs.length, said.reviews.length]).toEqual([asked, 1]);
});

test("--post outlasts the pauses for a host", async () => {
  const { clone, said } = await openPullRequest(regression());
  expect((await playHost(clone.root, ["review", ...PR, "--post"], { ...AGREEABLE, ...FINDS })).code).toBe(2);
  expect(said.reviews).toHaveLength(1);
});

test("one job reviews a checkout with no word to GitHub, and another posts its file", async () => {
  const server = regression();
  const { clone, github, said } = await openPullRequest(server);
  const { result } = await review(server, FINDS);
  expect(github.requests).toEqual([]);
  const posted = await signalbox(clone.root, ["review", "post", result.handoff_json, "--pr", "7"]);
  expect([posted.code, said.inline.length]).toEqual([0, 1]);
});

test("a pull request's findings are fixed only in its own checkout", async () => {
  const { clone, pull, github } = await openPullRequest(regression());
  await review(clone, FINDS, PR);
  const fix = () => signalbox(clone.root, ["review", "fix", "--pr", "7"]);
  expect((await fix()).stderr).toContain("gh pr checkout 7");
  clone.git("switch", "--quiet", "--detach", pull.head.sha);
  expect((await fix()).code).toBe(0);
  expect(github.requests.filter(({ method }) => method !== "GET")).toEqual([]);
});
