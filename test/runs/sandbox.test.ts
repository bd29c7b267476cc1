import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { findExecutable } from "../../src/system/executables.ts";
import { sandboxProblem } from "../../src/system/sandbox.ts";
import { seatbeltArguments } from "../../src/system/sandbox-platforms.ts";
import { scriptedAgent } from "../support/agent.ts";
import { TestRepo, tempFolder } from "../support/repo.ts";
import { cli, demoRepo, honest, inRun, runIds } from "./support.ts";

const problem = await sandboxProblem();

afterEach(() => vi.unstubAllEnvs());

test.runIf(process.env.TEST_EVERYTHING)("this machine has a sandbox to test", () => expect(problem).toBeNull());

/** Runs a command in a fresh checkout, and tells how it ended. */
function exec(command, { repo = demoRepo(), prepare, after, ...options } = {}) {
  const use = async (workspace, checkout) => ({
    ...(await workspace.exec(checkout, command, options)),
    after: await after?.(checkout),
  });
  return inRun(repo, ({ workspace, commit }) =>
    workspace.withCheckout(commit, (checkout) => use(workspace, checkout), prepare),
  );
}

/** A folder that the sandbox has no other reason to hide: the temporary one is hidden whole. */
function visibleFolder() {
  return tempFolder(join(import.meta.dirname, "demo/dist"));
}

async function listen(address) {
  const server = createServer((socket) => socket.end("reached"));
  await new Promise((resolve) => server.listen(address, resolve));
  onTestFinished(() => server.close());
  const target = JSON.stringify(address.path ?? { host: "127.0.0.1", port: server.address().port });
  return [
    process.execPath,
    "-e",
    `require("net").connect(${target}).on("error", () => console.log("blocked")).pipe(process.stdout)`,
  ];
}

describe.skipIf(problem)("a command in the sandbox", () => {
  test("writes in its checkout and nowhere else", async () => {
    const outside = visibleFolder();
    const after = async (checkout) => String(await checkout.read("made"));
    const result = await exec(`echo in > made; test -w /usr || echo read-only; echo out > '${outside}/made'`, {
      after,
    });
    expect([result.after, result.stdout, existsSync(join(outside, "made"))]).toEqual(["in\n", "read-only\n", false]);
    expect((await exec("echo in > made", { readOnly: true })).code).not.toBe(0);
  });

  test("has a HOME and a temporary folder that go with it", async () => {
    const home = visibleFolder();
    vi.stubEnv("HOME", home);
    const result = await exec('echo a > "$HOME/x" && echo b > "$TMPDIR/y" && cat "$HOME/x" "$TMPDIR/y"');
    expect([result.stdout, existsSync(join(home, "x"))]).toEqual(["a\nb\n", false]);
  });

  test("has no network unless it is allowed it", async () => {
    const connect = await listen({ host: "127.0.0.1", port: 0 });
    expect((await exec(connect)).stdout).toBe("blocked\n");
    expect((await exec(connect, { network: true })).stdout).toBe("reached");
  });

  test("cannot reach a socket in the temporary folder, and sees an empty /run", async () => {
    expect((await exec(await listen({ path: join(tempFolder(), "s") }))).stdout).toBe("blocked\n");
    expect((await exec("ls -A /run")).stdout).toBe("");
  });

  test("gets a cleared environment", async () => {
    vi.stubEnv("DEPLOY_PASSWORD", "hunter2");
    vi.stubEnv("HTTPS_PROXY", "http://me:hunter2@127.0.0.1:9");
    const { stdout } = await exec("env; cat /proc/*/environ", { env: { GIVEN: "yes" }, network: true });
    expect(stdout).toContain("GIVEN=yes");
    expect(stdout).not.toContain("hunter2");
  });

  test("is ended at its time limit", async () => {
    expect(await exec("echo begun; sleep 60 & sleep 60", { timeoutSeconds: 1 })).toMatchObject({
      status: "timeout",
      code: null,
      stdout: "begun\n",
    });
  });

  test("cannot read HOME, our state or the working tree, but runs a toolchain under HOME", async () => {
    const home = new TestRepo(visibleFolder()).write({
      ".ssh/key": "secret",
      ".cargo/credentials.toml": "secret",
      ".cargo/bin/tool": '#!/bin/sh\ncat "$(dirname "$0")/../lib/data"',
      ".cargo/lib/data": "toolchain\n",
    });
    chmodSync(join(home.root, ".cargo/bin/tool"), 0o755);
    const state = new TestRepo(visibleFolder()).write({ cache: "secret" });
    const repo = new TestRepo(visibleFolder());
    repo.git("clone", "--quiet", demoRepo().root, ".");
    repo.write({ ".env": "secret" });
    vi.stubEnv("HOME", home.root);
    vi.stubEnv("SIGNALBOX_HOME", state.root);
    vi.stubEnv("PATH", `${home.root}/.cargo/bin:${home.root}:${process.env.PATH}`);
    const files = [
      `${home.root}/.ssh/key`,
      `${home.root}/.cargo/credentials.toml`,
      `${state.root}/cache`,
      `${repo.root}/.env`,
      `${repo.root}/.git/config`,
    ];
    const result = await exec(`tool; git log --format=%s; cat ${files.map((file) => `'${file}'`).join(" ")}`, { repo });
    expect(result.stdout).toBe("toolchain\nStart\n");
  });

  test("runs a toolchain that is reached through links, and sees nothing private beside it", async () => {
    const home = new TestRepo(visibleFolder()).write({
      "conda/conda-meta/history": "secret",
      "conda/.condarc": "secret",
      "conda/share/data": "conda\n",
      "conda/sdk/pkg/tool/data": "",
      "sdk/pkg/tool/data": "",
      "sdk/src/data": "sdk\n",
      "sdk/bin/linked": '#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/../src/data"',
      "conda/bin/direct": '#!/bin/sh\ncd "$(dirname "$0")/.."; cat share/data .condarc conda-meta/history',
      "bin/.keep": "",
    });
    for (const program of ["sdk/bin/linked", "conda/bin/direct"]) chmodSync(join(home.root, program), 0o755);
    symlinkSync("../sdk/bin/linked", join(home.root, "bin/linked"));
    vi.stubEnv("HOME", home.root);
    vi.stubEnv("PATH", `${home.root}/bin:${home.root}/conda/bin:${process.env.PATH}`);
    expect((await exec("linked; direct")).stdout).toBe("sdk\nconda\n");
  });

  test("gets the variables and folders that the user's own config names", async () => {
    const home = new TestRepo(visibleFolder()).write({
      "data/a": "shown\n",
      "other/a": "secret",
      "config.yaml": "sandbox:\n  variables: [PASSED, UNSET, SET=a=b]\n  readable: [~/data]\n",
    });
    vi.stubEnv("HOME", home.root);
    vi.stubEnv("SIGNALBOX_CONFIG", join(home.root, "config.yaml"));
    vi.stubEnv("PASSED", "yes");
    const { stdout } = await exec(`echo $PASSED $SET; cat '${home.root}/data/a' '${home.root}/other/a'`);
    expect(stdout).toBe("yes a=b\nshown\n");
  });

  test("cannot change the checkout's git directory", async () => {
    const attempts = [
      "git config core.fsmonitor 'touch ran'",
      "echo x > .git",
      "rm .git",
      "mv .git other",
      "echo x >> ../git/config",
    ];
    const after = ({ folder }) => ["git/config", "tree/.git"].map((path) => readFileSync(join(folder, path), "utf8"));
    const result = await exec(`${attempts.map((line) => `(${line}) && echo changed`).join("; ")}; git status --short`, {
      after,
    });
    expect(result.stdout).toBe("");
    expect(result.after).toEqual([expect.not.stringContaining("fsmonitor"), "gitdir: ../git\n"]);
  });

  test("reads, and cannot write, the dependencies that a hook provides", async () => {
    const repo = demoRepo().write({ "node_modules/dep/index.js": "installed\n" });
    const installed = join(repo.root, "node_modules");
    const prepare = async ({ path }) => {
      symlinkSync(installed, join(path, "node_modules"));
      return { readable: [installed], env: { MODE: "test" } };
    };
    const result = await exec("echo x > node_modules/dep/index.js; cat node_modules/dep/index.js; echo $MODE", {
      repo,
      prepare,
    });
    expect(result.stdout).toBe("installed\ntest\n");
  });

  test("starts in the folder asked for, and exits 127 for a missing program", async () => {
    const repo = demoRepo(1, { "pkg/name": "pkg\n" });
    expect((await exec(["cat", "name"], { repo, cwd: "pkg" })).stdout).toBe("pkg\n");
    expect((await exec(["no-such-program"])).code).toBe(127);
  });
});

