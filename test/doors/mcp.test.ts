import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { listRuns, scan, showJob, waitForRun, writeHeuristic } from "../../src/index.ts";
import { retryRepo } from "../check/prose-support.ts";
import { createProject, REPORTS } from "../recover/project.ts";
import { claude } from "../recover/transcripts.ts";
import { AGREEABLE, claim, confirms, lanes, probe, regression } from "../review/round/support.ts";
import { openShop, PROBE } from "../scan/support.ts";
import { CENTS, specRepo } from "../specs/support.ts";
import { hang } from "../support/agent.ts";
import { signalbox } from "../support/cli.ts";
import { TestRepo } from "../support/repo.ts";
import { connect, ISSUE, renamedRepo } from "./support.ts";

test("every tool has schemas and hints, and takes no program, command or consent", async () => {
  const { tools } = await connect(".");
  expect(Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]))).toEqual({
    ...{ check: true, recheck: true, show_specs: true, list_lessons: true, diagnose: true },
    ...{ affected_docs: true, docs_about: true },
    ...{ start_review: false, start_scan: false, resume_run: false },
    ...{ list_jobs: true, show_job: true, submit_answer: false, call_helper: false },
  });
  for (const { inputSchema, outputSchema, annotations, description } of tools) {
    expect([inputSchema.additionalProperties, outputSchema.type, annotations.destructiveHint]).toEqual([
      false,
      "object",
      false,
    ]);
    expect(description).not.toBe("");
    expect(Object.keys(inputSchema.properties).join()).not.toMatch(
      /command|agent|sandbox|live|approve|post|comment|fix|yes/,
    );
  }
});

test("check gives what the command prints, with progress, and bad input leaves the server standing", async () => {
  const repo = renamedRepo();
  const { call, faults } = await connect(repo.root);
  await expect(call("check", { fix: true })).rejects.toThrow(/Unrecognized key.*fix/);
  await expect(call("check", { since: "nowhere" })).rejects.toThrow(/nowhere names no commit/);
  await expect(call("check", { paths: [".."] })).rejects.toThrow(/outside the repository/);
  const progress = [];
  const result = await call("check", {}, { onprogress: ({ message }) => progress.push(message) });
  expect(result).toEqual((await signalbox(repo.root, ["check", "--json"])).json());
  expect(result.docs).toMatchObject([{ file: "README.md", renamed_to: expect.stringContaining("sumLines") }]);
  expect(progress).toContain("reading docs 1/1");
  expect(faults.filter(({ message }) => !message.includes("progress notification"))).toEqual([]);
});

test("recheck reads an issue that is given, or one on GitHub, and writes nothing there", async () => {
  const shop = await openShop();
  await shop.github.api("POST", "issues", { title: "Slow", body: "`total()` is slow." });
  const { call } = await connect(renamedRepo().root);
  expect((await call("recheck", { issue: ISSUE })).results).toMatchObject([{ issue_number: 7, class: "ambiguous" }]);
  expect(shop.github.requests).toEqual([]);
  expect((await call("recheck", { issues: [1] })).results).toMatchObject([{ issue_number: 1, class: "clean" }]);
  await expect(call("recheck", {})).rejects.toThrow("exactly one of");
  expect(shop.writes()).toEqual([]);
});

test("affected_docs and docs_about", async () => {
  const { call } = await connect(retryRepo().edit("src/retry.js", "= 3", "= 5").root);
  const retries = [{ file: "README.md", heading: "Retries" }];
  expect(await call("affected_docs", { since: "HEAD" })).toMatchObject({ sections: retries, left_out: 0 });
  expect((await call("docs_about", { path: "src/retry.js" })).sections).toMatchObject(retries);
});

test("show_specs", async () => {
  const { call } = await connect(specRepo().root);
  expect((await call("show_specs", { path: "src/money.ts" })).specs).toMatchObject([
    { spec_id: CENTS, drifted: false },
  ]);
});

