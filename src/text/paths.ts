import { posix } from "node:path";

// Paths as git spells them: from the repository's root, with forward slashes. The root is "".

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** In lower case and without the dot; empty when there is none. */
export function extensionOf(path: string): string {
  const name = baseName(path);
  const dot = name.lastIndexOf(".");
  return dot > 0 ? name.slice(dot + 1).toLowerCase() : "";
}

/** The folders that hold a path, nearest first, ending with the root. */
export function foldersAbove(path: string): string[] {
  const folders = [folderOf(path)];
  while (folders.at(-1) !== "") folders.push(folderOf(folders.at(-1) as string));
  return folders;
}

/** True also for the folder itself. */
export function isUnder(folder: string, path: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}

/** Follows `relative` from a folder. Null when that leaves the repository. */
export function joinInside(folder: string, relative: string): string | null {
  // Most paths need no normalising, and a check joins tens of thousands.
  const plain = folder ? `${folder}/${relative}` : relative;
  if (!/(?:^|\/)\.{0,2}(?:\/|$)/.test(plain)) return plain;
  const path = posix.join(folder, relative.replace(/^\/+/, "")).replace(/\/$/, "");
  if (path === ".." || path.startsWith("../")) return null;
  return path === "." ? "" : path;
}

export function relativePath(folder: string, path: string): string {
  return posix.relative(`/${folder}`, `/${path}`) || ".";
}
