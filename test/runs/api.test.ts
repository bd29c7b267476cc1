import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { apiAgent } from "../../src/agents/api.ts";
import { modelServer, REASONING_MODEL, THINKING_MODEL } from "../support/model-server.ts";
import { startProxy } from "../support/proxy.ts";
import { TestRepo } from "../support/repo.ts";
import { KEY, runAgainstMock, steps, testBackend } from "./backends.ts";
import { cli, demoRepo } from "./support.ts";

const call = (tool, input) => ({ tool, input });

const api = {
  agent: "api",
  answer: (input) => call("answer", input),
  read: (path) => call("read_file", { path }),
  write: (path) => call("write_file", { path, content: "new\n" }),
  helper: call,
};
const anthropic = {
  ...api,
  model: "claude-opus-4-5",
  pointAt: (url) => ({ env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY } }),
};
const openai = { ...api, model: "llama", pointAt: (url) => ({ env: { OPENAI_BASE_URL: `${url}/v1` } }) };

describe("Anthropic", () => testBackend(anthropic));
describe("an OpenAI-compatible server", () => testBackend(openai));

test("the tools work inside the checkout, and reach nothing outside it", async () => {
  const outside = new TestRepo().write({ secret: "classified\n" });
  const repo = demoRepo(0, { "src/dos.js": "one\r\ntwo\r\n", "old.md": "old\n" });
  symlinkSync(outside.root, join(repo.root, "link"));
  repo.commit("Add a link");
  const calls = [
    [call("list_files", { glob: "src" }), "src/dos.js"],
    [call("edit_file", { path: "src/dos.js", old: "one\ntwo", new: "one\n$&" }), "Edited."],
    [call("read_file", { path: "src/dos.js", from_line: 2 }), "2\t$&"],
    [call("search", { pattern: "on(e|x)|classified" }), "src/dos.js:1:one\r"],
    [call("edit_file", { path: "old.md", old: "absent", new: "" }), "occurs 0 times"],
    [call("delete_file", { path: "old.md" }), "Deleted."],
    [api.read(join(outside.root, "secret")), "leads outside"],
    [api.read("link/secret"), "symbolic link"],
    [api.write("link/secret"), "symbolic link"],
    [api.write(".git"), "passes through .git"],
    [call("search", { pattern: ".", glob: `${outside.root}/*` }), "outside"],
  ];
  const script = steps({ "Edit.": [...calls.map(([step]) => step), api.answer({ summary: "" })] });
  const result = await runAgainstMock(openai, script, { repo, flags: ["--edit"] });
  expect(result.requests.at(-1).toolResults).toEqual(calls.map(([, output]) => expect.stringContaining(output)));
  expect(result.requests.at(-1).toolResults.join()).not.toContain("classified");
  expect([result.json().diff, outside.read("secret")]).toEqual(["D\told.md\nM\tsrc/dos.js\n", "classified\n"]);
});

test("with prices in the user's config, --max-cost ends a job between two steps", async () => {
  const config = "api: {prices: {llama: {input: 100, output: 1000}}}";
  const result = await runAgainstMock(openai, () => api.read("a.txt"), { config, flags: ["--max-cost", "0.5"] });
  expect(result.json()).toMatchObject({
    usage: { cost_usd: 0.6 },
    not_checked: [{ why: expect.stringContaining("--max-cost 0.5") }],
  });
});

test("a spent quota stops the run although its status is 429", async () => {
  const spent = { status: 429, message: "You exceeded your current quota" };
  expect((await runAgainstMock(openai, () => spent)).json().not_checked[0].why).toContain("the agent refused");
});

