import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "smol-toml";
import { describe, expect, test } from "vitest";
import { init } from "../../src/index.ts";
import { FILES, PROBE, SKIPS_FIRST } from "../scan/support.ts";
import { createRepo, tempFolder } from "../support/repo.ts";
import { installed, newUser } from "./hosts.ts";
import { renamedRepo } from "./support.ts";

const SKILLS = readdirSync("skills");
const BRIEF = /^ +> (.*)$/m.exec(readFileSync("skills/signalbox-scan/SKILL.md", "utf8"))[1];

const claude = {
  name: "claude",
  args: (prompt) => ["-p", prompt.replace("@", "/"), "--permission-mode", "default"],
  shell: (command) => ({ tool: "Bash", input: { command } }),
  read: (file_path) => ({ tool: "Read", input: { file_path } }),
  write: (file_path, content) => ({ tool: "Write", input: { file_path, content } }),
  delegate: (prompt) => [
    () => ({ tool: "Agent", input: { description: "Do a job", prompt, run_in_background: false } }),
  ],
  mcp: (name) => ({ tool: `mcp__signalbox__${name}`, input: {} }),
  confine: (home, env) =>
    home.write({
      ".claude/settings.json": JSON.stringify({
        sandbox: {
          enabled: true,
          failIfUnavailable: true,
          allowUnsandboxedCommands: false,
          autoAllowBashIfSandboxed: true,
        },
        env,
      }),
    }),
};

const agents = (tool, input) => ({ tool, namespace: "multi_agent_v1", input });

const codex = {
  name: "codex",
  args: (prompt) => ["exec", "--sandbox", "workspace-write", prompt.replace("@", "$")],
  shell: (cmd) => ({ tool: "exec_command", input: { cmd, login: false, yield_time_ms: 30_000 } }),
  read: (path) => codex.shell(`cat ${path}`),
  write: (path, text) =>
    codex.shell(`apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+${text}\n*** End Patch\nEND`),
  delegate: (message) => [
    () => agents("spawn_agent", { message }),
    (spawned) => agents("wait_agent", { targets: [JSON.parse(spawned).agent_id], timeout_ms: 120_000 }),
  ],
  mcp: (tool) => ({ tool, namespace: "mcp__signalbox", input: {} }),
  confine: (home, env) =>
    home.write({
      ".codex/config.toml": stringify({
        ...parse(home.read(".codex/config.toml")),
        shell_environment_policy: { set: env },
      }),
    }),
};

/** By the heading of the skill. */
const STARTS = {
  "# Scan the codebase": "signalbox scan --agent host --json --area src",
  "# Review a change": "signalbox review --agent host --json --directions critical --lanes 1",
};

const ANSWERS = {
  lane: { files_reviewed: ["src/cart.js"], notes: "", findings: [] },
  scanner: { files_reviewed: ["src/cart.js"], findings: [SKIPS_FIRST] },
  refuter: { verdict: "confirmed", reason: "The probe fails.", probe: PROBE },
};

/** What the skill tells the agent to do. Each `yield` is a tool call, and gives its result. */
function* dispatcher(host, seen, start) {
  let printed = yield host.shell(start);
  while (printed.includes('"pending"')) {
    const [run, job] = ["run_id", "id"].map((key) => new RegExp(`"${key}": "(.*?)"`).exec(printed)[1]);
    let last;
    for (const call of host.delegate(BRIEF.replaceAll("RUN", run).replaceAll("JOB", job))) last = yield call(last);
    printed = yield host.shell(`signalbox resume ${run}`);
    if (printed.includes(`"id": "${job}"`)) break;
  }
  seen.result = printed;
}

function* subagent(host, seen, run, job) {
  const shown = yield host.shell(`signalbox jobs show ${run} ${job}`);
  const role = job.split("-")[0];
  function* send(verb, value) {
    const [command, file] = new RegExp(`signalbox jobs ${verb} .* (\\S+\\.json)`).exec(shown);
    yield host.write(file, JSON.stringify(value));
    return yield host.shell(command);
  }
  seen[`${role} read`] = yield host.read(join(/Checkout \(read\): (\S+)/.exec(shown)[1], "src/cart.js"));
  if (role === "refuter") seen.tried = yield* send("call", PROBE);
  seen[`${role} submitted`] = yield* send("submit", ANSWERS[role]);
}

/** A model that plays the dispatcher in the conversation that holds the skill, and a subagent in each that does not. */
function followingTheSkill(host, seen) {
  return ({ text, toolResults }) => {
    const job = /jobs show ([a-z]+-\d[\w-]+) ([\w-]+)/.exec(text);
    const start = Object.entries(STARTS).find(([heading]) => text.includes(heading))?.[1];
    const part = start ? dispatcher(host, seen, start) : job && subagent(host, seen, job[1], job[2]);
    let step = part?.next();
    for (const result of toolResults) step = part?.next(result);
    return step?.value ?? { text: "done" };
  };
}

