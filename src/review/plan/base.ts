import { USUAL_NAMES } from "../../git/base-branch.ts";
import type { Git } from "../../git/git.ts";
import { listRemotes } from "../../git/remotes.ts";
import { FETCH_HISTORY, findCommit, isAncestor, type Repository } from "../../git/repository.ts";
import { unique } from "../../system/collections.ts";
import { SignalboxError } from "../../system/errors.ts";

export interface Base {
  /** As a person would name it: `origin/main`. */
  name: string;
  reason: string;
  /** Nobody named it, in a flag or in the config. */
  isDerived: boolean;
  /** Where the change leaves it, which is never simply its tip. */
  forkPoint: string;
}

/** The change whose base is sought. `repository.git` can read `head`, which may be a snapshot. */
export interface Change {
  repository: Repository;
  head: string;
  branch: string | null;
}

interface Tip {
  name: string;
  commit: string;
}

/** A base from the bracket of `--scope`, as given or on a remote. Nothing else ever stands in for it. */
export async function namedBase(change: Change, name: string): Promise<Base> {
  const { git, shallowEdge } = change.repository;
  const remotes = unique(["origin", ...(await listRemotes(git)).map((remote) => remote.name)]);
  const [tip] = await tipsOf(git, [name, ...remotes.map((remote) => `refs/remotes/${remote}/${name}`)]);
  if (tip) return nearest(change, [tip], "named by --scope", false);
  const remedy = shallowEdge.size > 0 ? `Fetch it: ${FETCH_HISTORY}` : "Check the spelling, or fetch it";
  throw new SignalboxError(`The base ${name} names no commit, here or as origin/${name}. ${remedy}.`);
}

/** The branch that this one tracks, else the mainline. Only what the clone has is read: nothing is fetched. */
export async function derivedBase(change: Change, configured: string | null): Promise<Base> {
  const { repository, branch } = change;
  const { git } = repository;
  const remotes = (await listRemotes(git)).map(({ name }) => name);
  const copiesOf = (name: string) =>
    tipsOf(git, [
      ...remotes.map((remote) => `refs/remotes/${remote}/${name}`),
      ...(name === branch ? [] : [name.includes("/") ? name : `refs/heads/${name}`]),
    ]);

  const upstream = await upstreamOf(git, branch);
  const tracksMainline = upstream && USUAL_NAMES.includes(upstream.branch);
  if (upstream && !upstream.isOwnCopy && !(configured && tracksMainline)) {
    const tips = [...(await tipsOf(git, [upstream.ref])), ...(await copiesOf(upstream.branch))];
    if (tips.length > 0) return nearest(change, tips, `${branch} tracks it`, true);
  }

  for (const name of configured ? [configured] : await mainlineNames(git, remotes, branch)) {
    const tips = await copiesOf(name);
    if (tips.length > 0) {
      return nearest(change, tips, configured ? "base_branch in the config" : "the repository's mainline", !configured);
    }
    if (name === branch) return itself(repository, name);
  }
  const isOnlyBranch = !(await git.run(["for-each-ref", "--count=2", "refs/heads", "refs/remotes"]))
    .trim()
    .includes("\n");
  if (branch && !configured && remotes.length === 0 && isOnlyBranch) return itself(repository, branch);

  const cause = configured
    ? `The config's base_branch, ${configured}, is not in this clone`
    : `There is no base to compare with: this clone has no branch ${USUAL_NAMES.join(" or ")}`;
  const remedy = "Fetch it, name another with --scope 'branch[NAME]', or review uncommitted work with --scope wip";
  throw new SignalboxError(`${cause}${repository.shallowEdge.size > 0 ? `, and ${FETCH_HISTORY}` : ""}. ${remedy}.`);
}

function itself({ head }: Repository, name: string): Base {
  return { name, reason: "the mainline is checked out, and has no remote copy", isDerived: true, forkPoint: head };
}

/** A clone of somebody's working copy has their feature branch as its remote's HEAD, so that alone makes no mainline. */
async function mainlineNames(git: Git, remotes: string[], branch: string | null): Promise<string[]> {
  const usual = branch && USUAL_NAMES.includes(branch) ? branch : null;
  const copies = usual
    ? await tipsOf(
        git,
        remotes.map((remote) => `refs/remotes/${remote}/${usual}`),
      )
    : [];
  if (usual && copies.length > 0) return [usual];
  const defaults = remotes.map(async (remote) => {
    const tracking = `refs/remotes/${remote}/`;
    return (await git.ask(["symbolic-ref", "--quiet", `${tracking}HEAD`]))?.slice(tracking.length) ?? [];
  });
  return unique([...(await Promise.all(defaults)).flat(), ...USUAL_NAMES]).filter(
    (name) => name !== branch || name === usual,
  );
}

interface Upstream {
  ref: string;
  /** Its name where it lives. */
  branch: string;
  /** The tracking branch is pushed there. */
  isOwnCopy: boolean;
}

export async function upstreamOf(git: Git, local: string | null): Promise<Upstream | null> {
  if (!local) return null;
  const format = "--format=%(upstream) %(upstream:remoteref)";
  const [ref, remoteRef] = (await git.run(["for-each-ref", format, `refs/heads/${local}`])).trim().split(" ");
  if (!ref) return null;
  const branch = (remoteRef || ref).replace(/^refs\/heads\//, "");
  if (branch === local) return { ref, branch, isOwnCopy: true };
  if (USUAL_NAMES.includes(branch) || (await findCommit(git, `refs/heads/${branch}`))) {
    return { ref, branch, isOwnCopy: false };
  }
  // Pushed under another name, or renamed since.
  const updates = await git.ask(["log", "--walk-reflogs", "--format=%gs", ref, "--"]);
  return { ref, branch, isOwnCopy: /^update by push/m.test(updates ?? "") };
}

async function tipsOf(git: Git, revisions: string[]): Promise<Tip[]> {
  const found = revisions.map(async (revision) => {
    const commit = await findCommit(git, revision);
    return commit ? [{ name: revision.replace(/^refs\/(?:heads|remotes)\//, ""), commit }] : [];
  });
  return (await Promise.all(found)).flat();
}

/** A local branch may be ahead of its remote copy or behind it. The later fork point leaves out what others wrote. */
export async function nearest(change: Change, tips: Tip[], reason: string, isDerived: boolean): Promise<Base> {
  const { git, shallowEdge } = change.repository;
  let best: Base | undefined;
  for (const { name, commit } of tips) {
    const forkPoint = await git.ask(["merge-base", commit, change.head]);
    if (!forkPoint || forkPoint === best?.forkPoint) continue;
    if (!best || (await isAncestor(git, best.forkPoint, forkPoint))) best = { name, reason, isDerived, forkPoint };
  }
  if (best) return best;
  const name = tips[0]?.name;
  throw new SignalboxError(
    shallowEdge.size > 0
      ? `The fork point from ${name} cannot be found: ${FETCH_HISTORY}.`
      : `The change shares no history with ${name}. Name another base with --scope 'branch[NAME]'.`,
  );
}
