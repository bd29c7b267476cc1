import { remember } from "../system/collections.ts";
import { baseName, folderOf } from "../text/paths.ts";

/** A growing set of file paths, searchable by how a file's or a folder's path ends. */
export class PathIndex {
  readonly #files = new Set<string>();
  readonly #byName = new Map<string, string[]>();
  /** What lies directly in each folder. */
  readonly #children = new Map<string, string[]>();

  constructor(paths: Iterable<string> = []) {
    for (const path of paths) this.add(path);
  }

  add(path: string): void {
    if (this.#files.has(path)) return;
    const wasFolder = this.#children.has(path);
    this.#files.add(path);
    for (let part = path, isNew = !wasFolder; isNew && part !== ""; part = folderOf(part)) {
      isNew = !this.has(folderOf(part));
      remember(this.#byName, baseName(part), () => []).push(part);
      remember(this.#children, folderOf(part), () => []).push(part);
    }
  }

  /** True for a folder too. */
  has(path: string): boolean {
    return this.#files.has(path) || this.#children.has(path);
  }

  /** The files and folders whose last whole segments are `suffix`. */
  endingWith(suffix: string): string[] {
    return (this.#byName.get(baseName(suffix)) ?? []).filter((path) => path === suffix || path.endsWith(`/${suffix}`));
  }

  /** The files at any depth in a folder. */
  under(folder: string): string[] {
    const children = this.#children.get(folder) ?? [];
    return children.flatMap((path) => (this.#files.has(path) ? [path, ...this.under(path)] : this.under(path)));
  }
}
