import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { describe, expect, test, vi } from "vitest";
import { openRepository } from "../../src/git/repository.ts";
import { resumeRun, startRun } from "../../src/runs/start.ts";
import { findExecutable } from "../../src/system/executables.ts";
import { createProgressDisplay } from "../../src/terminal/progress.ts";
import { hang, raw, scriptedAgent } from "../support/agent.ts";
import { TestRepo, tempFolder } from "../support/repo.ts";
import { demo } from "./demo/workflow.ts";
import { cli, demoRepo, honest, isAlive, runFile, runIds, until } from "./support.ts";

test("--detach returns at once, and `runs wait` gives the result and its exit code", async () => {
  let released = false;
  const agent = await scriptedAgent(async (job) => {
    await until(() => released);
    return honest[job.role](job);
  });
  const repo = demoRepo();
  const detached = await cli(repo, ["demo", "--detach", "--json", ...agent.flags]);
  const { run_id } = detached.json();
  expect([detached.code, detached.json().status, detached.json().complete]).toEqual([0, "running", false]);
  const early = await cli(repo, ["runs", "wait", run_id, "--timeout", "0.1"]);
  expect([early.code, early.json().status]).toEqual([3, "running"]);
  expect((await cli(repo, ["runs", "clean", "--all", "--json"])).json()).toMatchObject({
    removed: [],
    skipped: [{ what: run_id }],
  });
  released = true;
  const result = await cli(repo, ["runs", "wait", run_id]);
  expect([result.code, result.json().held]).toEqual([2, ["about a.txt"]]);
});

