import { readFile, realpath, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { SignalboxError } from "../system/errors.ts";
import { isInside } from "../system/files.ts";
import { Git, GitError } from "./git.ts";

export interface Repository {
  /** The top of the working tree, or the git directory of a bare repository. */
  root: string;
  /** The caller's folder below `root`, ending in a slash, or empty. */
  prefix: string;
  git: Git;
  head: string;
  bare: boolean;
  /** The git directory that all of its worktrees share. */
  commonDirectory: string;
  /** The remote from which a partial clone fetches the objects that it lacks. */
  promisor: string | null;
  remoteUrls: string[];
  /** The filter programs that .gitattributes can name. */
  filters: string[];
  /** The commits of a shallow clone whose parents were not fetched. */
  shallowEdge: Set<string>;
}

export class NotARepositoryError extends SignalboxError {}

export async function openRepository(folder: string): Promise<Repository> {
  const { GIT_DIR, GIT_WORK_TREE } = process.env;
  // Started outside the tree that the environment names, git works on that tree all the same.
  const isOutside =
    GIT_DIR && GIT_WORK_TREE && resolve(folder) === process.cwd() && !isInside(resolve(GIT_WORK_TREE), process.cwd());
  const cwd = resolve(isOutside ? GIT_WORK_TREE : folder);
  if (!(await stat(cwd).catch(() => null))?.isDirectory()) {
    throw new SignalboxError(`${cwd} is not a folder. Name a git repository with -C.`);
  }
  const named = namedRepository(cwd);
  const here = new Git(cwd, named);
  const [located, head, settings] = await Promise.all([
    locate(here),
    findCommit(here, "HEAD"),
    here.ask(["config", "--get-regexp", String.raw`^filter\.|^remote\..*\.(promisor|url)$|^extensions\.partialclone$`]),
  ]);
  const [inWorkTree, gitDirectory = "", common = "", shallowFile = "", up = "", prefix = ""] = located;
  const bare = inWorkTree !== "true";
  const root = bare ? gitDirectory : resolve(cwd, up);
  if (!head) throw new SignalboxError("This repository has no commits yet. Commit once, then run this again.");
  const shallow = await readFile(resolve(cwd, shallowFile), "utf8").catch(() => "");
  return {
    root,
    prefix: bare ? "" : prefix,
    git: new Git(root, named),
    head,
    bare,
    commonDirectory: await realpath(resolve(cwd, common)),
    promisor:
      /(?<=^remote\.).+(?=\.promisor true$)|(?<=^extensions\.partialclone ).+/m.exec(settings ?? "")?.[0] ?? null,
    remoteUrls: settings?.match(/(?<=^remote\.\S+\.url ).+/gm) ?? [],
    filters: [...new Set(settings?.match(/^filter\.\S+(?=\.)/gm))],
    shallowEdge: new Set(shallow.match(/\w+/g)),
  };
}

/**
 * The repository that GIT_DIR and GIT_WORK_TREE name together, when `folder` is in it. GIT_DIR alone is what git leaves
 * for its hooks, and says nothing about another folder.
 */
function namedRepository(folder: string): Record<string, string> {
  const { GIT_DIR, GIT_WORK_TREE } = process.env;
  if (!GIT_DIR || !GIT_WORK_TREE) return {};
  const workTree = resolve(GIT_WORK_TREE);
  return isInside(workTree, folder) ? { GIT_DIR: resolve(GIT_DIR), GIT_WORK_TREE: workTree } : {};
}

async function locate(git: Git): Promise<string[]> {
  const { cwd } = git;
  const questions = ["--is-inside-work-tree", "--absolute-git-dir", "--git-common-dir", "--git-path", "shallow"];
  try {
    return (await git.run(["rev-parse", ...questions, "--show-cdup", "--show-prefix"])).split("\n");
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (error.stderr.includes("not a git repository")) {
      throw new NotARepositoryError(`${cwd} is not in a git repository. Run this inside one, or name one with -C.`);
    }
    const trust = /git config --global --add safe\.directory .*/.exec(error.stderr);
    throw trust ? new SignalboxError(`git does not trust ${cwd}, which another user owns. Run: ${trust[0]}`) : error;
  }
}

/** The commit that a revision names, or null. The revision is never read as an option. */
export async function findCommit(git: Git, revision: string): Promise<string | null> {
  if (revision.includes("\0")) return null;
  const found = await git.ask(["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
  return found && /^[0-9a-f]+$/.test(found) ? found : null;
}

/** The commit that the user named with `flag`. */
export async function requireCommit(repository: Repository, revision: string, flag: string): Promise<string> {
  const commit = await findCommit(repository.git, revision);
  if (commit) return commit;
  throw new SignalboxError(`${flag} ${revision} names no commit in this repository. Check the spelling, or fetch it.`);
}

export async function isAncestor(git: Git, ancestor: string, descendant: string): Promise<boolean> {
  return (await git.ask(["merge-base", "--is-ancestor", ancestor, descendant])) !== null;
}

export const FETCH_HISTORY =
  "this clone is shallow. Run `git fetch --unshallow` (with actions/checkout, set `fetch-depth: 0`)";
