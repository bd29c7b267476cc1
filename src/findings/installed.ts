import { constants, existsSync, lstatSync } from "node:fs";
import { cp, mkdir, readdir, readFile, readlink, symlink } from "node:fs/promises";
import { delimiter, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Checkout, Provisions } from "../runs/checkout.ts";
import { mapLimited, unique } from "../system/collections.ts";
import { pathFolders } from "../system/executables.ts";
import { isInside } from "../system/files.ts";
import { realPathOrNull } from "../system/state-folder.ts";
import { baseName, folderOf } from "../text/paths.ts";

/** Tools write here, and the installed packages cannot be written. */
const CACHES = /^\.(?:cache|vite|vite-temp|vitest|tmp)$/;
export const VIRTUAL_ENVIRONMENTS = [".venv", "venv"];
export const COPY_OPTIONS = { recursive: true, force: false, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };

/** Package managers would otherwise go to the network, or try to install what is only linked. */
const OFFLINE = {
  CARGO_NET_OFFLINE: "true",
  npm_config_update_notifier: "false",
  npm_config_manage_package_manager_versions: "false",
  pnpm_config_pm_on_fail: "ignore",
  pnpm_config_verify_deps_before_run: "false",
};

/** The working tree, and the folders above it in which Node would find packages too, as in a nested worktree. */
export function installedTrees(root: string): [string, ...string[]] {
  const above: string[] = [];
  for (let folder = root; folder !== dirname(folder); folder = dirname(folder)) above.push(dirname(folder));
  const isRepository = (folder: string) => existsSync(join(folder, ".git"));
  return [root, ...above.filter((folder) => existsSync(join(folder, "node_modules")) || isRepository(folder))];
}

/**
 * Lets commands in a checkout use the dependencies that are installed in other trees of the project, of which the first
 * wins. The project's own packages always resolve to the checkout, or a probe would run the other tree's code.
 */
export async function borrowInstalled(checkout: Checkout, sources: [string, ...string[]]): Promise<Provisions> {
  const tracked = await checkout.git.records(["ls-files", "-z"]);
  const foldersWith = (...names: string[]) =>
    unique(tracked.filter((path) => names.includes(baseName(path))).map(folderOf));
  const readable: string[] = [];
  for (const folder of unique(["", ...foldersWith("package.json")])) {
    const target = join(await checkout.resolve(folder), "node_modules");
    if (existsSync(target)) continue;
    for (const source of sources) {
      const installed = realPathOrNull(join(source, folder, "node_modules"));
      if (!installed) continue;
      readable.push(installed, ...(await linkPackages(installed, target, { source, checkout: checkout.path })));
    }
  }
  // Composer's autoloader finds the project from its own real path, so a link would not do.
  for (const folder of foldersWith("composer.json")) {
    const [installed, target] = [join(sources[0], folder, "vendor"), join(await checkout.resolve(folder), "vendor")];
    if (existsSync(installed) && !existsSync(target)) await cp(installed, target, COPY_OPTIONS);
  }
  const python = await pythonSettings(checkout.path, sources, foldersWith("pyproject.toml", "setup.py"));
  const programs = [join(checkout.path, "node_modules/.bin"), ...python.programs, ...pathFolders()];
  return {
    readable: [...readable, ...python.readable],
    env: { ...python.env, ...OFFLINE, PATH: programs.join(delimiter) },
    movable: true,
  };
}

/** Fills `target` with a link for each package. Returns the places outside the project that they lead to. */
async function linkPackages(
  installed: string,
  target: string,
  trees: { source: string; checkout: string },
): Promise<string[]> {
  await mkdir(target, { recursive: true });
  const entries = (await readdir(installed, { withFileTypes: true })).filter(({ name }) => !CACHES.test(name));
  const outside = await mapLimited(entries, 32, async (entry) => {
    const [from, to] = [join(installed, entry.name), join(target, entry.name)];
    if (entry.isDirectory() && /^(?:@|\.bin$)/.test(entry.name)) return linkPackages(from, to, trees);
    if (lstatSync(to, { throwIfNoEntry: false })) return [];
    if (entry.isFile()) return cp(from, to).then(() => []);
    const destination = entry.isSymbolicLink() ? resolve(installed, await readlink(from)) : from;
    const steps = relative(realPathOrNull(trees.source) ?? trees.source, realPathOrNull(destination) ?? destination);
    const isOwn = !isAbsolute(steps) && !steps.split(sep).some((step) => step === ".." || step === "node_modules");
    // Relative, since commands may see the checkout at another path.
    await symlink(isOwn ? relative(target, join(trees.checkout, steps)) : destination, to, "junction");
    return isOwn || isInside(trees.source, destination) || !entry.isSymbolicLink() ? [] : [destination];
  });
  return outside.flat();
}

/** `PYTHONPATH` is searched before an editable install, which points at the other tree. */
async function pythonSettings(checkout: string, sources: string[], projects: string[]) {
  const importRoots = unique(["", ...projects])
    .flatMap((folder) => [join(checkout, folder, "src"), join(checkout, folder)])
    .filter((folder) => existsSync(folder) && !existsSync(join(folder, "__init__.py")));
  const env: Record<string, string> = { PYTHONPATH: importRoots.join(delimiter), PYTHONDONTWRITEBYTECODE: "1" };
  const environment = findVirtualEnvironment(sources);
  if (!environment) return { env, programs: [], readable: [] };
  const interpreters = /^home *= *(.+)/m.exec(await readFile(join(environment, "pyvenv.cfg"), "utf8"))?.[1];
  const beside = interpreters ? [interpreters, join(dirname(interpreters), "lib")] : [];
  return {
    env: { ...env, VIRTUAL_ENV: environment },
    programs: [join(environment, process.platform === "win32" ? "Scripts" : "bin")],
    readable: [environment, ...beside],
  };
}

/** The first tree's own, else the one that is active, else that of a tree above. */
export function findVirtualEnvironment(sources: string[]): string | undefined {
  const [own = [], ...above] = sources.map((source) => VIRTUAL_ENVIRONMENTS.map((name) => join(source, name)));
  return [own, process.env.VIRTUAL_ENV ?? [], ...above].flat().find((folder) => existsSync(join(folder, "pyvenv.cfg")));
}