test("list_lessons, and diagnose, which changes nothing", async () => {
  const repo = createProject();
  const lesson = { id: "cents", scope: "cart", title: "Money", pattern: "Sum in cents", confidence: "low" };
  await writeHeuristic({ ...lesson, tags: [], evidence: [] }, repo.root);
  repo.commit("Keep a lesson");
  const steps = [
    claude.user("Fix it", { cwd: repo.root }),
    ...Array.from({ length: 3 }, () => claude.fail("node check.js", "Cannot find module 'x'")),
  ];
  const lines = steps.flat().map((line) => `${JSON.stringify(line)}\n`);
  const home = new TestRepo().write({
    [`.claude/projects/${repo.root.replace(/\W/g, "-")}/0a1b-2c3d.jsonl`]: lines.join(""),
  });
  vi.stubEnv("HOME", home.root);
  onTestFinished(() => vi.unstubAllEnvs());

  const { call } = await connect(repo.root);
  expect((await call("list_lessons", { paths: ["src/cart.ts"] })).heuristics).toMatchObject([lesson]);
  expect((await call("list_lessons", { paths: ["other.ts"] })).heuristics).toEqual([]);
  expect(await call("diagnose", { task: "1", report: REPORTS.context })).toMatchObject({
    status: "unconfirmed",
    diagnosis: { category: "MISSING_CONTEXT" },
  });
  expect((await call("diagnose", { session: "latest" })).diagnosis.category).toBe("TOOL_FAILURE");
  await expect(call("diagnose", { session: "other" })).rejects.toThrow("It has: 0a1b-2c3d.");
  const blocker = join(home.write({ "notes.md": "private" }).root, "notes.md");
  await expect(call("diagnose", { blocker })).rejects.toThrow("outside the repository");
  expect(repo.changes()).toBe("");
});

test("a long prompt comes whole, in pages that no client cuts and in a file", async () => {
  const repo = regression();
  const lines = Array.from({ length: 1200 }, (_, index) => `exports.value${index} = "é \\" ${index}";\n`);
  repo.commit("Add values", { "src/values.js": lines.join("") });
  const { call } = await connect(repo.root, ["--no-sandbox"]);
  const { run_id, pending } = await call("start_review", { lanes: 1, directions: ["critical"] });
  const wholes = await Promise.all(pending.map(({ id }) => showJob(run_id, id)));
  const whole = wholes.find(({ prompt }) => prompt.includes("value600"));
  const job = { run_id, job_id: whole.id };

  const pages = [await call("show_job", { ...job, page: 1 })];
  while (pages.at(-1).next) pages.push(await call("show_job", { ...job, page: pages.length + 1 }));

  expect(pages.length).toBeGreaterThan(1);
  for (const page of pages) expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(26_000);
  expect(pages.map(({ prompt }) => prompt).join("")).toBe(whole.prompt);
  expect(await call("show_job", job)).toMatchObject({ prompt: whole.prompt, note: expect.stringContaining("page 1") });
  const { stdout } = await signalbox(repo.root, ["jobs", "show", run_id, whole.id]);
  expect(readFileSync(/read all of it from (\S+)/.exec(stdout)[1], "utf8")).toContain("value600");
});

test("the client answers a dry scan's jobs, and tries a probe", async () => {
  const shop = await openShop();
  const { call } = await connect(shop.repo.root, ["--no-sandbox"]);
  const { run_id, ...started } = await call("start_scan", { areas: ["src"] });
  expect(started).toMatchObject({ status: "waiting", complete: false, pending: [{ role: "scanner" }], result: null });
  const scanner = { run_id, job_id: started.pending[0].id };
  expect((await call("show_job", scanner)).prompt).toContain("src/cart.js");
  await expect(call("submit_answer", { ...scanner, answer: { findings: 1 } })).rejects.toThrow("submit it again");
  expect((await call("list_jobs", { run_id })).pending).toEqual(started.pending);
  await call("submit_answer", {
    ...scanner,
    answer: shop.report({ input: { files: ["src/cart.js"] } }),
  });

  const refuter = { run_id, job_id: (await call("resume_run", { run_id })).pending[0].id };
  expect((await call("call_helper", { ...refuter, helper: "try_probe", input: PROBE })).output).toContain("sum=0");
  await call("submit_answer", { ...refuter, answer: { verdict: "confirmed", reason: "It fails.", probe: PROBE } });
  expect(await call("resume_run", { run_id })).toMatchObject({
    status: "finished",
    complete: true,
    result: { live: false, opened: [], would_open: [{ proof: "executed" }] },
  });
  expect(shop.writes()).toEqual([]);
});

