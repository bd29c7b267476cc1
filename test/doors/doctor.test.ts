import { execFileSync } from "node:child_process";
import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { doctor as examine, init } from "../../src/index.ts";
import { findExecutable } from "../../src/system/executables.ts";
import { sandboxProblem } from "../../src/system/sandbox.ts";
import { raw, scriptedAgent } from "../support/agent.ts";
import { signalbox } from "../support/cli.ts";
import { startGitHub } from "../support/github.ts";
import { createRepo, TestRepo, tempFolder } from "../support/repo.ts";

const LOGGED_IN = 'echo "2.1.358 (Claude Code)"';

/** A PATH that holds only these programs: each a shell script, or null for the real one. */
function pathWith(programs) {
  const bin = new TestRepo();
  for (const [name, script] of Object.entries(programs)) {
    if (script === null) symlinkSync(findExecutable(name).path, join(bin.root, name));
    else chmodSync(join(bin.write({ [name]: `#!/bin/sh\n${script}\n` }).root, name), 0o755);
  }
  return bin.root;
}

async function doctor(folder, { programs = {}, without = [], env = {}, args = [] } = {}) {
  const all = Object.entries({ git: null, claude: LOGGED_IN, bwrap: "exit 0", ...programs });
  const PATH = pathWith(Object.fromEntries(all.filter(([name]) => !without.includes(name))));
  const ended = await signalbox(folder, ["doctor", "--json", ...args], { env: { PATH, ...env } });
  const { checks, not_checked } = ended.json();
  for (const { status, remedy } of checks) expect(remedy === null).toBe(status === "ok");
  const unwell = checks.filter(({ status }) => status === "problem" || status === "warning");
  const said = Object.fromEntries(
    unwell.map(({ name, status, detail, remedy }) => [name, `${status}: ${detail} -> ${remedy}`]),
  );
  return { ...ended, checks, said, unchecked: not_checked.map(({ what }) => what) };
}

const healthy = () => createRepo({ "signalbox.yaml": "commands: { test: make test }" });
const like = (pattern) => expect.stringMatching(pattern);

test("all is well, and it writes nothing", async () => {
  const [repo, github] = [healthy(), await startGitHub()];
  await init({ cwd: repo.root, hooks: true });
  repo.commit("Add skills");
  const { code, checks } = await doctor(repo.root, { env: github.env });
  expect([code, checks.map(({ status }) => status)]).toEqual([0, Array(13).fill("ok")]);
  expect([github.requests.map(({ method }) => method), repo.git("status", "--porcelain")]).toEqual([["GET"], ""]);
});

test("each fault is named with its remedy, and none hides another", async () => {
  const origin = createRepo({
    "signalbox.yaml": "base_branch: develop\ncomands: {}",
    ".claude/skills/signalbox-scan/SKILL.md": "old",
  });
  origin.commit("More", { "package.json": '{"scripts":{"test":"x"},"dependencies":{"x":"1"}}' });
  const { code, said } = await doctor(origin.shallowClone(1).root, {
    without: ["claude", "bwrap"],
    args: ["--repo", "me/app"],
  });
  expect([code, said]).toEqual([
    2,
    {
      history: like(/^problem: .*shallow.* -> Run `git fetch --unshallow`/),
      config: like(/^warning: .*unknown key comands/),
      "base branch": like(/^problem: .*no branch develop.* -> Fetch it/),
      commands: like(/^warning: .*not installed.* -> Install them/),
      agent: like(/^problem: .*neither claude nor codex.* -> Install one/),
      sandbox: like(/^problem: bubblewrap was not found\. -> Install it/),
      GitHub: like(/^problem: Cannot reach GitHub.* -> Check the network/),
      skills: like(/^warning: .*signalbox-scan.* -> .*signalbox init/),
    },
  ]);
});

