import ignore, { type Ignore } from "ignore";
import type { History, Snapshot } from "../git/history.ts";
import { isRegular } from "../git/tree.ts";
import { roleOf } from "../project/file-roles.ts";
import { only, remember } from "../system/collections.ts";
import { folderOf, foldersAbove, isUnder, joinInside } from "../text/paths.ts";
import { hasPath } from "./history/renames.ts";
import type { Sources } from "./sources.ts";

const MANIFESTS = [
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
  readonly #history: History;
  readonly #sources: Sources;
  readonly #ignoreRules = new Map<string, Promise<Ignore>>();

  constructor(history: History, sources: Sources) {
    this.#history = history;
    this.#sources = sources;
  }

  has(snapshot: Snapshot, path: string): boolean {
    return hasPath(this.#history, snapshot, path);
  }

  /** The folder of the nearest package around a file; the root when there is none. */
  packageOf(snapshot: Snapshot, path: string | null): string {
    const isPackage = (folder: string) =>
      WORKSPACE_MEMBER.test(folder) || MANIFESTS.some((manifest) => snapshot.file(inFolder(folder, manifest)));
    return foldersAbove(path ?? "").find(isPackage) ?? "";
  }

  /** The file or folder that a text in `home` means by `written`: the nearest reading that exists. */
  locate(snapshot: Snapshot, home: string | null, written: string): string | null {
    const exact = this.readings(home, written).find((path) => this.has(snapshot, path));
    if (exact !== undefined || /^\.{0,2}\//.test(written)) return exact ?? null;
    const suffix = written.replace(/\/$/, "");
    const match = only(this.#history.paths.endingWith(suffix).filter((path) => this.has(snapshot, path)));
    if (match === undefined) return null;
    if (!suffix.includes("/")) return this.#isNear(snapshot, home, match) ? match : null;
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
    const { files } = this.#history;
    for (const folder of foldersAbove(path)) {
      if (files.has(folder) && !isRegular(files.get(folder))) return true;
      const rules = files.get(inFolder(folder, ".gitignore"));
      if (!rules) continue;
      const matcher = await remember(this.#ignoreRules, rules.id, async () =>
        ignore({ ignorecase: false, allowRelativePaths: true }).add(await this.#sources.text(rules.id)),
      );
      const relative = folder ? path.slice(folder.length + 1) : path;
      if (matcher.ignores(relative) || matcher.ignores(`${relative}/`)) return true;
    }
    return false;
  }

  /** A bare name could be anybody's file, unless it is the project's own and lies below the text in its package. */
  #isNear(snapshot: Snapshot, home: string | null, path: string): boolean {
    const folder = folderOf(home ?? "");
    if (!isUnder(folder, path) || this.packageOf(snapshot, path) !== this.packageOf(snapshot, home)) return false;
    return !["test", "example", "vendored"].includes(roleOf(path.slice(folder.length)));
  }
}
