import { execFile } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { signalbox } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { createRepo, TestRepo } from "../support/repo.ts";

// The real programs write the transcripts here, against a mock model. .ci/run installs them and names their folder.
const installed = process.env.AGENT_CLIS;

const claude = {
  name: "claude",
  args: ["-p", "Make the check pass", "--allowedTools", "Bash", "--permission-mode", "dontAsk"],
  shell: (command) => ({ tool: "Bash", input: { command } }),
  tooLong: {
    status: 400,
    type: "invalid_request_error",
    message: "prompt is too long: 250000 tokens > 200000 maximum",
  },
};

const codex = {
  name: "codex",
  args: ["exec", "-m", "mock-model", "Make the check pass"],
  shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
  tooLong: {
    status: 400,
    type: "invalid_request_error",
    message: "Your input exceeds the context window of this model.",
  },
};

/** Runs the program with an empty environment and a home of its own, and lists what it left there. */
async function transcriptsOf({ name, args }, replies) {
  const { url } = await modelServer(({ toolResults }) => replies[toolResults.length] ?? replies.at(-1));
  const repo = createRepo({ "check.js": "require('left-pad')" });
  const home = new TestRepo().write({
    ".codex/config.toml": `
      model_provider = "mock"
      check_for_update_on_startup = false
      analytics = { enabled = false }
      model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "OPENAI_API_KEY", wire_api = "responses" }`,
  });
  const keys = { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "made-up", OPENAI_API_KEY: "made-up" };
  const env = { ...keys, PATH: process.env.PATH, HOME: home.root, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
  await new Promise((resolve) => execFile(join(installed, name), args, { cwd: repo.root, env }, resolve).stdin.end());
  return (await signalbox(repo.root, ["recover", "--list", "--json"], { env: { HOME: home.root } })).json().transcripts;
}

describe.runIf(installed).each([claude, codex])("a transcript that $name wrote", (agent) => {
  const known = { agent: agent.name, turns: 1, unknown_lines: 0, unreadable_lines: 0 };

  test("shows a repeated failure", async () => {
    const calls = ["node check.js", "ls", "node check.js", "pwd", "node check.js"].map(agent.shell);
    expect(await transcriptsOf(agent, [...calls, { text: "I give up." }])).toMatchObject([
      { ...known, calls: 5, stalls: [{ kind: "repeated_failure", command: "node check.js" }] },
    ]);
  });

  test("shows a fruitless search", async () => {
    const calls = ["retryPolicy", "retry_policy", "RetryPolicy"].map((name) => agent.shell(`grep -r ${name} .`));
    expect(await transcriptsOf(agent, [...calls, { text: "Nothing." }])).toMatchObject([
      { ...known, stalls: [{ kind: "fruitless_search" }] },
    ]);
  });

  test("shows a spent context", async () => {
    expect(await transcriptsOf(agent, [agent.tooLong])).toMatchObject([
      { ...known, stalls: [{ kind: "spent_context" }] },
    ]);
  });
});
