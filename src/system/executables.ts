import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

/** The folders on PATH. Relative entries are left out: in a checkout they would find the repository's own files. */
export function pathFolders(): string[] {
  return (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
}

/** The path of whichever of these programs comes first on PATH. */
export function findExecutable(...names: string[]): { name: string; path: string } | null {
  const endings =
    process.platform === "win32" ? ["", ...(process.env.PATHEXT ?? ".EXE;.CMD").split(";")].reverse() : [""];
  for (const folder of pathFolders()) {
    for (const name of names) {
      const path = endings.map((ending) => join(folder, name + ending)).find(isExecutable);
      if (path) return { name, path };
    }
  }
  return null;
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