async function repoWithSkills() {
  const repo = createRepo(FILES);
  await init({ cwd: repo.root });
  repo.commit("Add skills");
  return repo;
}

describe.runIf(installed).each([claude, codex])("$name", { timeout: 240_000 }, (host) => {
  test("finds the skills, and drives a host run from inside its sandbox with a subagent for each job", async () => {
    const [repo, seen] = [await repoWithSkills(), {}];
    const { home, run, requests } = await newUser(repo, followingTheSkill(host, seen));
    host.confine(home, { SIGNALBOX_NO_SANDBOX: "1" });
    await run(host.name, ...host.args("@signalbox-scan --area src"));
    for (const skill of SKILLS) expect(requests[0].text).toContain(skill);
    expect(seen).toMatchObject({
      "scanner read": expect.stringContaining("export function total"),
      tried: expect.stringContaining("sum=0"),
      result: expect.stringMatching(/"proof": "executed"/),
    });
    expect(seen.result).toMatch(/"would_open": \[\s*\{/);
    expect(requests.at(-1).text).not.toContain("is dirty");
    expect(repo.git("status", "--porcelain")).toBe("");
  });

  test("reviews uncommitted work from inside its sandbox, and nothing that the sandbox put there", async () => {
    const [repo, seen] = [await repoWithSkills(), {}];
    repo.edit("src/cart.js", "let i = 1", "let i = 0");
    const { home, run } = await newUser(repo, followingTheSkill(host, seen));
    host.confine(home, { SIGNALBOX_NO_SANDBOX: "1" });
    await run(host.name, ...host.args("@signalbox-review lanes: 1"));
    expect(seen["lane read"]).toContain("let i = 0");
    const round = JSON.parse(readFileSync(/"handoff_json": "(.*)"/.exec(seen.result)[1], "utf8"));
    expect(round).toMatchObject({ complete: true, clean: true, plan: { files: [{ path: "src/cart.js" }] } });
  });

  test("without the setting, our sandbox cannot start inside its own, and no job is handed out", async () => {
    const seen = {};
    const { home, run } = await newUser(await repoWithSkills(), followingTheSkill(host, seen));
    host.confine(home, {});
    await run(host.name, ...host.args("@signalbox-scan"));
    expect(seen).toEqual({ result: expect.stringMatching(/needs a sandbox.*--no-sandbox/) });
  });

  test("calls a tool of signalbox mcp", async () => {
    const script = ({ toolResults }) => (toolResults.length === 0 ? host.mcp("check") : { text: "done" });
    const { home, run, requests } = await newUser(renamedRepo(), script);
    await run(host.name, "mcp", "add", "signalbox", "--", "signalbox", "mcp");
    // Codex starts its first turn without a server that is not required.
    if (host === codex)
      home.edit(".codex/config.toml", 'args = ["mcp"]', 'args = ["mcp"]\nrequired = true\nstartup_timeout_sec = 120');
    await run(
      host.name,
      ...host.args("Check the docs"),
      ...(host === claude ? ["--allowedTools", "mcp__signalbox"] : []),
    );
    expect(requests.at(-1).toolResults[0]).toContain("sumLines");
  });

  test("doctor reads its version", async () => {
    const { run } = await newUser(renamedRepo());
    const { checks } = JSON.parse((await run("signalbox", "doctor", "--json", "--agent", host.name)).stdout);
    expect(checks.find(({ name }) => name === "agent").detail).toMatch(
      host === claude ? /^claude [\d.]+, logged in$/ : /^codex [\d.]+ reports no login/,
    );
  });
});

describe.runIf(installed)("one program", () => {
  test("claude validates the plugin, installs it and runs its skills", async () => {
    const plugin = tempFolder();
    for (const path of ["skills", ".claude-plugin", "package.json", "package-lock.json"])
      cpSync(path, join(plugin, path), { recursive: true });
    const { home, run, requests } = await newUser(renamedRepo());
    for (const args of [
      ["validate", "--strict", join(plugin, ".claude-plugin/plugin.json")],
      ["validate", "--strict", join(plugin, ".claude-plugin/marketplace.json")],
      ["marketplace", "add", plugin],
      ["install", "signalbox@signalbox"],
    ]) {
      expect(await run("claude", "plugin", ...args)).toMatchObject({ code: 0 });
    }
    // Given a lock file, Claude Code would install all our development dependencies with the plugin.
    expect(readdirSync(join(home.root, ".claude/plugins"), { recursive: true }).join()).not.toContain(
      "package-lock.json",
    );
    await run("claude", "-p", "/signalbox-recheck #42");
    expect(requests.at(-1).text).toMatch(/# Recheck an issue.*#42/);
    for (const skill of SKILLS) expect(requests.at(-1).text).toContain(`signalbox:${skill}`);
  });
});
