import { expect, test } from "vitest";
import { modelServer } from "../support/model-server.ts";
import { TestRepo } from "../support/repo.ts";
import { cli, demoRepo } from "./support.ts";

export const KEY = "made-up-key";

/** Runs the demo against a mock model, with an emptied environment and a new HOME. */
export async function runAgainstMock(
  backend,
  script,
  { command = "demo", repo = demoRepo(), flags = [], home = {}, config = "" } = {},
) {
  const server = await modelServer(script);
  const { env, files } = await backend.pointAt(server.url, repo);
  const { root } = new TestRepo().write({
    ".config/signalbox/config.yaml": `limits: {retry_delay: 0.01}\n${config}`,
    ...files,
    ...home,
  });
  const inherited = { PATH: backend.path ?? process.env.PATH, HOME: root, SIGNALBOX_HOME: process.env.SIGNALBOX_HOME };
  const args = [command, "--json", "--agent", backend.agent, "--model", backend.model, ...flags];
  return { ...(await cli(repo, args, { inherited, env })), requests: server.requests };
}

/** Replies to the job whose prompt holds each key with the steps listed there, one for each request. */
export function steps(jobs) {
  return ({ text, toolResults }) => {
    const replies = Object.entries(jobs).find(([prompt]) => text.includes(prompt))[1];
    return replies[Math.min(toolResults.length, replies.length - 1)];
  };
}

/** What every backend that talks to a model has to do. `backend` knows how its model calls each kind of tool. */
export function testBackend(backend) {
  const { answer, read, write, helper } = backend;
  const noClaims = answer({ claims: [] });

  test("a tool call, then a valid answer, with the model and effort of the role", async () => {
    const script = steps({ "Read a.txt.": [read("a.txt"), noClaims] });
    const result = await runAgainstMock(backend, script, { flags: ["--effort", "high", "--effort", "reader=low"] });
    expect(result.json()).toMatchObject({ complete: true, usage: { jobs: 1, input_tokens: 2000, output_tokens: 200 } });
    expect(result.json().usage.cost_usd).toEqual(backend.reportsCost ? expect.toSatisfy((cost) => cost > 0) : null);
    expect(result.requests.at(-1).toolResults[0]).toContain("a text");
    expect(result.requests[0].body.model).toBe(backend.model);
    expect(result.requests[0].text).toMatch(/effort":"low"/);
  });

  test("an answer amid prose is read", async () => {
    const result = await runAgainstMock(backend, () => ({ text: 'Here it is:\n```json\n{"claims": []}\n```\nDone.' }));
    expect([result.code, result.json().complete]).toEqual([0, true]);
  });

  test("prose alone is asked again once, and then fails the job", async () => {
    const result = await runAgainstMock(backend, () => ({ text: "It all looks fine." }));
    expect(result.code).toBe(3);
    expect(result.json().not_checked).toEqual([
      { what: "reader/a.txt", why: expect.stringContaining("holds no JSON object") },
    ]);
    expect(result.requests.at(-1).text).toContain("This is a second try");
  });

  test.each([
    { status: 401, type: "authentication_error", message: "bad key" },
    { status: 400, type: "invalid_request_error", message: "no such setting" },
  ])("$status stops the run at once", async (refusal) => {
    const result = await runAgainstMock(backend, () => refusal, { repo: demoRepo(3), flags: ["--concurrency", "1"] });
    expect(result.code).toBe(3);
    expect(result.json().not_checked.map(({ why }) => why)).toEqual(
      Array(3).fill(expect.stringContaining("the agent refused")),
    );
    if (refusal.status === 400) expect(result.json().not_checked[0].why).toContain(refusal.message);
    expect(result.requests.filter(({ text }) => !text.includes("Read a.txt."))).toEqual([]);
  });

  test("429 is retried until it passes", async () => {
    let refusals = 3;
    const limited = { status: 429, type: "rate_limit_error", message: "slow down" };
    const result = await runAgainstMock(backend, () => (refusals-- > 0 ? limited : noClaims));
    expect(result.stderr).toContain("reader/a.txt is asked again");
    expect([result.code, result.json().complete]).toEqual([0, true]);
  });

  test("a write job's edit is collected, and a read job cannot make one", async () => {
    const script = steps({
      "Read a.txt.": [write("by-reader.md"), noClaims],
      "Edit.\\n": [write("by-editor.md"), answer({ summary: "done" })],
    });
    const result = await runAgainstMock(backend, script, { flags: ["--edit"] });
    expect(result.json()).toMatchObject({ complete: true, diff: "A\tby-editor.md\n" });
  });

  test("doctor --live sends one job, which calls a helper", async () => {
    const script = ({ toolResults: [word] }) => (word ? answer({ word }) : helper("get_word", {}));
    const { json } = await runAgainstMock(backend, script, { command: "doctor", flags: ["--live"] });
    expect(json().checks.find(({ name }) => name === "live job")).toMatchObject({ status: "ok" });
  });

  test("the model can call a job's helper, and our shell", async () => {
    const script = steps({
      "Read a.txt.": [helper("run_command", { command: "tr a-z A-Z < a.txt" }), answer({ claims: ["x"] })],
      "Check x.": [helper("try_command", { line: "echo $((6 * 7)) tried" }), answer({ holds: true })],
    });
    const result = await runAgainstMock(backend, script, { flags: ["--shell", "--no-sandbox"] });
    expect(result.json()).toMatchObject({ complete: true, held: ["x"] });
    expect(result.requests.flatMap(({ toolResults }) => toolResults).join()).toMatch(/A TEXT.*42 tried/s);
  });
}
