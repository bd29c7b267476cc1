import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { classify } from "../../src/agents/failures.ts";
import { backoffSeconds } from "../../src/runs/attempts.ts";
import { hang, raw, scriptedAgent } from "../support/agent.ts";
import { tempFolder } from "../support/repo.ts";
import { cli, demoRepo, honest, isAlive, until } from "./support.ts";

const costing = (cost_usd) => (job) =>
  raw({ stdout: JSON.stringify(honest[job.role](job)), usage: { input_tokens: 900, output_tokens: 100, cost_usd } });

const QUICK_RETRIES = { "signalbox.yaml": "limits: {retry_delay: 0.01}" };

test("no more jobs run at once than --concurrency, and a checker starts while a reader still reads", async () => {
  let running = 0;
  let most = 0;
  const agent = await scriptedAgent(async (job) => {
    most = Math.max(most, ++running);
    await (job.input.file === "a.txt" ? until(() => agent.asked("checker").length === 3) : sleep(30));
    running--;
    return honest[job.role](job);
  });
  const result = await cli(demoRepo(4), ["demo", "--json", "--concurrency", "2", ...agent.flags]);
  expect([result.json().held.length, most]).toEqual([4, 2]);
  expect(new Set(agent.jobs.map(({ cwd }) => cwd)).size).toBe(2);
});

test("at --max-jobs the run names what is left, and a higher cap goes on", async () => {
  const [repo, agent] = [demoRepo(3), await scriptedAgent(honest)];
  const capped = await cli(repo, ["demo", "--json", "--max-jobs", "2", ...agent.flags]);
  const { run_id, not_checked } = capped.json();
  expect([capped.code, agent.jobs.length]).toEqual([3, 2]);
  expect(not_checked.map(({ what }) => what)).toEqual(["checker/about a.txt", "checker/about b.txt", "reader/c.txt"]);
  expect(not_checked[0].why).toContain(`--max-jobs 2. Run \`signalbox resume ${run_id}\``);
  expect([(await cli(repo, ["resume", run_id])).code, agent.jobs.length]).toEqual([3, 2]);
  expect([(await cli(repo, ["resume", run_id, "--max-jobs", "6"])).code, agent.jobs.length]).toEqual([2, 6]);
});

test("--max-cost counts over every resumption", async () => {
  const [repo, agent] = [demoRepo(2), await scriptedAgent(costing(0.1))];
  const capped = await cli(repo, ["demo", "--json", "--max-cost", "0.2", "--concurrency", "1", ...agent.flags]);
  expect(capped.json()).toMatchObject({ complete: false, warnings: [], usage: { jobs: 2, cost_usd: 0.2 } });
  expect(capped.stderr).toMatch(/reader\/b.txt is done \(.*2 done, 0:\d\d, 2.0k tokens, cost \$0.20\)/);
  const resumed = await cli(repo, ["resume", capped.json().run_id, "--max-cost", "0.3"]);
  expect(resumed.json()).toMatchObject({ complete: false, usage: { jobs: 3, cost_usd: 0.3 } });
});

test.each([
  [1, 0.9, 2],
  [5, 0.9, 6],
])("--max-cost %d is passed by one job at most, although eight may run at once", async (cap, cost, jobs) => {
  const agent = await scriptedAgent(costing(cost));
  const { usage } = (await cli(demoRepo(8), ["demo", "--json", "--max-cost", `${cap}`, ...agent.flags])).json();
  expect([usage.jobs, agent.jobs.length, usage.cost_usd <= cap + cost]).toEqual([jobs, jobs, true]);
});

test("cheap jobs of one role do not let many dear ones of another start at once", async () => {
  const agent = await scriptedAgent({ reader: costing(0.01), checker: costing(0.9) });
  const { usage } = (await cli(demoRepo(5), ["demo", "--json", "--max-cost", "1", ...agent.flags])).json();
  expect(usage.cost_usd).toBe(1.85);
});

test("a server that takes two jobs at a time gets fewer after it says so, and none is lost", async () => {
  let running = 0;
  const agent = await scriptedAgent(async () => {
    if (running >= 2) return raw({ exit: 75 });
    running++;
    await sleep(400);
    running--;
    return { claims: [] };
  });
  const result = await cli(demoRepo(8, QUICK_RETRIES), ["demo", "--json", ...agent.flags]);
  expect(result.json().not_checked).toEqual([]);
});

test("a server that stays down stops the run before every job is lost", async () => {
  const agent = await scriptedAgent(() => raw({ stderr: "Error: overloaded", exit: 1 }));
  const result = await cli(demoRepo(5, QUICK_RETRIES), ["demo", "--json", "--concurrency", "1", ...agent.flags]);
  expect([agent.jobs.length, result.json().not_checked.at(-1).why]).toEqual([
    12,
    expect.stringContaining("keeps failing"),
  ]);
});

