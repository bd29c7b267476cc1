import { remember } from "../system/collections.ts";
import { baseName, folderOf } from "../text/paths.ts";

/** A growing set of file paths, searchable by how a file's or a folder's path ends. */
export class PathIndex {
  readonly all = new Set<string>();
  readonly #byName = new Map<string, Set<string>>();
  readonly #byFolder = new Map<string, string[]>();

  add(path: string): void {
    if (this.all.has(path)) return;
    this.all.add(path);
    for (let part = path; part !== ""; part = folderOf(part)) {
      remember(this.#byName, baseName(part), () => new Set()).add(part);
      if (part !== path) remember(this.#byFolder, part, () => []).push(path);
    }
  }

  /** The files and folders whose last whole segments are `suffix`. */
  endingWith(suffix: string): string[] {
    const named = [...(this.#byName.get(baseName(suffix)) ?? [])];
    return named.filter((path) => path === suffix || path.endsWith(`/${suffix}`));
  }

  /** The files at any depth in a folder. */
  under(folder: string): readonly string[] {
    return this.#byFolder.get(folder) ?? [];
  }
}
