import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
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

test("a model that never answers is stopped", async () => {
  const result = await runAgainstMock(openai, () => api.read("a.txt"));
  expect(result.json().not_checked[0].why).toContain("no answer came in 60 steps");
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
