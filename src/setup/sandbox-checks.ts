import { type ProjectCommand, resolveCommands } from "../findings/commands.ts";
import { findCause } from "../findings/failures.ts";
import { borrowInstalled, installedTrees } from "../findings/installed.ts";
import { type CommitFiles, withCommitFiles } from "../git/commit-files.ts";
import type { Repository } from "../git/repository.ts";
import type { Config } from "../project/config-schema.ts";
import { readManifest } from "../project/manifest.ts";
import type { Checkout } from "../runs/checkout.ts";
import { withLooseWorkspace } from "../runs/loose-workspace.ts";
import type { Settings } from "../runs/settings.ts";
import type { Workspace } from "../runs/workspace.ts";
import { findExecutable } from "../system/executables.ts";
import { withScratchFolder } from "../system/folders.ts";
import { grantedBy, runSandboxed, sandboxProblem } from "../system/sandbox.ts";
import { realPathOrNull } from "../system/state-folder.ts";
import { joinInside } from "../text/paths.ts";
import { splitCommands } from "../text/words.ts";
import { type Checkup, ok, problem, problemFrom, skipped, warning } from "./checkup.ts";

/** Test runners listen on loopback and on sockets in TMPDIR, which a sandbox that starts may still forbid. */
const LISTEN = `for (const at of [{ host: "127.0.0.1", port: 0 }, { path: process.env.TMPDIR + "/socket" }])
  require("node:net").createServer().listen(at, function () { this.close(); });`;

export async function checkSandbox({ sandbox, access = {} }: Settings): Promise<Checkup> {
  if (!sandbox) {
    return warning(
      "It is turned off, so probes and a pull request's tests run as you.",
      "Unset SIGNALBOX_NO_SANDBOX, and remove `sandbox: false` from your config.",
    );
  }
  const why = await sandboxProblem();
  if (why) return problemFrom(why);
  const name = process.platform === "linux" ? "bubblewrap" : "sandbox-exec";
  const { code, stderr } = await withScratchFolder((root) =>
    runSandboxed([process.execPath, "-e", LISTEN], { root, timeoutSeconds: 30 }),
  );
  if (code !== 0) {
    return warning(
      `${name} starts, but a local server does not (${findCause(stderr).line}).`,
      "Leave tests that need one out of commands.test, or pass --no-sandbox.",
    );
  }
  const missing = grantedBy(access).readable.find((path) => !realPathOrNull(path));
  if (missing) return warning(`sandbox.readable names ${missing}, which is not there.`, "Correct your own config.");
  return ok(`${name} starts`);
}

/** Arguments with which a program needs its own files, and runs none of the project's tests. Others are only looked for. */
const TRIALS: [program: RegExp, args: string][] = [
  [/^go$/, "list fmt && go tool compile -V"],
  [/^python[\d.]*$/, '-c "import json, unittest"'],
  [
    /^(?:node|npm|npx|pnpm|yarn|bun|deno|pytest|uv|poetry|tox|cargo|mvn|gradle|make|cmake|mix|bundle|ruby|dotnet)$/,
    "--version",
  ],
];

/** The file that marks a stack, and its compiler, which a Makefile or a script may call without naming it here. */
const COMPILERS = { "go.mod": "go", "Cargo.toml": "cargo" };

/** Starts each program that the project's commands name, inside the sandbox and in a checkout as a review has it. */
export async function checkPrograms(repository: Repository, config: Config, hasSandbox: boolean): Promise<Checkup> {
  const { git, root, head } = repository;
  if (!hasSandbox) return skipped("There is no sandbox to try them in.", "Mend the sandbox, or turn it on.");
  const { programs, hasSetUp } = await withCommitFiles(git, head, async (files) => {
    const { setup, build, test } = await resolveCommands({ root, config, files });
    const named = await Promise.all([...setup, ...build, ...test].map((command) => programsOf(command, files)));
    const compilers = Object.entries(COMPILERS).filter(
      ([mark, name]) => files.entries.has(mark) && findExecutable(name),
    );
    const all = [...compilers.map(([, name]) => [name, ""] as const), ...named.flat()];
    // What is not installed yet may be what the set-up installs.
    const expected = all.filter(([name]) => setup.length === 0 || findExecutable(name));
    return { programs: new Map(expected), hasSetUp: setup.length > 0 };
  });
  if (programs.size === 0)
    return skipped("The project has no commands to try.", "Set commands.test in signalbox.yaml.");

  const tryAll = async (workspace: Workspace, checkout: Checkout) => {
    for (const [name, cwd] of programs) {
      const args = TRIALS.find(([program]) => program.test(name))?.[1];
      const line = args ? `${name} ${args}` : `command -v ${name}`;
      const { code, stdout, stderr } = await workspace.exec(checkout, line, { cwd, timeoutSeconds: 60 });
      if (code !== 0) return cannotRun(name, `${stderr}\n${stdout}`);
    }
    return ok(`${[...programs.keys()].join(", ")}: tried in the sandbox${hasSetUp ? ", without the set-up" : ""}`);
  };
  return withLooseWorkspace({ repository, config, options: null }, {}, (workspace) =>
    workspace.withCheckout(
      head,
      (checkout) => tryAll(workspace, checkout),
      (checkout) => borrowInstalled(checkout, installedTrees(root)),
    ),
  );
}

function cannotRun(name: string, output: string): Checkup {
  const outside = findExecutable(name)?.path;
  if (!outside) return problem(`${name} is not installed.`, "Install it, or correct the commands in signalbox.yaml.");
  return problem(
    `${outside} does not run in the sandbox (${findCause(output).line || "it is not found there"}).`,
    "In your own config, add the folders that it needs to sandbox.readable, or its variables to sandbox.variables.",
  );
}

/** Each program with the folder that it starts in. A package's script is followed one step. */
async function programsOf(
  { line, folder }: ProjectCommand,
  files: CommitFiles,
): Promise<(readonly [string, string])[]> {
  const commandsIn = (script: string) =>
    splitCommands(script).map(({ words }) => words.map(({ text }) => text).filter((word) => !/^\w+=/.test(word)));
  const manifest = joinInside(folder, "package.json") ?? "";
  const scripts = readManifest(manifest, (await files.text(manifest)) ?? "")?.scripts;
  const own = commandsIn(line);
  const called = own.flatMap(([runner = "", verb = "", name = ""]) =>
    /^(?:npm|pnpm|yarn|bun)$/.test(runner) ? commandsIn(scripts?.get(verb === "run" ? name : verb) ?? "") : [],
  );
  // After a `cd`, other programs may be in reach.
  const beforeCd = (commands: string[][]) =>
    commands.filter((_words, index) => !commands.slice(0, index + 1).some(([name]) => name === "cd"));
  return [...beforeCd(own), ...beforeCd(called)].flatMap(([name = ""]) =>
    /^\w[\w.+-]*$/.test(name) ? [[name, folder] as const] : [],
  );
}
