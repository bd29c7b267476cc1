import { lstat, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, isAbsolute, join } from "node:path";
import { hasCode, SignalboxError } from "./errors.ts";

/* For paths that a model gave, in a folder whose content is not trusted either. */

export class UnsafePathError extends SignalboxError {}

/** The absolute path. Throws `UnsafePathError` if it leaves `root`, or passes through a link or `.git`. */
export async function resolveSafely(root: string, path: string): Promise<string> {
  const steps = path.split(/[\\/]/).filter((step) => step !== "" && step !== ".");
  const refuse = (why: string) => new UnsafePathError(`The path ${path} ${why}.`);
  if (isAbsolute(path) || steps.includes("..") || path.includes("\0")) throw refuse("leads outside the checkout");
  if (steps.some((step) => /^(\.git[. ]*|git~1)$/i.test(step))) throw refuse("passes through .git");
  let current = root;
  for (const step of steps) {
    current = join(current, step);
    if ((await lstat(current).catch(() => null))?.isSymbolicLink()) throw refuse("passes through a symbolic link");
  }
  return current;
}

/** Null when there is no such regular file. */
export async function readSafely(root: string, path: string): Promise<Buffer | null> {
  const target = await resolveSafely(root, path);
  return (await lstat(target).catch(() => null))?.isFile() ? readFile(target) : null;
}

export async function writeSafely(root: string, path: string, content: string | Buffer): Promise<void> {
  const target = await resolveSafely(root, path);
  try {
    // Opening a named pipe would never return.
    if ((await lstat(target).catch(() => null))?.isFIFO()) await rm(target);
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, content);
  } catch (error) {
    if (!hasCode(error, "EISDIR", "ENOTDIR", "EEXIST", "ENAMETOOLONG")) throw error;
    throw new UnsafePathError(`The path ${path} cannot name a file.`, { cause: error });
  }
}