test.runIf(process.platform === "linux")(
  "without a sandbox no job is paid for, unless the user turns it off",
  async () => {
    const bin = join(tempFolder(), "bin");
    mkdirSync(bin);
    symlinkSync(findExecutable("git").path, join(bin, "git"));
    const [repo, agent] = [demoRepo(), await scriptedAgent(honest)];
    const run = (...flags) =>
      cli(repo, ["demo", "--exec", "echo ran $TOKEN", ...agent.flags, ...flags], { env: { PATH: bin, TOKEN: "x" } });
    expect(await run()).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/bubblewrap was not found.*--no-sandbox/),
    });
    writeFileSync(join(bin, "bwrap"), "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1", { mode: 0o755 });
    expect((await run()).stderr).toMatch(/bwrap: No permissions.*user namespaces/);
    expect([agent.jobs, runIds()]).toEqual([[], []]);
    expect((await run("--no-sandbox", "--json")).json()).toMatchObject({
      output: "Exit code 0.\nstdout:\nran\n",
      warnings: ["Commands ran without a sandbox (--no-sandbox)."],
    });
  },
);

test("on macOS, paths are parameters of the profile and never part of it", () => {
  const cwd = '/state/a") (allow default';
  const args = seatbeltArguments({
    cwd,
    writable: true,
    network: false,
    hidden: ["/state"],
    readable: [],
    scratch: "/s",
  });
  expect(args[1]).not.toMatch(/allow default|remote ip "\*/);
  expect(args).toContain(`P1=${cwd}`);
  // Servers may listen on loopback, and on sockets in the command's own folders alone.
  expect(args[1]).toContain('(allow network-bind network-inbound (local ip "localhost:*"))');
  const sockets = [...args[1].matchAll(/remote unix-socket \(subpath \(param "(\w+)"/g)];
  const valueFor = ([, name]) => args.find((arg) => arg.startsWith(`${name}=`)).slice(name.length + 1);
  expect(sockets.map(valueFor)).toEqual(["/s", cwd]);
});