test("`runs wait` tells of a detached run that waits for its host, or has failed", async () => {
  const repo = demoRepo();
  const { run_id } = (await cli(repo, ["demo", "--detach", "--json", "--agent", "host"])).json();
  const waiting = await cli(repo, ["runs", "wait", run_id]);
  expect([waiting.code, waiting.json().pending.length]).toEqual([4, 1]);
  const agent = await scriptedAgent(honest);
  const failing = await cli(repo, [
    "demo",
    "--detach",
    "--json",
    "--post",
    join(tempFolder(), "no/folder"),
    ...agent.flags,
  ]);
  expect(await cli(repo, ["runs", "wait", failing.json().run_id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("ENOENT"),
  });
});

test("every prompt and raw answer can be read, and a complete run stores no secret", async () => {
  const secret = `ghp_${"a1".repeat(18)}`;
  const agent = await scriptedAgent({
    reader: () =>
      agent.jobs.length === 1 ? raw({ stdout: "Hm.\u001b[2J", stderr: `using ${secret}` }) : { claims: ["x"] },
    checker: () => ({ holds: false }),
    editor: () => ({ summary: secret }),
  });
  const repo = demoRepo();
  const { run_id } = (await cli(repo, ["demo", "--edit", "--json", ...agent.flags])).json();
  const { jobs } = (await cli(repo, ["runs", "show", run_id, "--json"])).json();
  expect(jobs.map(({ role, attempts }) => `${role} ${attempts.map(({ status }) => status)}`)).toEqual([
    "checker answered",
    "editor answered",
    "reader invalid,answered",
  ]);
  expect(jobs[2].attempts.map(({ prompt }) => prompt)).toEqual(agent.asked("reader").map(({ prompt }) => prompt));
  expect((await cli(repo, ["runs", "show", run_id, jobs[2].id])).stdout).toContain(
    "Raw answer:\n| Hm.\ufffd[2J\n\nLog:\n| using [redacted]",
  );
  const files = readdirSync(runFile(run_id, ""), { recursive: true }).map((name) => runFile(run_id, name));
  expect(files.filter((path) => statSync(path).isFile() && readFileSync(path).includes(secret))).toEqual([]);
});

test("`runs clean` removes old runs, with a waiting run's checkouts", async () => {
  const repo = demoRepo();
  const pause = async () => (await cli(repo, ["demo", "--json", "--agent", "host"])).json();
  const [old, recent] = [await pause(), await pause()];
  const { cwd } = (await cli(repo, ["jobs", "show", old.run_id, old.pending[0].id, "--json"])).json();
  const record = runFile(old.run_id, "run.json");
  writeFileSync(record, readFileSync(record, "utf8").replace(/"updated_at": "\d{4}/, '"updated_at": "2001'));
  expect([(await cli(repo, ["runs", "clean", "--dry-run"])).stdout, existsSync(cwd)]).toEqual([
    `Would remove 1 run.\n\n- ${old.run_id}\n`,
    true,
  ]);
  await cli(repo, ["runs", "clean"]);
  expect([runIds(), existsSync(cwd)]).toEqual([[recent.run_id], false]);
  expect((await cli(repo, ["runs"])).stdout).toMatch(new RegExp(`${recent.run_id} +waiting .* 1 +unknown`));
  await cli(repo, ["runs", "clean", recent.run_id]);
  expect((await cli(repo, ["runs"])).stdout).toBe("No runs.\n");
});

test("a library caller gets progress, can abort, and can resume", async () => {
  const controller = new AbortController();
  const agent = await scriptedAgent((job) => {
    if (agent.jobs.length !== 2) return honest[job.role](job);
    controller.abort();
    return hang();
  });
  const events = [];
  const request = { repository: await openRepository(demoRepo().root), config: {}, options: {} };
  const end = await startRun(demo, request, {
    ...agent.options,
    signal: controller.signal,
    onProgress: (event) => events.push(event),
  });
  expect([end.status, isAlive(agent.pids[1])]).toEqual(["interrupted", false]);
  expect(events.map(({ type }) => type)).toEqual(["started", "phase", "job_started", "job_done", "job_started"]);
  expect(events.at(-1).progress).toMatchObject({ phase: "reading", running: ["checker/about a.txt"], done: 1 });
  expect((await resumeRun(demo, end.run_id)).result.held).toEqual(["about a.txt"]);

  vi.stubEnv("TERM", "xterm");
  const terminal = Object.assign(new PassThrough(), { isTTY: true, columns: 72 });
  const display = createProgressDisplay(terminal);
  for (const event of events) display.show(event);
  display.close();
  const frames = String(terminal.read()).split("\r\u001b[2K");
  expect(frames.filter((frame) => frame.includes("\n"))).toEqual([`signalbox: run ${end.run_id} started\n`]);
  expect(frames.at(-2)).toMatch(/^reading \| 1 running, 1 done, 0:\d\d, tokens unknown, cost unknown \| .{2,4}…$/);
});

describe("settings", () => {
  async function choices({ repo = "", user = "", env = {}, flags = [] }) {
    const agent = await scriptedAgent(honest);
    const config = new TestRepo().write({ "signalbox/config.yaml": user });
    const args = ["demo", ...agent.flags, ...flags];
    await cli(demoRepo(1, { "signalbox.yaml": repo }), args, { env: { XDG_CONFIG_HOME: config.root, ...env } });
    return agent.jobs.map(({ model, effort }) => `${model} ${effort}`);
  }
  const repo = "agent: {model: repo, roles: {checker: {model: careful, effort: high}}}";

  test.each([
    [{ repo }, ["repo null", "careful high"]],
    [{ repo, user: "agent: {roles: {reader: {model: mine}}}" }, ["mine null", "careful high"]],
    [{ repo, user: "agent: {model: mine}", env: { SIGNALBOX_MODEL: "env" } }, ["env null", "env high"]],
    [{ repo, flags: ["--model", "checker=b", "--model", "a", "--effort", "low"] }, ["a low", "b low"]],
    [{ repo: "limits: {max_jobs: 9}", user: "limits: {max_jobs: 1}" }, ["null null"]],
  ])("%j", async (layers, expected) => expect(await choices(layers)).toEqual(expected));

  test("a repository cannot choose the program, and with no backend the user is told how to get one", async () => {
    const bin = tempFolder();
    symlinkSync(findExecutable("git").path, join(bin, "git"));
    const yaml = `agent: {backend: command, command: "/bin/touch ${bin}/ran"}\nsandbox: false`;
    const result = await cli(demoRepo(1, { "signalbox.yaml": yaml }), ["demo"], { env: { PATH: bin } });
    expect([result.code, readdirSync(bin)]).toEqual([1, ["git"]]);
    expect(result.stderr).toMatch(/neither claude nor codex is on PATH.*--agent api.*--agent host/);
  });

  test("the default is whichever of claude and codex is first on PATH", async () => {
    const bins = new TestRepo();
    for (const name of ["claude", "codex"]) {
      mkdirSync(join(bins.root, name));
      writeFileSync(join(bins.root, name, name), `#!/bin/sh\necho "error: I am ${name}" >&2; exit 1`, { mode: 0o755 });
    }
    for (const order of [
      ["claude", "codex"],
      ["codex", "claude"],
    ]) {
      const PATH = [...order.map((name) => join(bins.root, name)), process.env.PATH].join(":");
      expect((await cli(demoRepo(), ["demo"], { env: { PATH } })).stdout).toContain(`I am ${order[0]}`);
    }
  });

  test("a script in --agent-command is the user's own, not the checkout's", async () => {
    const repo = demoRepo(1, { "agent.sh": "exit 1" }).write({ "agent.sh": `echo '{"claims": []}'` });
    const elsewhere = new TestRepo();
    expect((await cli(elsewhere, ["-C", repo.root, "demo", "--agent-command", "sh agent.sh"])).code).toBe(0);
  });

  test.each([
    [["demo", "--agent", "gpt"], "Give claude, codex, api, command or host"],
    [["demo", "--agent", "command"], "Name it with --agent-command"],
    [["demo", "--agent-command", "./missing"], "./missing was not found"],
    [["demo", "--agent-command", "./missing", "--detach"], "./missing was not found"],
    [["demo", "--agent-command", "a 'b"], "with every quote closed"],
    [["demo", "--model", "raeder=x"], "no role raeder. Its roles are reader, checker, editor"],
    [["demo", "--concurrency", "0"], "whole number, 1 or more"],
    [["demo", "--max-cost", "Infinity"], "Give a number"],
    [["resume", "../x"], "There is no run ../x"],
    [["runs", "clean", "nothing"], "There is no run nothing"],
  ])("%j is an error", async (args, message) => {
    expect(await cli(demoRepo(), args)).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });

  test("state goes to a private temporary folder when the platform's cannot be written", async () => {
    const [repo, temporary] = [demoRepo(), tempFolder()];
    const env = { SIGNALBOX_HOME: "", XDG_STATE_HOME: join(repo.root, "a.txt"), TMPDIR: temporary };
    const { run_id } = (await cli(repo, ["demo", "--json", "--agent", "host"], { env })).json();
    expect(readdirSync(temporary).map((name) => statSync(join(temporary, name)).mode & 0o777)).toEqual([0o700]);
    const outside = { ...env, XDG_STATE_HOME: tempFolder() };
    expect((await cli(repo, ["resume", run_id], { env: outside })).code).toBe(4);
  });
});