test.skipIf(await sandboxProblem())("a program that runs outside the sandbox and not inside it", async () => {
  const hidden = new TestRepo().write({ sdk: "" }).root;
  const programs = { bwrap: null, make: `test -f '${hidden}/sdk' || { echo 'error: no SDK' >&2; exit 1; }` };
  expect((await doctor(healthy().root, { programs })).said).toEqual({
    programs: like(/^problem: .*make does not run in the sandbox \(error: no SDK\)\. -> .*sandbox\.readable/),
  });
  const config = new TestRepo().write({ "config.yaml": `sandbox: { readable: ["${hidden}"] }` });
  const env = { SIGNALBOX_CONFIG: join(config.root, "config.yaml") };
  expect((await doctor(healthy().root, { programs, env })).said).toEqual({});
});

test("programs that are there and do not work", async () => {
  const programs = {
    claude: `[ "$1" = --version ] && ${LOGGED_IN}`,
    codex: "echo broken >&2; exit 1",
    bwrap: "echo 'No permissions. Ask root' >&2; exit 1",
  };
  expect((await doctor(healthy().root, { programs })).said).toEqual({
    agent: like(/^warning: claude 2\.1\.358 reports no login\. -> Run `claude auth login`/),
    sandbox: like(/^problem: .*Ask root\)\. -> Allow unprivileged user namespaces/),
  });
  const options = { programs, args: ["--agent", "codex", "--fail-on", "never"], env: { SIGNALBOX_NO_SANDBOX: "1" } };
  expect(await doctor(healthy().root, options)).toMatchObject({
    code: 0,
    said: { agent: like(/^problem: .*does not run \(broken\)/), sandbox: like(/^warning: It is turned off/) },
  });
});

test("a token that is refused, and none at all", async () => {
  const [repo, github] = [healthy(), await startGitHub()];
  const anonymous = await doctor(repo.root, { env: { ...github.env, GH_TOKEN: "" } });
  expect(anonymous.said).toEqual({ GitHub: like(/^warning: .*no token.* -> Set GH_TOKEN/) });
  github.intercept(() => ({ status: 401, body: { message: "Bad credentials" } }));
  expect((await doctor(repo.root, { env: github.env })).said).toEqual({
    GitHub: like(/^problem: .*refused the token.* -> Set GH_TOKEN/),
  });
});

test("what depends on a fault is not checked", async () => {
  expect(await doctor(tempFolder())).toMatchObject({
    code: 3,
    said: { repository: like(/not in a git repository/) },
    unchecked: ["GitHub", "base branch", "commands", "history", "programs", "skills"],
  });
  expect(await doctor(createRepo({ "signalbox.yaml": "base_branch: [1]" }).root)).toMatchObject({
    code: 3,
    said: { config: like(/^problem: signalbox\.yaml.*base_branch.* -> Correct the file/) },
    unchecked: ["base branch", "commands", "programs"],
  });
  const { root } = healthy();
  expect((await doctor(root, { without: ["git"] })).said).toEqual({ git: like(/not found\. -> Install git/) });
  expect((await doctor(root, { programs: { git: "echo git version 2.9.5" } })).said).toEqual({ git: like(/too old/) });
});

test.each([
  [
    "calls its helper",
    ({ tools: [{ command }] }) => ({ word: `${execFileSync(command[0], command.slice(1))}` }),
    "ok",
    /called its helper/,
  ],
  ["guesses", () => ({ word: "hello" }), "warning", /without its helper/],
  ["writes prose", () => raw({ stdout: "Hello." }), "problem", /holds no JSON/],
  ["is refused", () => raw({ stderr: "Error: invalid API key", exit: 1 }), "problem", /invalid API key/],
])("the live job tells of an agent that %s", async (_, script, status, detail) => {
  const agent = await scriptedAgent(script);
  const { checks } = await examine({ cwd: tempFolder(), live: true, ...agent.options });
  expect(checks.find(({ name }) => name === "live job")).toMatchObject({ status, detail: like(detail) });
  expect(agent.jobs).toHaveLength(1);
});
