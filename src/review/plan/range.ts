import { FETCH_HISTORY, findCommit, type Repository } from "../../git/repository.ts";
import { withObjects } from "../../git/view.ts";
import { commitWorkingTree, uncommittedPaths } from "../../git/working-tree.ts";
import { isOwnRecord } from "../../project/file-roles.ts";
import { SignalboxError } from "../../system/errors.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";
import { count, firstFew } from "../../text/terminal.ts";
import type { PullRequest } from "../pull-request/fetch.ts";
import type { Rounds } from "../rounds.ts";
import type { ScopeArgument } from "./arguments.ts";
import { type Base, type Change, derivedBase, namedBase, nearest } from "./base.ts";

/** What is compared with what. */
export interface Range extends Change {
  scope: ScopeArgument["name"];
  scopeReason: string;
  base: Base;
  /** The newest real commit. It is `head`, unless that is a snapshot. */
  branchCommit: string;
  /** Holds the snapshot's objects. */
  objectDirectory: string | null;
}

export interface RangeOptions {
  scope: ScopeArgument | null;
  baseBranch: string | null;
  isRecord(path: string): boolean;
  /** A folder for the snapshot's objects. */
  folder(): string;
  notes: OutcomeNotes;
}

const ROUND_FILE = /^(?:round-\d+\/|probes\/|(?:review\.(?:json|md)|record\.md|rejected\.json)$)/;

/** Under `--out` only the files that rounds write are ours, so naming a source folder hides none of its code. */
export function recordTest({ path: folder }: Rounds): (path: string) => boolean {
  const isInFolder = (path: string) =>
    path.startsWith(`${folder}/`) && ROUND_FILE.test(path.slice(`${folder}/`.length));
  return (path) => isOwnRecord(path) || (folder !== null && isInFolder(path));
}

export async function localRange(repository: Repository, options: RangeOptions): Promise<Range> {
  const { scope: chosen, notes } = options;
  if (repository.bare && chosen && chosen.name !== "branch") {
    throw new SignalboxError(
      `--scope ${chosen.name} needs a working tree, and this repository is bare. Use --scope branch.`,
    );
  }
  const branch = (await repository.git.ask(["branch", "--show-current"])) || null;
  const isCommitted = repository.bare || chosen?.name === "branch";
  const snapshot = isCommitted ? null : await takeSnapshot(repository, options);
  if (isCommitted) {
    const left = (await uncommittedPaths(repository)).filter((path) => !options.isRecord(path));
    if (left.length > 0)
      notes.warn(`Uncommitted changes in ${count(left.length, "file")} are not reviewed. Use --scope all for them.`);
  }

  const scope = chosen?.name ?? (snapshot ? "all" : "branch");
  const scopeReason = chosen
    ? "named by --scope"
    : `the working tree ${snapshot ? "has uncommitted changes" : "is clean"}`;
  const git = snapshot ? withObjects(repository.git, snapshot.objectDirectory) : repository.git;
  const change = { repository: { ...repository, git }, head: snapshot?.commit ?? repository.head, branch };
  const range = {
    ...change,
    scope,
    scopeReason,
    branchCommit: repository.head,
    objectDirectory: snapshot?.objectDirectory ?? null,
  };
  if (scope === "wip") {
    if (snapshot?.isMerging) notes.warn("A merge is in progress, so wip includes all that it brings in.");
    return {
      ...range,
      base: { name: "HEAD", reason: "wip is what is not committed", isDerived: false, forkPoint: repository.head },
    };
  }
  const base = await (chosen?.base ? namedBase(change, chosen.base) : derivedBase(change, options.baseBranch));
  if (base.isDerived) {
    notes.warn(
      `No base was named, so ${base.name} is used: ${base.reason}. For another, pass --scope '${scope}[NAME]'.`,
    );
  }
  await noteCutHistory(change, base, notes);
  return { ...range, base };
}

export async function pullRange(
  repository: Repository,
  pull: PullRequest,
  { scope, notes }: RangeOptions,
): Promise<Range> {
  const change = { repository, head: pull.head_commit, branch: null };
  const target = { name: pull.base_branch, commit: pull.base_tip };
  const base = await (scope?.base
    ? namedBase(change, scope.base)
    : nearest(change, [target], "the pull request's base", false));
  await noteCutHistory(change, base, notes);
  const scopeReason = `pull request ${pull.number}`;
  return { ...change, scope: "branch", scopeReason, base, branchCommit: pull.head_commit, objectDirectory: null };
}

/** Null when the working tree holds just what HEAD does. */
async function takeSnapshot(repository: Repository, { folder, isRecord, notes }: RangeOptions) {
  const { commit, objectDirectory, conflicted, unreadable } = await commitWorkingTree(repository, {
    folder,
    leaveOut: isRecord,
  });
  if (conflicted.length > 0) {
    throw new SignalboxError(
      `A merge or rebase is in progress, with conflicts in ${firstFew(conflicted, 1)}. Resolve and stage them, or review what is committed with --scope branch.`,
    );
  }
  for (const path of unreadable) notes.notChecked(path, "it cannot be read. Check its permissions");
  if (!objectDirectory) return null;
  const git = withObjects(repository.git, objectDirectory);
  const isMerging = (await findCommit(git, `${commit}^2`)) !== null;
  const [before, after] = (await git.run(["rev-parse", `${repository.head}^{tree}`, `${commit}^{tree}`])).split("\n");
  return before === after && !isMerging ? null : { commit, objectDirectory, isMerging };
}

/** Behind the edge of a shallow clone, a later fork point may be hidden. */
async function noteCutHistory({ repository: { git, shallowEdge }, head }: Change, base: Base, notes: OutcomeNotes) {
  if (shallowEdge.size === 0) return;
  const commits = (await git.run(["rev-list", `${base.forkPoint}..${head}`])).split("\n");
  if (commits.some((commit) => shallowEdge.has(commit)))
    notes.warn(`The fork point may be too early: ${FETCH_HISTORY}.`);
}
