import {
  type BaseBranch,
  fetchBaseBranch,
  lastFetchedBaseBranch,
  UnreachableRemoteError,
} from "../../git/base-branch.ts";
import { FETCH_HISTORY, isAncestor, type Repository, requireCommit } from "../../git/repository.ts";
import { SignalboxError } from "../../system/errors.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";
import { count } from "../../text/terminal.ts";
import type { PlanOptions } from "../options.ts";

const LARGE_LAG = 10;

/** The commit that is scanned. */
export interface Target extends BaseBranch {
  /** How many of its commits the user's HEAD lacks. */
  behind: number;
  /** When the branch moved on from it, by the next commit's date. Null for its head. */
  supersededAt: string | null;
}

/** The base branch as its remote has it, so that what is already fixed there is not reported from a stale checkout. */
export async function findTarget(
  repository: Repository,
  where: { branch: string | null; remote: string | undefined },
  { live, at }: PlanOptions,
  notes: OutcomeNotes,
): Promise<Target> {
  const { git, head } = repository;
  const base = await fetchBaseBranch(git, where).catch(async (error) => {
    const known = !live && error instanceof UnreachableRemoteError && (await lastFetchedBaseBranch(git, where));
    if (!known) throw error;
    notes.notChecked(`the newest commits of ${known.branch}`, `${error.message} This clone's copy stands in for it`);
    return known;
  });
  const commit = at === undefined ? base.commit : await pinnedCommit(repository, base, at);
  const behind = Number(await git.run(["rev-list", "--count", `${head}..${commit}`, "--"]));
  if (behind >= LARGE_LAG) {
    notes.warn(
      `Your checkout is ${count(behind, "commit")} behind ${nameOf(base)}. The scan reads ${nameOf(base)}, so its lines may not be yours: update your branch before you fix anything.`,
    );
  }
  const later = await git.run(["rev-list", "--first-parent", "--timestamp", `${commit}..${base.commit}`, "--"]);
  const next = Number.parseInt(later.trim().split("\n").at(-1) ?? "", 10);
  return { ...base, commit, behind, supersededAt: next ? new Date(next * 1000).toISOString() : null };
}

export function nameOf({ remote, branch }: Pick<BaseBranch, "remote" | "branch">): string {
  return remote ? `${remote}/${branch}` : branch;
}

async function pinnedCommit(repository: Repository, base: BaseBranch, at: string): Promise<string> {
  const commit = await requireCommit(repository, at, "--at");
  if (await isAncestor(repository.git, commit, base.commit)) return commit;
  const remedy = repository.shallowEdge.size > 0 ? `Or ${FETCH_HISTORY}` : "Name one of its commits";
  throw new SignalboxError(`--at ${at} is not on ${nameOf(base)}, and only that branch is scanned. ${remedy}.`);
}

/** The paths in `git diff BASE...HEAD`, or null when the whole tree is in scope. */
export async function changedPaths(
  repository: Repository,
  target: Target,
  { scope, since }: PlanOptions,
): Promise<string[] | null> {
  if (scope !== "changed" && since === undefined) return null;
  const { git, head } = repository;
  const base = since === undefined ? target.commit : await requireCommit(repository, since, "--since");
  const fork = await git.ask(["merge-base", base, head]);
  if (fork) return git.records(["diff-tree", "-r", "-z", "--name-only", "--no-renames", fork, head]);
  const remedy = repository.shallowEdge.size > 0 ? `: ${FETCH_HISTORY}` : ". Name another with --since";
  throw new SignalboxError(`HEAD shares no history with ${since ?? nameOf(target)}${remedy}.`);
}
