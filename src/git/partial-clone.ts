import { type Git, GitError } from "./git.ts";

const IDS_PER_FETCH = 20_000;

/** The objects of these commits that a partial clone has left on its remote. */
export async function absentObjects(git: Git, commits: string[]): Promise<Set<string>> {
  const list = ["rev-list", "--objects", "--no-object-names", "--missing=print", "--no-walk", "--stdin"];
  return new Set((await git.run(list, `${commits.join("\n")}\n`)).match(/(?<=^\?)\w+/gm));
}

/** Asks for them in large batches, where git by itself would ask for each alone. False when the remote gave none. */
export async function fetchAbsent(git: Git, remote: string, ids: string[]): Promise<boolean> {
  const quietly = ["--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--no-auto-gc"];
  const fetch = ["-c", "fetch.negotiationAlgorithm=noop", "fetch", ...quietly, "--filter=blob:none", "--stdin"];
  try {
    for (let start = 0; start < ids.length; start += IDS_PER_FETCH) {
      await git.run([...fetch, "--", remote], `${ids.slice(start, start + IDS_PER_FETCH).join("\n")}\n`);
    }
    return true;
  } catch (error) {
    if (error instanceof GitError) return false;
    throw error;
  }
}
