import { SignalboxError } from "../system/errors.ts";
import { type Git, GitError } from "./git.ts";
import { fetchObjects, listRemotes } from "./remotes.ts";
import { findCommit } from "./repository.ts";

export interface BaseBranch {
  branch: string;
  /** Null in a repository with no remote, where the local branch is canonical. */
  remote: string | null;
  commit: string;
}

export interface BaseOptions {
  /** From a flag or the config. By default, the remote's own default branch. */
  branch?: string | null | undefined;
  remote?: string | undefined;
}

export class UnreachableRemoteError extends SignalboxError {}

export const USUAL_NAMES = ["main", "master", "trunk", "develop"];

/** The base branch as its remote has it now. Only objects are fetched: no ref of the user's moves. */
export async function fetchBaseBranch(git: Git, options: BaseOptions = {}): Promise<BaseBranch> {
  const remote = options.remote ?? (await listRemotes(git))[0]?.name;
  const names = options.branch ? [options.branch] : USUAL_NAMES;
  if (!remote) {
    for (const branch of names) {
      const commit = await findCommit(git, `refs/heads/${branch}`);
      if (commit) return { branch, remote: null, commit };
    }
    throw noSuchBranch("This repository", names);
  }
  try {
    const refs = await git.run(["ls-remote", "--symref", "--", remote, "HEAD", "refs/heads/*"]);
    const heads = new Map([...refs.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm)].map(([, id, name]) => [name, id]));
    const itsDefault = options.branch ? undefined : /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(refs)?.[1];
    const branch = [itsDefault, ...names].find((name) => heads.has(name));
    const commit = heads.get(branch);
    if (!branch || !commit) throw noSuchBranch(`The remote ${remote}`, names);
    if (!(await findCommit(git, commit))) await fetchObjects(git, remote, [`refs/heads/${branch}`]);
    return { branch, remote, commit };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new UnreachableRemoteError(
      `Cannot fetch the base branch from ${remote} (${error.message}). Check your access to it.`,
    );
  }
}

/** The base branch as this clone last saw it, for work that can go on offline. */
export async function lastFetchedBaseBranch(git: Git, options: BaseOptions = {}): Promise<BaseBranch | null> {
  const remote = options.remote ?? (await listRemotes(git))[0]?.name;
  const tracking = `refs/remotes/${remote}/`;
  const itsDefault = (await git.ask(["symbolic-ref", "--quiet", `${tracking}HEAD`]))?.slice(tracking.length);
  const names = options.branch ? [options.branch] : [...(itsDefault ? [itsDefault] : []), ...USUAL_NAMES];
  for (const prefix of [tracking, "refs/heads/"]) {
    for (const branch of names) {
      const commit = await findCommit(git, prefix + branch);
      if (commit) return { branch, remote: prefix === tracking ? (remote ?? null) : null, commit };
    }
  }
  return null;
}

function noSuchBranch(where: string, names: string[]): SignalboxError {
  return new SignalboxError(`${where} has no branch ${names.join(" or ")}. Set base_branch in signalbox.yaml.`);
}
