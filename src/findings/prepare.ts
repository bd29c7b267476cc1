import { cp } from "node:fs/promises";
import { join } from "node:path";
import { Checkout } from "../runs/checkout.ts";
import { keyFor } from "../runs/keys.ts";
import { readStored, writeStored } from "../runs/stored.ts";
import type { Prepare, Workspace } from "../runs/workspace.ts";
import { onError } from "../system/errors.ts";
import { withLock } from "../system/lock.ts";
import type { ProcessResult } from "../system/process.ts";
import { UnsafePathError } from "../system/safe-path.ts";
import { baseName } from "../text/paths.ts";
import { BuildCache } from "./build-cache.ts";
import type { ProjectCommand, ProjectCommands } from "./commands.ts";
import { borrowInstalled, COPY_OPTIONS, installedTrees, VIRTUAL_ENVIRONMENTS } from "./installed.ts";

/** How some commands ended. The first that did not pass speaks for all. */
export interface Ending {
  status: "passed" | "failed" | "timeout";
  command: string;
  code: number | null;
  output: string;
}

const KEPT_OUTPUT = 200_000;

export function endingOf(command: string, result: ProcessResult, checkout: Checkout): Ending {
  const status = result.status === "timeout" ? "timeout" : result.code === 0 ? "passed" : "failed";
  // The checkout's path differs each time, and means nothing to a reader.
  const output = [result.stdout, result.stderr].filter(Boolean).join("\n").replaceAll(`${checkout.path}/`, "");
  return { status, command, code: result.code, output };
}

/** Runs each in turn, up to the first that does not pass. */
export async function runCommands(
  workspace: Workspace,
  checkout: Checkout,
  commands: readonly ProjectCommand[],
  options: { timeoutSeconds?: number; network?: boolean } = {},
): Promise<Ending> {
  for (const { line, folder } of commands) {
    const ending = endingOf(line, await workspace.exec(checkout, line, { ...options, cwd: folder }), checkout);
    if (ending.status !== "passed") return { ...ending, output: ending.output.slice(-KEPT_OUTPUT) };
  }
  return { status: "passed", command: commands.map(({ line }) => line).join("; "), code: 0, output: "" };
}

/** Gives a checkout what the project's set-up makes or, without one that works, what the user has installed. */
export function withDependencies(workspace: Workspace, commands: ProjectCommands): Prepare {
  return async (checkout) => {
    checkout.provide(await new BuildCache(workspace, commands).lend(checkout));
    const setUp = await setUpOnce(workspace, commands, checkout.commit);
    if (setUp?.ending.status !== "passed") return borrowInstalled(checkout, installedTrees(workspace.root));
    await copyInto(setUp.path, setUp.made, checkout);
    return borrowInstalled(checkout, [setUp.path]);
  };
}

/** False when the checkout has a link in the way of some path. Following it would write outside, so that one is left out. */
export async function copyInto(from: string, paths: string[], checkout: Checkout): Promise<boolean> {
  let isWhole = true;
  for (const path of paths) {
    const target = await checkout.resolve(path).catch(onError(UnsafePathError, () => null));
    if (target) await cp(join(from, path), target, { ...COPY_OPTIONS, force: true });
    else isWhole = false;
  }
  return isWhole;
}

interface SetUp {
  ending: Ending;
  /** The tree in which it ran. */
  path: string;
  /** What it added or changed, less the installed packages, which are linked. */
  made: string[];
}

/** Runs the set-up once for a commit, whichever of the run's processes asks first. Null when there is none. */
export async function setUpOnce(
  workspace: Workspace,
  commands: ProjectCommands,
  commit: string,
): Promise<SetUp | null> {
  if (commands.setup.length === 0) return null;
  const folder = workspace.keptFolder(keyFor("setup", [commit, commands.setup, commands.setup_network]));
  const record = join(folder, "setup.json");
  return withLock(join(folder, "lock"), { activity: "running the set-up", minutes: 120 }, async () => {
    const stored = await readStored<SetUp>(record);
    if (stored) return stored;
    const made = await setUp(workspace, commands, commit, join(folder, "checkout"));
    await writeStored(record, made, { exact: true });
    return made;
  });
}

async function setUp(workspace: Workspace, commands: ProjectCommands, commit: string, folder: string): Promise<SetUp> {
  await new Checkout(folder, commit).remove();
  const checkout = await workspace.checkout(commit, undefined, folder);
  const ending = await runCommands(workspace, checkout, commands.setup, { network: commands.setup_network });
  const listed = (...flags: string[]) => checkout.git.records(["ls-files", "-z", ...flags]);
  const deleted = new Set(await listed("--deleted"));
  const made = (await listed("--modified", "--others", "--directory"))
    .map((path) => path.replace(/\/$/, ""))
    .filter((path) => !deleted.has(path) && baseName(path) !== "node_modules" && !VIRTUAL_ENVIRONMENTS.includes(path));
  return { ending, path: checkout.path, made };
}