test("a cost that is not reported is unknown, and --max-cost says that it cannot hold", async () => {
  const agent = await scriptedAgent({ reader: costing(0.5), checker: honest.checker });
  const result = await cli(demoRepo(), ["demo", "--json", "--max-cost", "5", ...agent.flags]);
  expect(result.json()).toMatchObject({
    usage: { cost_usd: null, reported_cost_usd: 0.5 },
    warnings: [expect.stringContaining("--max-cost cannot hold")],
  });
  expect(result.stderr).toContain("cost unknown (at least $0.50)");
});

test("a refusal ends the jobs under way and starts no other; resume goes on once it is mended", async () => {
  let mended = false;
  const agent = await scriptedAgent(async (job) => {
    if (mended) return honest[job.role](job);
    if (job.input.file === "a.txt") return hang();
    await until(() => agent.jobs.length === 2);
    return raw({ stderr: "Error: invalid API key not-a-known-shape", exit: 1 });
  });
  const repo = demoRepo(4);
  const refused = await cli(repo, ["demo", "--json", "--concurrency", "2", ...agent.flags], {
    env: { MY_KEY: "not-a-known-shape" },
  });
  expect([refused.code, agent.jobs.length, refused.json().not_checked.length]).toEqual([3, 2, 4]);
  expect(refused.json().not_checked[0].why).toContain("invalid API key [redacted]");
  mended = true;
  expect((await cli(repo, ["resume", refused.json().run_id])).json().complete).toBe(true);
});

test("a passing error is retried three times, with longer and longer waits", async () => {
  const agent = await scriptedAgent(() => raw({ exit: 75 }));
  const result = await cli(demoRepo(1, QUICK_RETRIES), ["demo", ...agent.flags]);
  expect([result.code, agent.jobs.length]).toEqual([3, 4]);
  const about = (seconds) => expect.toSatisfy((wait) => Math.abs(wait - seconds) <= seconds / 4);
  expect([0, 1, 2, 3].map((errors) => backoffSeconds(errors, 2))).toEqual([0, about(2), about(8), about(32)]);
});

test("a crash fails its job alone; `retries` and resume ask it again", async () => {
  let crashes = 2;
  const crash = raw({ stderr: "Error: out of memory\n    at main (agent.js:401:7)", exit: 1 });
  const agent = await scriptedAgent((job) =>
    job.input.file === "a.txt" && crashes-- > 0 ? crash : honest[job.role](job),
  );
  const repo = demoRepo(2);
  const failed = (await cli(repo, ["demo", "--json", "--retries", "1", ...agent.flags])).json();
  expect(failed).toMatchObject({
    held: ["about b.txt"],
    not_checked: [{ what: "reader/a.txt", why: expect.stringContaining("out of memory") }],
  });
  expect(agent.jobs).toHaveLength(4);
  expect([(await cli(repo, ["resume", failed.run_id])).json().complete, agent.jobs.length]).toEqual([true, 6]);
});

test.runIf(process.platform === "linux")("a timeout ends the job's whole process tree", async () => {
  const folder = tempFolder();
  const started = (how) => `${how} sh -c 'echo $$ >> ${folder}/pids; trap "" TERM; exec sleep 600'`;
  writeFileSync(join(folder, "agent.sh"), `${started("")} &\n${started("setsid")} &\n(${started("setsid")} &)\nwait\n`);
  const result = await cli(demoRepo(), [
    "demo",
    "--json",
    "--job-timeout",
    "1.5",
    "--agent-command",
    `sh ${folder}/agent.sh`,
  ]);
  expect(result.json().not_checked[0].why).toContain("longer than --job-timeout 1.5");
  const pids = readFileSync(join(folder, "pids"), "utf8").trim().split("\n").map(Number);
  expect(pids.map(isAlive)).toEqual([false, false, false]);
});

test("an agent that prints without end fails its job, not the process", async () => {
  const result = await cli(demoRepo(), ["demo", "--json", "--agent-command", "yes"]);
  expect([result.code, result.json().not_checked[0].why]).toEqual([3, expect.stringContaining("larger than 2 MB")]);
});

test.each([
  ["unexpected status 401 Unauthorized: bad key", "fatal"],
  ["Not logged in · Please run /login", "fatal"],
  ["HTTP 429: You exceeded your current quota", "fatal"],
  ["API Error: 400 Your credit balance is too low", "fatal"],
  ["exceeded retry limit, last status: 429 Too Many Requests", "transient"],
  ["API Error: 529 Overloaded", "transient"],
  ["API Error: Server is temporarily limiting requests (not your usage limit) · Rate limited", "transient"],
  ["You've hit your usage limit. Try again at 5 PM", "fatal"],
  ["HTTP 400: Unsupported value: 'reasoning_effort'", "fatal"],
  ["Cannot connect to API: self-signed certificate in certificate chain", "fatal"],
  ["HTTP 400: This model's maximum context length is 8192 tokens", "crashed"],
  ["read ECONNRESET", "transient"],
  ["API Error: 400 prompt is too long", "crashed"],
  ["TypeError at agent.js:429:1", "crashed"],
])("%s is %s", (message, kind) => expect(classify(message)).toBe(kind));
