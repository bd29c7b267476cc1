import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { hang, raw, scriptedAgent } from "../support/agent.ts";
import { tempFolder } from "../support/repo.ts";
import { cli, demoRepo, honest, isAlive, runFile, runIds, until } from "./support.ts";

const ALL_THREE = ["about a.txt", "about b.txt", "about c.txt"];

/** Honest, except that it hangs on the nth job that it is ever asked. */
async function agentThatHangsAt(nth) {
  const agent = await scriptedAgent((job) => (agent.jobs.length === nth ? hang() : honest[job.role](job)));
  return agent;
}

async function killAtJob(agent, nth, started) {
  await until(() => agent.jobs.length === nth);
  started.child.kill("SIGKILL");
  await started;
}

test("a job gets its prompt, schema, input and a checkout, and the repository is left as found", async () => {
  const repo = demoRepo(3).write({ "a.txt": "not committed\n" });
  const before = [repo.git("status", "--porcelain"), repo.git("for-each-ref"), repo.git("count-objects")];
  const agent = await scriptedAgent({
    ...honest,
    reader(job) {
      expect(readFileSync(join(job.cwd, "a.txt"), "utf8")).toBe("a text\n");
      return honest.reader(job);
    },
  });
  const result = await cli(repo, ["demo", "--json", ...agent.flags]);
  expect(result.code).toBe(2);
  expect(result.json()).toMatchObject({
    held: ALL_THREE,
    complete: true,
    not_checked: [],
    usage: { jobs: 6, cost_usd: null },
  });
  const job = agent.jobs.find(({ input }) => input.file === "a.txt");
  expect(job).toMatchObject({ role: "reader", access: "read", schema: { required: ["claims"] }, model: null });
  expect(job.id).toMatch(/^reader-a-txt-[0-9a-f]{10}$/);
  expect(job.prompt).toContain(JSON.stringify(job.schema));
  expect(agent.jobs.filter(({ cwd }) => existsSync(cwd))).toEqual([]);
  expect([repo.git("status", "--porcelain"), repo.git("for-each-ref"), repo.git("count-objects")]).toEqual(before);
});

test.each([1, 3, 6])("after kill -9 during job %i, resume asks only what was not answered", async (nth) => {
  const repo = demoRepo(3);
  const agent = await agentThatHangsAt(nth);
  await killAtJob(agent, nth, cli(repo, ["demo", "--json", "--concurrency", "1", ...agent.flags]));
  await until(() => !isAlive(agent.pids[nth - 1]));
  const [runId] = runIds();
  expect((await cli(repo, ["runs", "--json"])).json().runs).toMatchObject([{ run_id: runId, status: "interrupted" }]);

  // The world has moved on, and the last write was torn.
  repo.commit("Add a file", { "d.txt": "new\n" });
  appendFileSync(runFile(runId, "journal.jsonl"), '{"type":"attempt","id":"rea');
  const resumed = await cli(repo, ["resume", runId, "--concurrency", "4"]);
  expect(resumed.json()).toMatchObject({ held: ALL_THREE, complete: true, run_id: runId });
  expect(agent.jobs).toHaveLength(7);
  expect(new Set(agent.jobs.map(({ id }) => id)).size).toBe(6);

  const again = await cli(repo, ["resume", runId]);
  expect([again.code, again.json(), agent.jobs.length]).toEqual([2, resumed.json(), 7]);
});

test("a journal cut at any line gives the same result, whatever the order of answers", async () => {
  const repo = demoRepo(2);

  const agent = await scriptedAgent((job) => sleep((agent.jobs.length * 67) % 90, honest[job.role](job)));
  const first = await cli(repo, ["demo", "--json", ...agent.flags]);
  const { run_id } = first.json();
  const journal = readFileSync(runFile(run_id, "journal.jsonl"), "utf8");
  const record = readFileSync(runFile(run_id, "run.json"), "utf8").replace('"complete"', '"running"');
  for (const { index } of journal.matchAll(/\n/g)) {
    const kept = journal.slice(0, index - 5);
    writeFileSync(runFile(run_id, "journal.jsonl"), kept);
    writeFileSync(runFile(run_id, "run.json"), record);
    agent.jobs.length = 0;
    expect((await cli(repo, ["resume", run_id])).json()).toEqual(first.json());
    expect(agent.jobs.length).toBe(4 - (kept.match(/"type":"attempt".*\n/g)?.length ?? 0));
  }
});

