import { expect, test } from "vitest";
import { scriptedAgent } from "../support/agent.ts";
import { startGitHub } from "../support/github.ts";
import { frozen, openSample } from "./samples.ts";

const ROUNDS = "plans/topic/reviews";
const FINISHED = "finished-run/home/runs/review-20261225-f9568a";
const ONE_LANE = ["--directions", "critical", "--lanes", "1"];

/** Answers with only the fields that the released build asked for. */
const ANSWERS = {
  refuter: () => ({ verdict: "confirmed", reason: "It survives.", probe: null }),
  matcher: () => ({ same_as: null }),
  grouper: () => ({ groups: [] }),
  station: ({ input }) => ({
    dispositions: input.claims.map(({ finding_id }) => ({
      finding_id,
      disposition: "confirmed",
      reason: "It holds.",
      duplicate_of: null,
      route: "auto-fix",
    })),
  }),
};

/** Answers the jobs that were open at the pause, as a host does, and then whatever else the run asks. */
async function finish({ cli, runId }, options = {}) {
  const asked = [];
  let result = await cli(["jobs", "show", runId], options);
  do {
    for (const { id, role } of result.pending) {
      expect(Object.keys(ANSWERS), `${id} was answered before`).toContain(role);
      const job = await cli(["jobs", "show", runId, id], options);
      asked.push(job);
      await cli(["jobs", "submit", runId, id, "-"], { ...options, input: JSON.stringify(ANSWERS[role](job)) });
    }
    result = await cli(["resume", runId], options);
  } while (result.code === 4 && asked.length < 10);
  return { result, asked };
}

test("a finished run is listed, shows its jobs and prints its result again", async () => {
  const { cli, runId, repo } = openSample("finished-run");
  expect((await cli(["runs", "list"])).runs).toMatchObject([{ run_id: runId, status: "complete", usage: { jobs: 4 } }]);
  const lane = "lane-critical-lane1-56af0ecb6c";
  const { prompt, raw_answer } = JSON.parse(frozen(`${FINISHED}/jobs/${lane}/attempt-1.json`));
  const { jobs } = await cli(["runs", "show", runId, lane]);
  expect(jobs).toMatchObject([
    { role: "lane", attempts: [{ prompt: expect.stringContaining(prompt.slice(0, 200)), raw_answer }] },
  ]);
  const { result } = JSON.parse(frozen(`${FINISHED}/result.json`).replaceAll("@REPO@", repo.root));
  expect(await cli(["resume", runId])).toMatchObject({ code: 2, ...result });
});

test("a waiting review finishes, and asks no answered job again", async () => {
  // The lane's answer is in the journal. One refuter's is handed in and not yet taken, and the other has none.
  const sample = openSample("waiting-review");
  const { result, asked } = await finish(sample);
  const refuted = asked.filter(({ role }) => role === "refuter").map(({ input }) => input.claim.claim);
  expect(refuted).toEqual(["half gives a third."]);
  expect(result).toMatchObject({
    code: 2,
    complete: true,
    round: 1,
    head_commit: sample.repo.git("rev-parse", "HEAD"),
  });
  expect(result.findings).toMatchObject([
    { claim: "mean gives NaN for an empty list.", disposition: "confirmed", proof: "executed" },
    { claim: "half gives a third." },
  ]);
  expect(JSON.parse(sample.repo.read(`${ROUNDS}/round-1/review.json`)).findings).toHaveLength(2);
});

test("a waiting scan finishes, and asks no scanner again", async () => {
  const { env } = await startGitHub({ repo: { private: true } });
  const { result, asked } = await finish(openSample("waiting-scan"), { env });
  expect(asked.map(({ role }) => role)).toEqual(["refuter"]);
  expect(result).toMatchObject({ complete: true, usage: { jobs: 3 } });
  expect(JSON.stringify(result)).toContain("skips the first item of every cart");
});

test("a round's probe runs, and its fix applies", async () => {
  const { cli, repo } = openSample("round");
  const probed = await cli(["review", "probe", "critical-MAJ-1"]);
  expect(probed).toMatchObject({ code: 2, output: expect.stringContaining("mean=NaN") });
  const { flags } = await scriptedAgent({});
  expect((await cli(["review", "fix", ...flags])).fixes).toMatchObject([
    { finding_id: "critical-MAJ-1", status: "applied" },
  ]);
  expect(repo.read("src/stats.js")).toContain("values.length || 1");
});

