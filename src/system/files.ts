import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { chmod, chown, readFile, realpath, rename, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { onExit } from "signal-exit";
import { hasCode, messageOf, SignalboxError } from "./errors.ts";
import { clearLeftovers, temporaryPrefix } from "./leftovers.ts";

/** Reads the files of a working tree by their paths from its root, as `readInside` does. */
export const readerOf = (root: string) => (path: string) => readInside(root, path);

/** The file's bytes, or null when it does not exist. A link that leads out of `root` is refused. */
export async function readInside(root: string, path: string): Promise<Buffer | null> {
  return confine(root, path)
    .then((target) => readFile(target))
    .catch(unreadable(path));
}

/** A file that the user named, wherever it is. Null when it does not exist. */
export async function readNamedFile(path: string): Promise<Buffer | null> {
  return readFile(path).catch(unreadable(path));
}

const unreadable = (path: string) => (error: unknown) => {
  if (hasCode(error, "ENOENT", "ENOTDIR")) return null;
  if (error instanceof SignalboxError) throw error;
  throw new SignalboxError(`Cannot read ${path}: ${messageOf(error)}`, { cause: error });
};

/** Replaces or creates a file in an existing folder of `root`. A reader sees the old content or the new, never a part. */
export async function writeInside(root: string, path: string, content: string | Buffer): Promise<void> {
  try {
    await confine(root, dirname(path));
    const target = await confine(root, path).catch((error) => {
      if (hasCode(error, "ENOENT")) return join(root, path);
      throw error;
    });
    await replaceFile(target, content);
  } catch (error) {
    if (error instanceof SignalboxError) throw error;
    throw new SignalboxError(`Cannot write ${path}: ${messageOf(error)}`, { cause: error });
  }
}

/**
 * Replaces or creates a file whole or not at all, keeping its mode, its owner and any link to it. What a killed process
 * left of such a write in the same folder is cleared.
 */
export async function replaceFile(path: string, content: string | Buffer, newMode = 0o666): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const before = await stat(target).catch(() => null);
  // A device such as /dev/stdout cannot be replaced, only written.
  if (before && !before.isFile()) return writeFile(path, content);
  clearLeftovers(dirname(target));
  const temporary = join(dirname(target), `.${temporaryPrefix()}${randomBytes(4).toString("hex")}`);
  const erase = () => rmSync(temporary, { force: true });
  const forget = onExit(erase);
  try {
    await writeFile(temporary, content, { flag: "wx", mode: before?.mode ?? newMode, flush: true });
    // Some file systems have neither, and only root may give a file away.
    if (before) await chown(temporary, before.uid, before.gid).catch(() => {});
    if (before) await chmod(temporary, before.mode).catch(() => {});
    await rename(temporary, target);
  } catch (error) {
    erase();
    throw error;
  } finally {
    forget();
  }
}

async function confine(root: string, path: string): Promise<string> {
  const target = await realpath(join(root, path));
  if (isInside(await realpath(root), target)) return target;
  throw new SignalboxError(`${path} leads outside the repository. Replace the link with the file itself.`);
}

/** Compares the paths as written; links are not followed. A folder is inside itself. */
export function isInside(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return !isAbsolute(steps) && steps.split(sep)[0] !== "..";
}

export interface ScratchFolder {
  path: string;
  remove(): void;
}

const clearedFolders = new Set<string>();

/** A private temporary folder that also goes when the process is interrupted. */
export function createScratchFolder(parent = tmpdir()): ScratchFolder {
  if (!clearedFolders.has(parent)) clearLeftovers(parent);
  clearedFolders.add(parent);
  let path: string;
  try {
    path = mkdtempSync(join(parent, temporaryPrefix()));
  } catch (error) {
    throw new SignalboxError(`Cannot create a folder in ${parent}. Set TMPDIR to a writable one.`, { cause: error });
  }
  const erase = () => rmSync(path, { recursive: true, force: true });
  const forget = onExit(erase);
  return {
    path,
    remove() {
      forget();
      erase();
    },
  };
}
