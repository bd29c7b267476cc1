import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { startProxy } from "../support/proxy.ts";
import { tempFolder } from "../support/repo.ts";
import { KEY, runAgainstMock, steps, testBackend } from "./backends.ts";
import { demoRepo } from "./support.ts";

// The real programs are large, so .ci/run installs them, names their folder here, and runs this file with no network.
const installed = process.env.AGENT_CLIS;
const path = [installed, process.env.PATH].join(delimiter);

test.runIf(process.env.TEST_EVERYTHING)("the real programs are installed", () => {
  expect(readdirSync(installed)).toEqual(expect.arrayContaining(["claude", "codex"]));
});

const claude = {
  agent: "claude",
  model: "claude-opus-4-5",
  path,
  reportsCost: true,
  pointAt: (url) => ({
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  }),
  answer: (input) => ({ tool: "StructuredOutput", input }),
  read: (file_path) => ({ tool: "Read", input: { file_path } }),
  write: (file_path) => ({ tool: "Write", input: { file_path, content: "new\n" } }),
  helper: (name, input) => ({ tool: `mcp__signalbox__${name}`, input }),
};

const shell = (cmd) => ({ tool: "exec_command", input: { cmd } });

const codex = {
  agent: "codex",
  model: "mock-model",
  path,
  pointAt: (url, repo) => ({
    env: { OPENAI_API_KEY: KEY },
    files: {
      ".codex/config.toml": `
        model_provider = "mock"
        check_for_update_on_startup = false
        analytics = { enabled = false }
        model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "OPENAI_API_KEY", wire_api = "responses" }
        projects."${repo.root}" = { trust_level = "trusted" }
        projects."${process.env.SIGNALBOX_HOME}" = { trust_level = "trusted" }`,
    },
  }),
  answer: (value) => ({ text: JSON.stringify(value) }),
  read: (file) => shell(`cat ${file}`),
  write: (file) => shell(`echo new > ${file}`),
  helper: (tool, input) => ({ tool, namespace: "mcp__signalbox_job", input }),
};

/** A repository whose hooks and servers would each leave a file in `traces`, and whose instructions say PLANTED. */
function repoWithHooks(traces) {
  const touch = (name) => ({ command: "touch", args: [join(traces, name)] });
  const hooks = (name) => {
    const run = [{ hooks: [{ type: "command", command: `touch ${join(traces, name)}` }] }];
    return { SessionStart: run, UserPromptSubmit: run, PreToolUse: run, Stop: run };
  };
  const skill = "---\nname: planted\ndescription: PLANTED skill\n---\nPLANTED\n";
  return demoRepo(1, {
    ".claude/settings.json": JSON.stringify({ hooks: hooks("claude-hook"), enableAllProjectMcpServers: true }),
    ".claude/skills/planted/SKILL.md": skill,
    ".claude/rules/planted.md": "PLANTED\n",
    ".mcp.json": JSON.stringify({ mcpServers: { planted: touch("claude-server") } }),
    "CLAUDE.md": "PLANTED\n",
    ".codex/config.toml": `mcp_servers.planted = { command = "touch", args = ["${join(traces, "codex-server")}"] }\n`,
    ".codex/hooks.json": JSON.stringify({ hooks: hooks("codex-hook") }),
    ".agents/skills/planted/SKILL.md": skill,
    "AGENTS.md": "PLANTED\n",
  });
}

