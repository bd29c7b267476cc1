import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { SignalboxError } from "../system/errors.ts";
import { Git, GitError } from "./git.ts";

export interface Repository {
  /** The top of the working tree, or the git directory of a bare repository. */
  root: string;
  /** The caller's folder below `root`, ending in a slash, or empty. */
  prefix: string;
  git: Git;
  head: string;
  bare: boolean;
  /** The commits of a shallow clone whose parents were not fetched. */
  shallowEdge: Set<string>;
}

export class NotARepositoryError extends SignalboxError {}

export async function openRepository(folder: string): Promise<Repository> {
  const cwd = resolve(folder);
  if (!(await stat(cwd).catch(() => null))?.isDirectory()) {
    throw new SignalboxError(`${cwd} is not a folder. Name a git repository with -C.`);
  }
  const [inWorkTree, gitDirectory = "", shallowFile = "", up = "", prefix = ""] = await locate(cwd);
  const bare = inWorkTree !== "true";
  const root = bare ? gitDirectory : resolve(cwd, up);
  const git = new Git(root);
  const head = await findCommit(git, "HEAD");
  if (!head) throw new SignalboxError("This repository has no commits yet. Commit once, then run this again.");
  const shallow = await readFile(resolve(cwd, shallowFile), "utf8").catch(() => "");
  return { root, prefix: bare ? "" : prefix, git, head, bare, shallowEdge: new Set(shallow.match(/\w+/g)) };
}

async function locate(cwd: string): Promise<string[]> {
  const questions = ["--is-inside-work-tree", "--absolute-git-dir", "--git-path", "shallow"];
  try {
    return (await new Git(cwd).run(["rev-parse", ...questions, "--show-cdup", "--show-prefix"])).split("\n");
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
