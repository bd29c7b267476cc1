import type { Git } from "../../git/git.ts";
import type { Repository } from "../../git/repository.ts";
import { commitWorkingTree } from "../../git/working-tree.ts";
import { loadConfig } from "../../project/config.ts";
import { isOwnRecord } from "../../project/file-roles.ts";
import type { RunRequest } from "../../runs/start.ts";
import { SignalboxError } from "../../system/errors.ts";
import { createScratchFolder, readerOf } from "../../system/files.ts";
import { isUnder } from "../../text/paths.ts";

export type TreeRequest = Omit<RunRequest<never>, "options"> & { commit: string };

/** Lends the makings of a run on the working tree as it is now, less the folder `records`, for the length of `use`. */
export async function withTreeRequest<T>(
  repository: Repository,
  records: string | null,
  use: (request: TreeRequest) => Promise<T>,
): Promise<T> {
  if (repository.bare) throw new SignalboxError("This repository has no working tree. Run this in a checkout.");
  const warnings: string[] = [];
  const config = await loadConfig(readerOf(repository.root), (warning) => warnings.push(warning));
  const scratch = createScratchFolder();
  try {
    const leaveOut = (path: string) => isOwnRecord(path) || (records !== null && isUnder(records, path));
    const { commit, objectDirectory, conflicted } = await commitWorkingTree(repository, {
      folder: () => scratch.path,
      leaveOut,
    });
    if (conflicted.length > 0) throw new SignalboxError(`${conflicted[0]} has a merge conflict. Resolve it first.`);
    return await use({ repository, config, commit, extraObjects: objectDirectory ?? undefined, warnings });
  } finally {
    scratch.remove();
  }
}

/** Throws unless commits would hold the fixes alone. `snapshot` is the working tree as a commit. */
export async function requireCommittable(git: Git, head: string, snapshot: string): Promise<void> {
  if (snapshot !== head) throw new SignalboxError("--commit needs a working tree with no changes. Commit them first.");
  if (await git.ask(["var", "GIT_COMMITTER_IDENT"])) return;
  throw new SignalboxError("--commit needs to know who you are. Set git's user.name and user.email.");
}