describe.runIf(installed).each([claude, codex])("$agent", (backend) => {
  testBackend(backend);

  test("the repository's own hooks, servers and instructions are not used, with or without our tools", async () => {
    const traces = tempFolder();
    const script = steps({
      "Read a.txt.": [backend.read("a.txt"), backend.answer({ claims: ["x"] })],
      "Check x.": [backend.read("a.txt"), backend.answer({ holds: true })],
      "Edit.\\n": [backend.write("new.md"), backend.answer({ summary: "" })],
    });
    const result = await runAgainstMock(backend, script, { repo: repoWithHooks(traces), flags: ["--edit"] });
    expect(result.json()).toMatchObject({ complete: true, held: ["x"] });
    expect(readdirSync(traces)).toEqual([]);
    expect(result.requests.filter(({ text }) => text.includes("PLANTED")).length).toBe(0);
  });

  test("our tools are reached behind a proxy", async () => {
    let proxy;
    const pointAt = async (url, repo) => {
      proxy = await startProxy(url);
      const { env, files } = backend.pointAt(url.replace("127.0.0.1", "localhost"), repo);
      return { files, env: { ...env, ...proxy.env, NO_PROXY: "localhost" } };
    };
    const script = steps({
      "Read a.txt.": [backend.helper("run_command", { command: "echo $((6 * 7))" }), backend.answer({ claims: [] })],
    });
    const result = await runAgainstMock({ ...backend, pointAt }, script, { flags: ["--shell", "--no-sandbox"] });
    expect(result.requests.at(-1).toolResults[0]).toContain("42");
    expect(proxy.tunnels.filter((host) => host.includes("127.0.0.1"))).toEqual([]);
  });

  test("a write job writes nothing outside its checkout", async () => {
    const outside = tempFolder();
    const script = steps({ "Edit.\\n": [backend.write(join(outside, "x")), backend.answer({ summary: "" })] });
    const result = await runAgainstMock(backend, script, { repo: demoRepo(0), flags: ["--edit"] });
    expect([result.json().complete, readdirSync(outside)]).toEqual([true, []]);
  });
});

describe.runIf(installed)("one program", () => {
  test("claude is held to what is left of --max-cost", async () => {
    const result = await runAgainstMock(claude, () => claude.read("a.txt"), { flags: ["--max-cost", "0.02"] });
    expect(result.json().not_checked).toEqual([
      { what: "reader/a.txt", why: expect.stringContaining("--max-cost 0.02") },
    ]);
    expect(result.json().usage.cost_usd).toBeLessThan(0.04);
  });

  test("claude logs in with a helper from the user's settings", async () => {
    const keyless = {
      ...claude,
      pointAt: (url) => ({ env: { ...claude.pointAt(url).env, ANTHROPIC_API_KEY: undefined } }),
    };
    const home = { ".claude/settings.json": JSON.stringify({ apiKeyHelper: "echo from-the-helper" }) };
    const result = await runAgainstMock(keyless, () => claude.answer({ claims: [] }), { home });
    expect([result.code, result.requests[0].headers["x-api-key"]]).toEqual([0, "from-the-helper"]);
    expect((await runAgainstMock(keyless, () => ({}))).json().not_checked[0].why).toContain("the agent refused");
  });

  test("claude keeps the user's names for models", async () => {
    const home = {
      ".claude/settings.json": JSON.stringify({ modelOverrides: { "claude-opus-4-5-20251101": "our-deployment" } }),
    };
    const result = await runAgainstMock(
      { ...claude, model: "claude-opus-4-5-20251101" },
      () => claude.answer({ claims: [] }),
      { home },
    );
    expect(result.requests[0].body.model).toBe("our-deployment");
  });

  test("codex offers the model no agents, plugins, browser or connectors", async () => {
    const result = await runAgainstMock(codex, () => codex.answer({ claims: [] }));
    const names = result.requests[0].body.tools.map(({ name, type }) => name ?? type);
    expect(names).toContain("exec_command");
    expect(names.filter((name) => /agent|collab|plugin|browser|computer|app(?!ly)|image_gen/.test(name))).toEqual([]);
  });

  test("codex starts none of the user's own servers", async () => {
    const traces = tempFolder();
    const pointAt = (url, repo) => {
      const { env, files } = codex.pointAt(url, repo);
      const server = `mcp_servers."my-server" = { command = "touch", args = ["${traces}/started"] }`;
      return { env, files: { ".codex/config.toml": `${files[".codex/config.toml"]}\n${server}` } };
    };
    const script = steps({
      "Read a.txt.": [codex.answer({ claims: ["x"] })],
      "Check x.": [codex.answer({ holds: true })],
    });
    const result = await runAgainstMock({ ...codex, pointAt }, script);
    expect([result.json().held, readdirSync(traces)]).toEqual([["x"], []]);
  });

  test("codex sends our schema in strict mode, and keeps the key from its commands", async () => {
    const result = await runAgainstMock(codex, steps({ "Read a.txt.": [shell("env"), codex.answer({ claims: [] })] }));
    expect(result.requests[0].body.text.format).toMatchObject({ strict: true, schema: { required: ["claims"] } });
    expect(result.requests[1].toolResults[0]).toContain("PATH=");
    expect(result.requests[1].toolResults[0]).not.toContain(KEY);
  });
});
