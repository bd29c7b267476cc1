import { randomUUID } from "node:crypto";
import { existsSync, lstatSync } from "node:fs";
import { cp, rename } from "node:fs/promises";
import { join } from "node:path";
import type { Checkout } from "../runs/checkout.ts";
import { keyFor } from "../runs/keys.ts";
import { readStored, writeStored } from "../runs/stored.ts";
import type { Workspace } from "../runs/workspace.ts";
import { findExecutable } from "../system/executables.ts";
import { removeFolder } from "../system/folders.ts";
import { withLock } from "../system/lock.ts";
import { BuildCache } from "./build-cache.ts";
import type { ProjectCommands } from "./commands.ts";
import { COPY_OPTIONS } from "./installed.ts";
import { copyInto, type Ending, runCommands, withDependencies } from "./prepare.ts";

/** Copying more than this is no quicker than building. */
const MOST_KEPT_BYTES = 500_000_000;

/**
 * Builds a checkout that is still as its commit has it. The run builds each commit once: later checkouts get the files
 * that the first build made. Null when the project has no build.
 */
export async function buildCheckout(
  workspace: Workspace,
  checkout: Checkout,
  commands: ProjectCommands,
  timeoutSeconds?: number,
): Promise<Ending | null> {
  if (commands.build.length === 0) return null;
  const build = () => runCommands(workspace, checkout, commands.build, { timeoutSeconds });
  // What a build makes may name its folder, and so is good only where every checkout has the same one.
  if (!workspace.hasFixedPath) return build();
  const store = workspace.keptFolder(keyFor("build", [checkout.commit, commands.setup, commands.build]));
  const earlier = await readStored<{ ending: Ending; made: string[] }>(join(store, "build.json"));
  if (earlier && (await copyInto(join(store, "files"), earlier.made, checkout))) return earlier.ending;

  await checkout.seal();
  const ending = await build();
  if (ending.status === "passed") await keepOutput(checkout, ending, store);
  return ending;
}

async function keepOutput(checkout: Checkout, ending: Ending, store: string): Promise<void> {
  const made = await checkout.touched();
  const arriving = `${store}.${randomUUID()}`;
  try {
    if (made.reduce((total, path) => total + lstatSync(join(checkout.path, path)).size, 0) > MOST_KEPT_BYTES) return;
    for (const path of made) await cp(await checkout.resolve(path), join(arriving, "files", path), COPY_OPTIONS);
    await writeStored(join(arriving, "build.json"), { ending, made }, { exact: true });
    await rename(arriving, store);
  } catch {
    // The build removed a file or made a link, which a copy cannot repeat, or another checkout was first.
    await removeFolder(arriving);
  }
}

/**
 * Go compiles its standard library and every dependency on first use, which outlasts a probe's limit. Where there is
 * no cache yet, this fills one by compiling the tests, while the run's other checkouts wait and do not each do the same.
 */
export async function warmBuildCache(workspace: Workspace, commands: ProjectCommands, commit: string): Promise<void> {
  const cache = new BuildCache(workspace, commands);
  const tried = workspace.keptFolder(keyFor("warmed", commit));
  if (!findExecutable("go") || existsSync(tried) || (await cache.find(commit))) return;
  if ((await workspace.objects.git.ask(["cat-file", "-e", `${commit}:go.mod`])) === null) return;
  const compile = async (checkout: Checkout) => {
    await workspace.exec(checkout, ["go", "test", "-exec", "true", "./..."]);
    await cache.keep(checkout);
  };
  await withLock(workspace.keptFolder("warming"), { activity: "filling the build cache", minutes: 120 }, async () => {
    if (existsSync(tried) || (await cache.find(commit))) return;
    await workspace.withCheckout(commit, compile, withDependencies(workspace, commands));
    await writeStored(tried, {});
  });
}