test("the next round carries a proved finding, and keeps the ledger's rejection", async () => {
  const { cli, repo } = openSample("round");
  const stored = JSON.parse(repo.read(`${ROUNDS}/round-1/review.json`));
  const { file, line, quote, severity, claim, trigger, fix } = stored.findings.find((one) =>
    one.claim.includes("third"),
  );
  const findings = [{ file, line, quote, severity, claim, trigger, fix, evidence: "Read." }];
  const lane = ({ input }) => ({ files_reviewed: input.files, notes: "", findings });
  const { flags } = await scriptedAgent({ ...ANSWERS, lane });
  const result = await cli(["review", ...ONE_LANE, ...flags]);
  expect(result).toMatchObject({ code: 2, round: 2 });
  expect(result.findings.find((one) => one.claim === claim).disposition).toBe("rejected-with-reason");
  expect(result.findings.find((one) => one.claim.includes("NaN")).history).toBe("carried");
  expect(repo.read(`${ROUNDS}/rejected.json`)).toContain("Callers rely on a third.");
});

test("an accepted spec holds until its code changes again", async () => {
  const { cli, repo } = openSample("specs");
  expect(await cli(["check", "--specs"])).toMatchObject({ code: 0, specs: { drifts: [] } });
  repo.edit("src/money.ts", "Math.trunc", "Math.ceil");
  const drifts = [{ spec_id: "billing/constraint/whole-cents", drift_type: "content_changed" }];
  expect(await cli(["check", "--specs"])).toMatchObject({ code: 2, specs: { drifts } });
});

test("a recovery's record takes its outcome, and its lesson is found again", async () => {
  const { cli, repo } = openSample("recovery");
  const record = ".context-index/hygiene/recoveries/2026-12-25-sum-cart-lines.md";
  const before = repo.read(record);
  await cli(["recover", "outcome", "2026-12-25-sum-cart-lines", "resolved"]);
  expect(repo.read(record)).toBe(before.replace("deferred", "resolved"));

  const lesson = { id: "missing-context-85c6bec7", scope: "cart" };
  expect((await cli(["heuristics", "list", "--for", "src/cart.ts"])).heuristics).toMatchObject([
    { ...lesson, pattern: expect.stringContaining("error-handling.md"), evidence: [{ path: record }] },
  ]);
  repo.write({ ".context-index/packets": null, "report.md": frozen("recovery/report.md") });
  expect((await cli(["recover", "--task", "1", "--report", "report.md", "--yes"])).heuristic).toMatchObject(lesson);
});

test("an issue's markers give recheck its commit and its comment, and keep scan from filing it again", async () => {
  const { cli, repo } = openSample("issue");
  const { title, body, comment } = JSON.parse(frozen("issue/issue.json"));
  const { env, api } = await startGitHub({ repo: { private: true } });
  await api("POST", "issues", { title, body });
  await api("POST", "issues/1/comments", { body: comment });
  const [result] = (await cli(["recheck", "1", "--comment"], { env })).results;
  expect(result.base_commit).toBe("e2701ac270812dc16bfd63a29a881a299fbc7ac6");
  expect(result.signals.map(({ kind }) => kind)).toContain("code-changed");
  expect(await api("GET", "issues/1/comments")).toHaveLength(1);

  repo.git("reset", "--quiet", "--hard", result.base_commit);
  const finding = {
    ...{ paths: ["src/cart.js"], line: 3, quote: "for (let i = 1; i < items.length; i++) {", type: "logic" },
    ...{ description: "Index 0 is never summed.", justification: "One item gives 0.", suggested_fix: "Start at 0." },
    ...{ severity: "major", confidence: "high" },
  };
  const scanner = ({ input }) => ({
    files_reviewed: input.files,
    findings: input.files.includes("src/cart.js") ? [finding] : [],
  });
  const { flags } = await scriptedAgent({ ...ANSWERS, scanner });
  expect((await cli(["scan", ...flags], { env })).duplicates).toMatchObject([
    { issue_number: 1, matched_by: "fingerprint" },
  ]);
});

test("a config with every key is read with no warning, and takes effect", async () => {
  const { cli, repo } = openSample("finished-run");
  repo.commit("Configure", {
    "signalbox.yaml": frozen("signalbox.yaml"),
    "STYLE.md": "Keep functions short.\n",
    "context/notes.md": "Means are of numbers.\n",
    "drafts/old.md": "See [the plan](gone.md).\n",
  });
  expect(await cli(["check"])).toMatchObject({ code: 0, docs: [], warnings: [] });
  const plan = await cli(["review", "--plan", ...ONE_LANE]);
  expect(plan).toMatchObject({ base: "main", commands: { build: [{ line: "echo build" }] } });
  expect(plan.files.find(({ path }) => path === "src/stats.js").risk).toBe("high");
  const scanPlan = await cli(["scan", "plan"]);
  expect(scanPlan.areas.map(({ name }) => name)).toContain("core");
});
