import { isAbsolute, join, relative, sep } from "node:path";
import { type Git, GitError } from "../../git/git.ts";
import { roleOf } from "../../project/file-roles.ts";
import { SignalboxError } from "../../system/errors.ts";
import { realPathOrNull } from "../../system/state-folder.ts";
import { joinInside } from "../../text/paths.ts";
import type { Range } from "./range.ts";

/** What `--paths` chooses. */
export interface PathChoice {
  /** From the repository's root. */
  pathspecs: string[];
  includes(path: string): boolean;
  /** Asked for by its own name or by a vendored folder's, and so reviewed although a rule would leave it out. */
  names(path: string): boolean;
}

export async function choosePaths({ repository, base, head }: Range, typed: string[]): Promise<PathChoice> {
  if (typed.length === 0) return { pathspecs: [], includes: () => true, names: () => false };
  const { root, prefix } = repository;
  const git = repository.git.with({ GIT_LITERAL_PATHSPECS: "0" });
  const pathspecs = typed.map((text) => fromRoot(root, prefix, text));
  const changed = (specs: string[]) => differing(git, base.forkPoint, head, specs);

  const chosen = new Set(await changed(pathspecs));
  const named = new Set<string>();
  for (const [index, pathspec] of pathspecs.entries()) {
    if (pathspec.startsWith(":")) continue;
    const matches = await changed([pathspec]);
    for (const path of matches) if (path === pathspec || roleOf(`${pathspec}/`) === "vendored") named.add(path);
    if (matches.length > 0) continue;
    const emptyTree = (await git.run(["hash-object", "-t", "tree", "--stdin"], "")).trim();
    if ((await differing(git, emptyTree, head, [pathspec])).length === 0) {
      throw new SignalboxError(
        `--paths ${typed[index]} matches no file of the change or the repository. Check the path.`,
      );
    }
  }
  return { pathspecs, includes: (path) => chosen.has(path), names: (path) => named.has(path) };
}

function fromRoot(root: string, prefix: string, typed: string): string {
  const [, magic = "", text = typed] = /^(:(?:\([^)]*\)|[/!^]+))(.*)$/s.exec(typed) ?? [];
  if (/^:[!^]*\/|\btop\b/.test(magic)) return typed;
  const absolute = isAbsolute(text) ? (realPathOrNull(text) ?? text) : join(realPathOrNull(root) ?? root, prefix, text);
  const path = joinInside("", relative(realPathOrNull(root) ?? root, absolute).replaceAll(sep, "/"));
  if (typed === "" || typed.includes("\0"))
    throw new SignalboxError("--paths has an empty path. Name a file or a folder.");
  if (path === null) throw new SignalboxError(`--paths ${typed} is outside the repository. Name a path inside it.`);
  return magic + (path || ".");
}

async function differing(git: Git, before: string, after: string, pathspecs: string[]): Promise<string[]> {
  try {
    return await git.records([
      "diff-tree",
      "-r",
      "-z",
      "--name-only",
      "--no-renames",
      before,
      after,
      "--",
      ...pathspecs,
    ]);
  } catch (error) {
    if (!(error instanceof GitError && /pathspec/i.test(error.stderr))) throw error;
    throw new SignalboxError(`--paths is not understood (${error.message}). Give files, folders or git pathspecs.`);
  }
}