describe("one job", () => {
  afterEach(() => vi.unstubAllEnvs());
  const done = api.answer({ ok: true });

  /** Asks the agent in this process. `replies` are given in turn, and the last from then on. */
  async function ask(provider, model, replies, { prompt = "Go.", prices, behindProxy } = {}) {
    const server = await modelServer((request) => {
      const reply = replies.length > 1 ? replies.shift() : replies[0];
      return typeof reply === "function" ? reply(request) : reply;
    });
    const proxy = behindProxy && (await startProxy(server.url));
    for (const [name, value] of Object.entries({ MOCK_KEY: KEY, ...proxy?.env })) vi.stubEnv(name, value);
    const base_url = `${behindProxy ?? server.url}/v1`;
    const agent = await apiAgent({ api: { provider, base_url, key_variable: "MOCK_KEY", prices } });
    const cwd = new TestRepo().write({ "a.txt": "a text\n" }).root;
    const job = { prompt, model, effort: "low", cwd, access: "read", schema: { type: "object" } };
    const reply = await agent.ask(job, { signal: new AbortController().signal, budgetUsd: 100, tools: [] });
    return { ...reply, requests: server.requests, tunnels: proxy?.tunnels };
  }

  test("a gateway that wants responses gets them, with nothing stored", async () => {
    const { text, usage, requests } = await ask("openai", REASONING_MODEL, [api.read("a.txt"), done]);
    expect([text, usage.input_tokens]).toEqual(['{"ok":true}', 2000]);
    expect(requests.map(({ path }) => path)).toEqual(["/v1/chat/completions", "/v1/responses", "/v1/responses"]);
    expect(requests[2]).toMatchObject({
      body: { store: false, stream: true, reasoning: { effort: "low" } },
      toolResults: [expect.stringContaining("a text")],
    });
  });

  test("a server is reached through the proxy", async () => {
    const { text, tunnels } = await ask("openai", "llama", [done], { behindProxy: "http://models.invalid" });
    expect([text, tunnels]).toEqual(['{"ok":true}', ["models.invalid:80"]]);
  });

  test("replies are streamed, unless the server cannot", async () => {
    const streams = ({ text, requests }) => [text, ...requests.map(({ body }) => body.stream ?? false)];
    expect(streams(await ask("anthropic", THINKING_MODEL, [done]))).toEqual(['{"ok":true}', true]);
    expect(streams(await ask("openai", "llama", [{ ...done, whole: true }]))).toEqual(['{"ok":true}', true, false]);
    const refusal = { status: 400, message: "Unrecognized request argument: stream_options" };
    expect(streams(await ask("openai", "llama", [refusal, done]))).toEqual(['{"ok":true}', true, false]);
  });

  test.each([
    ["anthropic", { streamError: { type: "overloaded_error", message: "Overloaded" } }],
    ["anthropic", { hangUp: true }],
    ["openai", { hangUp: true }],
  ])("a stream from %s that ends with %j is a passing error", async (provider, fault) => {
    expect((await ask(provider, "any", [{ ...done, ...fault }])).failure).toMatchObject({ kind: "transient" });
  });

  test("the last step asks for the answer with the tools unchanged, and there is none after it", async () => {
    const whenTold = ({ text }) => (text.includes("your last step") ? done : api.read("a.txt"));
    const told = await ask("anthropic", THINKING_MODEL, [whenTold]);
    expect([told.text, told.requests.length]).toEqual(['{"ok":true}', 60]);
    expect((await ask("openai", "llama", [api.read("a.txt")])).failure.message).toBe("no answer came in 60 steps");
  });

  test.each([
    [{}, 10 + 1 + 12.5 + 50],
    [{ cache_read: 5, cache_write: 20 }, 10 + 5 + 20 + 50],
  ])("cached input has its own prices: %j", async (cache, cost) => {
    const usage = {
      input_tokens: 1e6,
      cache_read_input_tokens: 1e6,
      cache_creation_input_tokens: 1e6,
      output_tokens: 1e6,
    };
    const prices = { any: { input: 10, output: 50, ...cache } };
    expect((await ask("anthropic", "any", [{ ...done, usage }], { prices })).usage.cost_usd).toBe(cost);
  });

  test("an answer to a prompt that the server cut is not taken", async () => {
    const full = { ...done, usage: { input_tokens: 4096, output_tokens: 1 } };
    const long = await ask("openai", "llama", [full], { prompt: "word ".repeat(10_000) });
    expect(long.failure).toEqual({ kind: "fatal", message: expect.stringContaining("OLLAMA_CONTEXT_LENGTH") });
    expect((await ask("openai", "llama", [full], { prompt: "word ".repeat(3000) })).failure).toBeUndefined();
  });
});

test("what is missing is named", async () => {
  const run = (env, ...flags) => cli(demoRepo(), ["demo", "--agent", "api", ...flags], { env });
  expect(await run({}, "--model", "m")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Set ANTHROPIC_API_KEY or"),
  });
  expect(await run({ OPENAI_BASE_URL: "http://127.0.0.1:9/v1" })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--model"),
  });
});
