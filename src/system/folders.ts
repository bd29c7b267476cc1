import { chmod, readdir, realpath, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { hasCode } from "./errors.ts";
import { createScratchFolder } from "./files.ts";

/** Lends the real path of a private temporary folder for the length of `use`. */
export async function withScratchFolder<T>(use: (folder: string) => Promise<T>, parent?: string): Promise<T> {
  const scratch = createScratchFolder(parent);
  try {
    return await use(await realpath(scratch.path));
  } finally {
    await removeFolder(scratch.path);
    scratch.remove();
  }
}

/** The names in a folder; none when it does not exist. */
export async function namesIn(folder: string): Promise<string[]> {
  try {
    return await readdir(folder);
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return [];
    throw error;
  }
}

/** Removes a folder with all it holds, even folders that a build left read-only, as Go does with its modules. */
export async function removeFolder(folder: string): Promise<void> {
  const remove = () => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  try {
    await remove();
  } catch (error) {
    if (!hasCode(error, "EACCES", "EPERM")) throw error;
    await makeWritable(folder);
    await remove();
  }
}

/** Removes all in a folder that was last touched at or before a time. */
export async function removeUnused(folder: string, since: number): Promise<void> {
  for (const path of (await namesIn(folder)).map((name) => join(folder, name))) {
    if (((await stat(path).catch(() => null))?.mtimeMs ?? 0) <= since) await removeFolder(path);
  }
}

async function makeWritable(folder: string): Promise<void> {
  await chmod(folder, 0o700).catch(() => {});
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    if (entry.isDirectory()) await makeWritable(join(folder, entry.name));
  }
}