test("a bad answer that was paid for counts after a crash", async () => {
  const repo = demoRepo();
  const agent = await scriptedAgent(() => (agent.jobs.length === 2 ? hang() : raw({ stdout: "No idea." })));
  await killAtJob(agent, 2, cli(repo, ["demo", ...agent.flags]));
  expect((await cli(repo, ["resume", runIds()[0]])).code).toBe(3);
  expect(agent.jobs.map(({ prompt }) => prompt.includes("second try"))).toEqual([false, true, true]);
});

test("an effect that was cut off before its record is reconciled, not repeated", async () => {
  const repo = demoRepo();
  const posts = join(tempFolder(), "posts");
  const agent = await scriptedAgent(honest);
  const started = cli(repo, ["demo", "--post", posts, ...agent.flags], { env: { DEMO_GAP_MS: "60000" } });
  await until(() => existsSync(posts) && readFileSync(posts, "utf8"));
  started.child.kill("SIGKILL");
  await started;
  expect((await cli(repo, ["resume", runIds()[0]])).code).toBe(2);
  expect(readFileSync(posts, "utf8")).toBe(`${runIds()[0]} about a.txt\n`);
});

test("two processes cannot drive one run, and Ctrl-C leaves it resumable", async () => {
  const repo = demoRepo();
  const agent = await agentThatHangsAt(2);
  const started = cli(repo, ["demo", "--json", "--identity", "x", ...agent.flags]);
  await until(() => agent.jobs.length === 2);
  const [runId] = runIds();
  for (const args of [
    ["resume", runId],
    ["demo", "--identity", "x", ...agent.flags],
  ]) {
    expect(await cli(repo, args)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`Another process is running ${runId}`),
    });
  }
  started.child.kill("SIGINT");
  const interrupted = await started;
  expect([interrupted.code, interrupted.json().status, interrupted.json().complete]).toEqual([
    130,
    "interrupted",
    false,
  ]);
  expect([isAlive(agent.pids[1]), existsSync(agent.jobs[1].cwd)]).toEqual([false, false]);
  expect((await cli(repo, ["resume", runId, "--format", "text"])).stdout).toBe("Held: about a.txt\n");
});

test("the same work finds its interrupted run, and a finished run is not found again", async () => {
  const repo = demoRepo();
  const agent = await agentThatHangsAt(2);
  const args = ["demo", "--json", "--identity", "tree-1", ...agent.flags];
  await killAtJob(agent, 2, cli(repo, args));
  const [runId] = runIds();
  expect((await cli(repo, args)).json()).toMatchObject({ run_id: runId, complete: true });
  expect(agent.asked("reader")).toHaveLength(1);
  expect((await cli(repo, args)).json().run_id).not.toBe(runId);
});

test("the next run clears a killed run's checkouts, but not a live or a waiting one's", async () => {
  const repo = demoRepo();
  const stuck = await scriptedAgent(hang);
  const live = cli(repo, ["demo", ...stuck.flags]);
  await until(() => stuck.jobs.length === 1);
  const { run_id, pending } = (await cli(repo, ["demo", "--json", "--agent", "host"])).json();
  const waiting = (await cli(repo, ["jobs", "show", run_id, pending[0].id, "--json"])).json();
  await killAtJob(stuck, 2, cli(repo, ["demo", ...stuck.flags]));
  const present = () => [...stuck.jobs, waiting].map(({ cwd }) => existsSync(cwd));
  expect(present()).toEqual([true, true, true]);
  await cli(repo, ["demo", ...(await scriptedAgent(honest)).flags]);
  expect(present()).toEqual([true, false, true]);
  live.child.kill("SIGTERM");
  expect((await live).code).toBe(143);
});

test("a journal of another version is refused", async () => {
  const repo = demoRepo();
  const { run_id } = (await cli(repo, ["demo", "--json", "--agent", "host"])).json();
  const path = runFile(run_id, "journal.jsonl");
  writeFileSync(path, readFileSync(path, "utf8").replace('"version":1', '"version":2'));
  expect(await cli(repo, ["resume", run_id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("format version 2"),
  });
  expect(await cli(repo, ["runs"])).toMatchObject({ code: 0, stderr: expect.stringContaining("format version 2") });
});
