import { mkdir, readdir, realpath, stat } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import { hasCode, messageOf, SignalboxError } from "../../system/errors.ts";
import { isInside, readInside, writeInside } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";
import { resolveSafely } from "../../system/safe-path.ts";
import { decode } from "../../text/decode.ts";

export const CONTEXT_INDEX = ".context-index";

export interface Project {
  /** The folder that holds `.context-index/`, or that would. */
  root: string;
  hasIndex: boolean;
}

/** The nearest folder with a `.context-index/`. The search ends at the top of the repository. */
export async function findProject(folder: string): Promise<Project> {
  const start = resolve(folder);
  if (!(await isFolder(start))) throw new SignalboxError(`${start} is not a folder. Name the project with -C.`);
  let repository: string | undefined;
  for (let current = start; !repository; current = dirname(current)) {
    if (await isFolder(join(current, CONTEXT_INDEX))) return { root: current, hasIndex: true };
    if (await stat(join(current, ".git")).catch(() => null)) repository = current;
    if (current === dirname(current)) break;
  }
  const named = process.env.CLAUDE_PROJECT_ROOT;
  if (named && (await isFolder(join(named, CONTEXT_INDEX)))) return { root: resolve(named), hasIndex: true };
  return { root: repository ?? start, hasIndex: false };
}

async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => null))?.isDirectory() ?? false;
}

/** The path from the root, with forward slashes. Null when it lies outside. */
export function projectPath(root: string, path: string): string | null {
  const absolute = resolve(root, path);
  return isInside(root, absolute) ? relative(root, absolute).split(sep).join("/") : null;
}

/** The project's file that a typed path names, tried from the caller's folder and then from the root. */
export async function findProjectFile(root: string, cwd: string, typed: string): Promise<string | null> {
  for (const base of [cwd, root]) {
    const path = projectPath(root, resolve(base, typed));
    if (path && (await stat(join(root, path)).catch(() => null))?.isFile()) return path;
  }
  return null;
}

/** The text with `\n` line ends, or null when the file is absent. */
export async function readText(root: string, path: string): Promise<string | null> {
  const bytes = await readInside(root, path);
  return bytes && textOf(path, bytes);
}

export function textOf(path: string, bytes: Buffer): string {
  const text = decode(bytes);
  if (text === null) throw new SignalboxError(`${path} is not a text file. Save it as UTF-8.`);
  return text;
}

/** The sorted paths of the files in a folder whose names end with `suffix`. None when the folder is absent. */
export async function listFiles(root: string, folder: string, suffix: string, recursive = false): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true }).catch((error) => {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return [];
    throw new SignalboxError(`Cannot list ${folder}: ${messageOf(error)}`, { cause: error });
  });
  const paths: string[] = [];
  for (const entry of entries) {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) paths.push(...(recursive ? await listFiles(root, path, suffix, true) : []));
    else if (entry.name.endsWith(suffix) && !entry.name.startsWith("._")) paths.push(path);
  }
  return paths.sort();
}

/** Creates the folder one level at a time, so that a link on the way cannot lead the rest outside. */
export async function makeFolder(root: string, folder: string): Promise<void> {
  let path = "";
  for (const name of folder.split("/")) {
    await assertInside(root, path);
    path = join(path, name);
    await mkdir(join(root, path)).catch((error) => {
      if (!hasCode(error, "EEXIST")) throw new SignalboxError(`Cannot create ${path}: ${messageOf(error)}`);
    });
  }
  await assertInside(root, path);
}

export async function assertInside(root: string, folder: string): Promise<void> {
  if (isInside(await realpath(root), await realpath(join(root, folder)))) return;
  throw new SignalboxError(`${folder} leads outside the repository. Replace the link with the folder itself.`);
}

export async function writeFileAndFolder(root: string, path: string, content: string | Buffer): Promise<void> {
  await makeFolder(root, dirname(path));
  await writeInside(root, path, content);
}

/** The lock lies in the folder itself, since an agent's sandbox may give its process another state folder than ours. */
export async function withFolderLock<T>(root: string, folder: string, work: () => Promise<T>): Promise<T> {
  await makeFolder(root, folder);
  const lock = await resolveSafely(await realpath(join(root, folder)), ".lock");
  return withLock(lock, { activity: `changing ${folder}` }, work);
}
