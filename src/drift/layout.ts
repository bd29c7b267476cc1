import type { Ignore } from "ignore";
import type { PathIndex } from "../git/path-index.ts";
import { isRegular } from "../git/tree.ts";
import { roleOf } from "../project/file-roles.ts";
import { only, remember, unique } from "../system/collections.ts";
import { folderOf, foldersAbove, isUnder, joinInside } from "../text/paths.ts";
import type { Context } from "./context.ts";

export const MANIFESTS = [
  "package.json",
  "pyproject.toml",
  "setup.py",
  "Cargo.toml",
  "go.mod",
  "pom.xml",
  "build.gradle",
  "build.gradle.kts",
  "composer.json",
  "Gemfile",
  ".claude-plugin/plugin.json",
];

/** Folders that imitate other projects, and so hold any path. */
const SAMPLE_DATA = /(?:^|\/)(?:fixtures?|__fixtures__|testdata|tests?\/(?:.*\/)?data|vendor|node_modules)\//;
const WORKSPACE_MEMBER = /^(?:packages|plugins|apps|crates|services)\/[^/]+$/;

export const inFolder = (folder: string, name: string) => (folder ? `${folder}/${name}` : name);

/** A path from someone's machine ends in one of ours. Its last segment alone could be any file. */
function tailsOf(written: string): string[] {
  const segments = written.split("/").filter((segment) => segment !== "" && segment !== ".");
  return segments.slice(0, Math.max(1, segments.length - 1)).map((_, start) => segments.slice(start).join("/"));
}

/** Where things are in a repository, as a reader of one of its texts would look for them. */
export class Layout {
  readonly #context: Context;
  readonly #deleted: PathIndex;
  readonly #ignoreRules = new Map<string, Promise<Ignore>>();
  readonly #packages = new Map<string, boolean>();

  constructor(context: Context, deleted: PathIndex) {
    this.#context = context;
    this.#deleted = deleted;
  }

  /** Whether there is such a file or folder now. */
  has(path: string): boolean {
    return this.#context.history.has(path);
  }

  async hadAt(commit: string, path: string): Promise<boolean> {
    return (await this.#context.facts.idAt(commit, path)) !== null;
  }

  /** The folder of the nearest package around a file; the root when there is none. */
  packageOf(path: string | null): string {
    const isPackage = (folder: string) =>
      WORKSPACE_MEMBER.test(folder) || MANIFESTS.some((manifest) => this.has(inFolder(folder, manifest)));
    return foldersAbove(path ?? "").find((folder) => remember(this.#packages, folder, () => isPackage(folder))) ?? "";
  }

  /** The file or folder that a text in `home` means by `written`: the nearest reading that exists now. */
  locate(home: string | null, written: string): string | null {
    return this.#choose(home, written, (path) => this.has(path));
  }

  /** The same at a commit of the timeline, or a parent of one. */
  async locateAt(commit: string, home: string | null, written: string): Promise<string | null> {
    const candidates = unique([...this.readings(home, written), ...this.#endingWith(written)]).filter(
      (path) => this.has(path) || this.#deleted.has(path),
    );
    const were = await Promise.all(candidates.map((path) => this.hadAt(commit, path)));
    return this.#choose(home, written, (path) => were[candidates.indexOf(path)] === true);
  }

  #endingWith(written: string): string[] {
    const suffix = written.replace(/\/$/, "");
    return unique([this.#context.history.paths, this.#deleted].flatMap((index) => index.endingWith(suffix)));
  }

  #choose(home: string | null, written: string, exists: (path: string) => boolean): string | null {
    const exact = this.readings(home, written).find(exists);
    if (exact !== undefined || /^\.{0,2}\//.test(written)) return exact ?? null;
    const suffix = written.replace(/\/$/, "");
    const match = only(this.#endingWith(written).filter(exists));
    if (match === undefined) return null;
    if (!suffix.includes("/")) return this.#isNear(home, match) ? match : null;
    // Two plain words, as in `owner/repo`, are rarely the end of a longer path.
    const isCoincidence = SAMPLE_DATA.test(match.slice(0, -suffix.length)) || /^[\w-]+\/[\w-]+$/.test(written);
    return isCoincidence ? null : match;
  }

  /** `written` as a path from the text's folder and from each folder above it; for an issue, from anywhere. */
  readings(home: string | null, written: string): string[] {
    if (home === null) return tailsOf(written);
    const folders = written.startsWith("/") ? [""] : foldersAbove(home);
    const starts = written.startsWith("../") ? folders.slice(0, 1) : folders;
    return starts.flatMap((folder) => joinInside(folder, written) || []);
  }

  /** Whether git cannot see if the path exists now: it is ignored, or lies behind a link or in a submodule. */
  async isOutOfSight(path: string): Promise<boolean> {
    const { files } = this.#context.history;
    for (const folder of foldersAbove(path)) {
      if (files.has(folder) && !isRegular(files.get(folder))) return true;
      const rules = files.get(inFolder(folder, ".gitignore"));
      if (!rules) continue;
      const matcher = await remember(this.#ignoreRules, rules.id, async () =>
        (await import("ignore"))
          .default({ ignorecase: false, allowRelativePaths: true })
          .add(await this.#context.facts.text(rules.id)),
      );
      const relative = folder ? path.slice(folder.length + 1) : path;
      if (matcher.ignores(relative) || matcher.ignores(`${relative}/`)) return true;
    }
    return false;
  }

  /** A bare name could be anybody's file, unless it is the project's own and lies below the text in its package. */
  #isNear(home: string | null, path: string): boolean {
    const folder = folderOf(home ?? "");
    if (!isUnder(folder, path) || this.packageOf(path) !== this.packageOf(home)) return false;
    return !["test", "example", "vendored"].includes(roleOf(path.slice(folder.length)));
  }
}
