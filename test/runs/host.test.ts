import { execFileSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { encode } from "../../src/text/decode.ts";
import { playHost } from "../support/agent.ts";
import { tempFolder } from "../support/repo.ts";
import { cli, DEMO, demoRepo, honest } from "./support.ts";

async function pause(repo, ...flags) {
  const result = await cli(repo, ["demo", "--agent", "host", "--json", ...flags]);
  expect(result.code).toBe(4);
  const { run_id, pending } = result.json();
  return {
    ...result.json(),
    submit: (id, input) => cli(repo, ["jobs", "submit", run_id, id, "-"], { input }),
    show: async (id = pending[0].id) => (await cli(repo, ["jobs", "show", run_id, id, "--json"])).json(),
    resume: (...more) => cli(repo, ["resume", run_id, ...more]),
  };
}

test("the host gets every ready job at once, and answers sent in parallel are all kept", async () => {
  const editor = ({ cwd }) => {
    writeFileSync(join(cwd, "new.md"), "new\n");
    rmSync(join(cwd, "b.txt"));
    return { summary: "done" };
  };
  const args = ["demo", "--edit", "--concurrency", "1"];
  const result = await playHost(demoRepo(4).root, args, { ...honest, editor }, { program: DEMO });
  expect(result.rounds.map((jobs) => `${jobs.length} ${jobs[0].role}`)).toEqual(["4 reader", "4 checker", "1 editor"]);
  expect(result.json()).toMatchObject({
    complete: true,
    diff: "D\tb.txt\nA\tnew.md\n",
    usage: { jobs: 9, cost_usd: null },
  });
  expect(result.rounds.flat().filter(({ cwd }) => existsSync(cwd))).toEqual([]);
});

test("a job whose input is ready does not wait for the others", async () => {
  const run = await pause(demoRepo(2));
  expect(run).toMatchObject({ complete: false, status: "waiting", pending: [{ role: "reader" }, { role: "reader" }] });
  await run.submit(run.pending[0].id, '{"claims": ["x"]}');
  const { pending } = (await run.resume()).json();
  expect(pending).toEqual([{ id: expect.stringMatching(/^checker-x-/), role: "checker" }, run.pending[1]]);
});

test("an answer that does not fit is refused, and the first that does is final", async () => {
  const repo = demoRepo();
  const run = await pause(repo);
  const [{ id }] = run.pending;
  expect(await run.submit(id, '{"claims": [1]}')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("claims[0]: expected string"),
  });
  expect((await run.submit(id, "")).stderr).toContain("the answer is empty");
  expect((await run.submit("../../x", "{}")).stderr).toContain("has no job ../../x");
  expect((await run.resume()).json().pending).toEqual(run.pending);

  // As PowerShell saves it.
  const file = join(tempFolder(), "answer.json");
  writeFileSync(file, encode('```json\r\n{"claims": []}\r\n```\r\n', "utf16le-bom"));
  for (const _ of ["once", "again"]) expect((await cli(repo, ["jobs", "submit", run.run_id, id, file])).code).toBe(0);
  expect((await run.submit(id, '{"claims": ["late"]}')).stderr).toContain("already has another answer");
  expect((await run.resume()).code).toBe(0);
  expect((await run.submit(id, '{"claims": []}')).stderr).toContain("waits for no answer");
});

test("a host that changes a read job's checkout, or gives up, fails only that job", async () => {
  const repo = demoRepo(3);
  const run = await pause(repo);
  const [changed, abandoned, fine] = run.pending.map(({ id }) => id);
  writeFileSync(join((await run.show(changed)).cwd, "a.txt"), "edited\n");
  await run.show(fine);
  for (const id of [changed, fine]) await run.submit(id, '{"claims": []}');
  await cli(repo, ["jobs", "submit", run.run_id, abandoned, "--give-up", "too large"]);
  const result = await run.resume();
  expect(result.code).toBe(3);
  expect(result.json().not_checked).toEqual([
    { what: "reader/a.txt", why: expect.stringContaining("changed its checkout (a.txt)") },
    { what: "reader/b.txt", why: expect.stringContaining("the host gave up: too large") },
  ]);
  expect((await run.resume()).json().pending.map(({ id }) => id)).toEqual([changed, abandoned]);
});

test("--max-jobs holds over every pause", async () => {
  const result = await playHost(demoRepo(2).root, ["demo", "--max-jobs", "3"], honest, { program: DEMO });
  expect([result.code, result.rounds.flat().length, result.json().not_checked.length]).toEqual([3, 3, 1]);
});

test("a job's helper runs from a shell", async () => {
  const run = await pause(demoRepo(), "--no-sandbox");
  await run.submit(run.pending[0].id, '{"claims": ["x"]}');
  const job = await run.show((await run.resume()).json().pending[0].id);
  expect(job.prompt).toContain(`the checkout at ${job.cwd}`);
  const [program, ...args] = job.tools[0].command;
  expect(job.prompt).toContain(args.slice(1).join(" "));
  const call = (input) => execFileSync(program, args, { input, encoding: "utf8", stdio: "pipe" });
  expect(call('{"line": "cat a.txt"}')).toBe("Exit code 0.\nstdout:\na text\n\n");
  expect(() => call("{}")).toThrow(/line: expected string/);
});