test("the client answers a review's jobs, to a proved finding", async () => {
  const repo = regression();
  const { call } = await connect(repo.root, ["--no-sandbox"]);
  const outside = join(new TestRepo().write({ "notes.md": "private" }).root, "notes.md");
  await expect(call("start_review", { spec: outside })).rejects.toThrow("outside the repository");

  const script = { ...AGREEABLE, lane: lanes({ critical: [claim()] }), refuter: confirms(probe()) };
  let state = await call("start_review", { directions: ["critical"], lanes: 1, refute_level: "minor" });
  const { run_id } = state;
  while (state.status !== "finished") {
    for (const { id, role } of state.pending)
      await call("submit_answer", { run_id, job_id: id, answer: script[role](await showJob(run_id, id)) });
    state = await call("resume_run", { run_id });
  }
  expect(state).toMatchObject({
    complete: true,
    result: { findings: [{ proof: "executed" }], plan: { refute_level: "MINOR" } },
  });
  expect(repo.git("status", "--porcelain")).toBe("?? plans/");
});

test("a job that is given up leaves the run incomplete", async () => {
  const { call } = await connect((await openShop()).repo.root, ["--no-sandbox"]);
  const { run_id, pending } = await call("start_scan", { areas: ["src"] });
  await call("submit_answer", { run_id, job_id: pending[0].id, give_up: "too large" });
  expect(await call("resume_run", { run_id })).toMatchObject({ status: "finished", complete: false });
});

test("a live scan that was started elsewhere is not resumed", async () => {
  const shop = await openShop();
  const live = { live: true, approveScope: ["filesystem,git,github"], refute: false };
  const { run_id } = await scan({ cwd: shop.repo.root, agent: "host", ...live });
  const { call } = await connect(shop.repo.root);
  await expect(call("resume_run", { run_id })).rejects.toThrow("might write to GitHub");
});

function gate() {
  let open;
  return Object.assign(new Promise((resolve) => (open = resolve)), { open });
}

test("a run outlives the call that started it", async () => {
  const release = gate();
  const shop = await openShop({ script: { scanner: (job) => release.then(() => shop.report(job)) } });
  const { call } = await connect(shop.repo.root, [...shop.agent.flags, "--no-sandbox"]);
  const { run_id, status } = await call("start_scan", { areas: ["src"], wait_seconds: 0 });
  expect([status, (await call("resume_run", { run_id, wait_seconds: 0 })).status]).toEqual(["running", "running"]);
  release.open();
  expect((await call("resume_run", { run_id })).result.would_open).toHaveLength(1);
  expect(shop.agent.asked("scanner")).toHaveLength(1);
});

test.each(["cancels", "leaves"])("a client that %s interrupts the run", async (how) => {
  const asked = gate();
  const scanner = () => {
    asked.open();
    return hang();
  };
  const shop = await openShop({ script: { scanner } });
  const { call, client } = await connect(shop.repo.root, [...shop.agent.flags, "--no-sandbox"]);
  const cancel = new AbortController();
  const calling = call("start_scan", {}, { signal: cancel.signal }).catch(() => {});
  await asked;
  await (how === "cancels" ? cancel.abort() : client.close());
  await calling;
  expect((await waitForRun((await listRuns()).runs[0].run_id)).status).toBe("interrupted");
});

test("a wrong folder or agent is an error before serving, and an end of input ends the server", async () => {
  expect(await signalbox(".", ["-C", "nowhere", "mcp"])).toMatchObject({ code: 1, stdout: "" });
  expect((await signalbox(".", ["mcp", "--agent", "clod"])).stderr).toContain('--agent "clod" is not understood');
  expect(await signalbox(".", ["mcp"])).toMatchObject({ code: 0, stdout: "", stderr: "" });
});
