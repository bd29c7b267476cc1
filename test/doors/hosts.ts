import { execFile } from "node:child_process";
import { symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { CLI } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { TestRepo, tempFolder } from "../support/repo.ts";

// The real programs are large, so .ci/run installs them, names their folder here, and runs them with no network.
export const installed = process.env.AGENT_CLIS;

/** Root cannot start one sandbox inside another, since the outer one drops the right to map its id. */
const AS_ORDINARY_USER = ["--map-user=1000", "--map-group=1000", "--"];

/** A user with signalbox, Claude Code and Codex on PATH, an empty environment, and a mock for a model. */
export async function newUser(repo, script = () => ({ text: "Done." })) {
  const { url, requests } = await modelServer(script);
  // Outside /tmp, which Codex's sandbox can write.
  const home = new TestRepo(tempFolder("/var/tmp")).write({
    "bin/.keep": "",
    ".codex/config.toml": `
      model = "mock-model"
      model_provider = "mock"
      check_for_update_on_startup = false
      analytics = { enabled = false }
      model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "OPENAI_API_KEY", wire_api = "responses" }
      projects."${repo.root}" = { trust_level = "trusted" }\n`,
  });
  symlinkSync(CLI, join(home.root, "bin/signalbox"));
  const temporary = tempFolder();
  const env = {
    ...{ HOME: home.root, TMPDIR: temporary, CLAUDE_CODE_TMPDIR: temporary },
    ...{ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "made-up", OPENAI_API_KEY: "made-up" },
    PATH: [join(home.root, "bin"), installed, process.env.PATH].join(delimiter),
    GITHUB_API_URL: process.env.GITHUB_API_URL,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
  const run = (program, ...args) =>
    new Promise((resolve) => {
      const done = (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr });
      execFile("unshare", [...AS_ORDINARY_USER, program, ...args], { cwd: repo.root, env }, done).stdin.end();
    });
  return { home, requests, run };
}
