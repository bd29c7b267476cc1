import { lastFetchedBaseBranch } from "../git/base-branch.ts";
import { FETCH_HISTORY, findCommit, requireCommit } from "../git/repository.ts";
import type { View } from "../git/view.ts";
import { SignalboxError } from "../system/errors.ts";
import { readNamedFile } from "../system/files.ts";

/** The commit that `--since` names. `auto` is the base of the CI job's change, or else the fork point. */
export async function sinceCommit(
  view: View,
  revision: string,
  baseBranch: string | null | undefined,
): Promise<string> {
  const { repository } = view;
  const { git } = repository;
  if (revision === "HEAD" || revision === repository.head) return repository.head;
  if (revision !== "auto") return requireCommit(repository, revision, "--since");
  const named = await basesOfJob();
  for (const name of named) {
    const commit = await findCommit(git, name);
    if (commit) return commit;
  }
  const isShallow = repository.shallowEdge.size > 0;
  const base = named.length > 0 && isShallow ? null : await lastFetchedBaseBranch(git, { branch: baseBranch });
  if (base) return base.commit;
  const remedy = isShallow ? `, because ${FETCH_HISTORY}` : ". Set base_branch in signalbox.yaml, or name a revision";
  throw new SignalboxError(`--since auto cannot find ${named[0] ?? "the base branch"}${remedy}.`);
}

/** What GitHub Actions or GitLab CI say that the job's commits are on top of, best first. */
async function basesOfJob(): Promise<string[]> {
  const { env } = process;
  const eventFile = env.GITHUB_ACTIONS && env.GITHUB_EVENT_PATH ? await readNamedFile(env.GITHUB_EVENT_PATH) : null;
  const event = eventFile ? JSON.parse(eventFile.toString()) : {};
  const branch = (name: string | undefined) => name && `refs/remotes/origin/${name}`;
  const bases: unknown[] = [
    // The event's base is the branch as it was when the pull request was last pushed, and a merge commit may be newer.
    branch(env.GITHUB_BASE_REF),
    event.pull_request?.base?.sha,
    event.merge_group?.base_sha,
    env.GITHUB_EVENT_NAME === "push" && event.before,
    env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA,
    env.CI_MERGE_REQUEST_DIFF_BASE_SHA,
    branch(env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME),
    env.CI_COMMIT_BEFORE_SHA,
  ];
  // Zeros stand for a branch that is new.
  return bases.filter((base): base is string => typeof base === "string" && /[^0]/.test(base));
}
