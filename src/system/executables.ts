import { accessSync, constants, statSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";

/** The folders on PATH. Relative entries are left out: in a checkout they would find the repository's own files. */
export function pathFolders(path = process.env.PATH ?? ""): string[] {
  return path.split(delimiter).filter(isAbsolute);
}

/** The path of whichever of these programs comes first on PATH. */
export function findExecutable(...names: string[]): { name: string; path: string } | null {
  return findIn(pathFolders(), names);
}

function findIn(folders: string[], names: string[]): { name: string; path: string } | null {
  const endings = process.platform === "win32" ? [...(process.env.PATHEXT ?? ".EXE;.CMD").split(";"), ""] : [""];
  for (const folder of folders) {
    for (const name of names) {
      const path = endings.map((ending) => join(folder, name + ending)).find(isExecutable);
      if (path) return { name, path };
    }
  }
  return null;
}

/**
 * What to give `spawn` for a program. Given a bare name, Windows looks in the working folder first, and a relative entry
 * on PATH does the same anywhere: a repository's own `git.exe` would run. A program that is not on PATH gets a path
 * where there is none, so that it fails with the usual ENOENT.
 */
export function programPath(program: string, path?: string): string {
  if (basename(program) !== program) return program;
  return findIn(pathFolders(path), [program])?.path ?? join(dirname(process.execPath), "not-on-PATH", program);
}

export function isExecutable(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
