import { constants, existsSync } from "node:fs";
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

/**
 * Lets commands in a checkout use the dependencies that are installed in another tree of the project. The project's own
 * packages always resolve to the checkout, or a probe would run the other tree's code.
 */
export async function borrowInstalled(checkout: Checkout, source: string): Promise<Provisions> {
  const tracked = await checkout.git.records(["ls-files", "-z"]);
  const foldersWith = (...names: string[]) =>
    unique(tracked.filter((path) => names.includes(baseName(path))).map(folderOf));
  const readable: string[] = [];
  for (const folder of unique(["", ...foldersWith("package.json")])) {
    const installed = realPathOrNull(join(source, folder, "node_modules"));
    const target = join(await checkout.resolve(folder), "node_modules");
    if (!installed || existsSync(target)) continue;
    readable.push(installed, ...(await linkPackages(installed, target, { source, checkout: checkout.path })));
  }
  // Composer's autoloader finds the project from its own real path, so a link would not do.
  for (const folder of foldersWith("composer.json")) {
    const [installed, target] = [join(source, folder, "vendor"), join(await checkout.resolve(folder), "vendor")];
    if (existsSync(installed) && !existsSync(target)) await cp(installed, target, COPY_OPTIONS);
  }
  const python = await pythonSettings(checkout.path, source, foldersWith("pyproject.toml", "setup.py"));
  const programs = [join(checkout.path, "node_modules/.bin"), ...python.programs, ...pathFolders()];
  return {
    readable: [...readable, ...python.readable],
    env: {
      ...python.env,
      PATH: programs.join(delimiter),
      CARGO_NET_OFFLINE: "true",
      npm_config_update_notifier: "false",
    },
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
    if (entry.isFile()) return cp(from, to).then(() => []);
    const destination = entry.isSymbolicLink() ? resolve(installed, await readlink(from)) : from;
    const steps = relative(realPathOrNull(trees.source) ?? trees.source, realPathOrNull(destination) ?? destination);
    const isOwn = !isAbsolute(steps) && !steps.split(sep).some((step) => step === ".." || step === "node_modules");
    await symlink(isOwn ? join(trees.checkout, steps) : destination, to, "junction");
    return isOwn || isInside(trees.source, destination) || !entry.isSymbolicLink() ? [] : [destination];
  });
  return outside.flat();
}

/** `PYTHONPATH` is searched before an editable install, which points at the other tree. */
async function pythonSettings(checkout: string, source: string, projects: string[]) {
  const importRoots = unique(["", ...projects])
    .flatMap((folder) => [join(checkout, folder, "src"), join(checkout, folder)])
    .filter((folder) => existsSync(folder) && !existsSync(join(folder, "__init__.py")));
  const env: Record<string, string> = { PYTHONPATH: importRoots.join(delimiter), PYTHONDONTWRITEBYTECODE: "1" };
  const candidates = [...VIRTUAL_ENVIRONMENTS.map((name) => join(source, name)), process.env.VIRTUAL_ENV ?? []].flat();
  const environment = candidates.find((folder) => existsSync(join(folder, "pyvenv.cfg")));
  if (!environment) return { env, programs: [], readable: [] };
  const interpreters = /^home *= *(.+)/m.exec(await readFile(join(environment, "pyvenv.cfg"), "utf8"))?.[1];
  const beside = interpreters ? [interpreters, join(dirname(interpreters), "lib")] : [];
  return {
    env: { ...env, VIRTUAL_ENV: environment },
    programs: [join(environment, process.platform === "win32" ? "Scripts" : "bin")],
    readable: [environment, ...beside],
  };
}
