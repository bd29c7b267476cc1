import { lstat, mkdir, open, realpath, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, SignalboxError } from "../system/errors.ts";
import { isInside, readInside } from "../system/files.ts";
import { decode } from "../text/decode.ts";

/** `other` is anything that is there and is not this text, a folder or a broken link included. */
export async function compareFile(root: string, path: string, text: string): Promise<"absent" | "same" | "other"> {
  if (!(await exists(join(root, path)))) return "absent";
  const bytes = await readInside(root, path).catch(() => null);
  return bytes && decode(bytes) === decode(Buffer.from(text)) ? "same" : "other";
}

/** Throws unless the nearest existing folder of `path` is one of the repository's own. */
export async function requireRoom(root: string, path: string): Promise<void> {
  let folder = dirname(path);
  while (!(await exists(join(root, folder)))) folder = dirname(folder);
  const real = await realpath(join(root, folder)).catch(() => null);
  if (real && !isInside(await realpath(root), real)) {
    throw new SignalboxError(
      `${folder} leads outside the repository. Make it a folder, or copy the file there yourself`,
    );
  }
  if (!real || !(await lstat(real)).isDirectory()) throw new SignalboxError(`${folder} is not a folder. Move it away`);
}

/** Never replaces a file, and leaves no part of one. */
export async function createFile(root: string, path: string, text: string): Promise<void> {
  const target = join(root, path);
  try {
    await mkdir(dirname(target), { recursive: true });
    const file = await open(target, "wx");
    await file
      .writeFile(text)
      .finally(() => file.close())
      .catch(async (error) => {
        await rm(target);
        throw error;
      });
  } catch (error) {
    throw new SignalboxError(`it cannot be written (${messageOf(error)}). Mend that, and run this again`);
  }
}

export async function exists(path: string): Promise<boolean> {
  return (await lstat(path).catch(() => null)) !== null;
}
