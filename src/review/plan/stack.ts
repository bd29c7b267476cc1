import { USUAL_NAMES } from "../../git/base-branch.ts";
import type { Git } from "../../git/git.ts";
import { isAncestor } from "../../git/repository.ts";
import { mapLimited } from "../../system/collections.ts";
import type { ReviewFinding } from "../finding.ts";
import type { PullRequest } from "../pull-request/fetch.ts";
import { upstreamOf } from "./base.ts";
import type { Attribution, StackedBranch, Subject } from "./prepared.ts";
import type { Range } from "./range.ts";

const MOST_BRANCHES = 100;

/** The branches that the reviewed one is stacked on, the lowest first. */
export async function findStack(
  { repository: { git }, base, branch, branchCommit }: Range,
  pull: PullRequest | null,
): Promise<StackedBranch[]> {
  const commits = lines(
    await git.run(["rev-list", "--reverse", "--first-parent", `${base.forkPoint}..${branchCommit}`]),
  );
  if (commits.length < 2 || USUAL_NAMES.includes(branch ?? "")) return [];
  const filter = [
    `--contains=${commits[0]}`,
    `--no-contains=${branchCommit}`,
    `--count=${MOST_BRANCHES}`,
    "--sort=-committerdate",
  ];
  const places = pull ? ["refs/remotes"] : ["refs/heads", "refs/remotes"];
  const listed = await git.run(["for-each-ref", ...filter, "--format=%(objectname) %(refname) %(symref)", ...places]);
  const upstream = await upstreamOf(git, branch);
  const refs = lines(listed).flatMap((line) => {
    const [tip = "", ref = "", alias] = line.split(" ");
    const name = ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, "");
    const isOwnCopy = name === (pull?.head_branch ?? branch) || (upstream?.isOwnCopy && upstream.ref === ref);
    return alias || isOwnCopy ? [] : [{ tip, ref }];
  });

  const start = branch && (await cutFrom(git, branch));
  const found = await mapLimited(refs, 8, async ({ tip, ref }) => {
    const shared = commits.includes(tip) ? tip : await git.ask(["merge-base", tip, branchCommit]);
    if (!shared || !commits.includes(shared)) return [];
    // History alone cannot tell a lower branch that has moved on from one that was cut from ours. Where ours began can.
    const isRemote = ref.startsWith("refs/remotes/");
    const isBelow =
      shared === tip || shared === start || (start && !isRemote && (await isAncestor(git, shared, start)));
    return isBelow ? [{ branch: ref.replace(/^refs\/(?:heads|remotes)\//, ""), tip, shared, isRemote }] : [];
  });
  const all = found.flat();
  const isCopy = ({ branch, isRemote }: (typeof all)[number]) =>
    isRemote && all.some((other) => !other.isRemote && other.branch === branch.slice(branch.indexOf("/") + 1));
  return all
    .filter((one) => !isCopy(one))
    .sort(
      (a, b) =>
        commits.indexOf(a.shared) - commits.indexOf(b.shared) ||
        Number(a.tip !== a.shared) - Number(b.tip !== b.shared),
    )
    .filter(({ shared }, index, sorted) => shared !== sorted[index - 1]?.shared)
    .map(({ branch, tip, shared }) => ({ branch, tip, shared }));
}

/** The commit at which the branch was created here. Null when it came from a remote, or the reflog no longer tells. */
async function cutFrom(git: Git, branch: string): Promise<string | null> {
  const reflog = await git.ask(["log", "--walk-reflogs", "--format=%H %gs", `refs/heads/${branch}`, "--"]);
  const [, commit, source] = /^(\w+) branch: Created from (.*)$/.exec(lines(reflog ?? "").at(-1) ?? "") ?? [];
  return commit && !source?.endsWith(`/${branch}`) ? commit : null;
}

/** Who wrote a cited line, or removed it. Nobody, for a line that is older than the range or not committed. */
export async function attribute(
  git: Git,
  prepared: Subject,
  place: Pick<ReviewFinding, "file" | "line" | "side">,
): Promise<Attribution> {
  const { stack, plan, head_commit, branch_commit } = prepared;
  const blamed = await blame(git, prepared, place);
  if (!blamed || (blamed.commit === head_commit && head_commit !== branch_commit))
    return { introduced_in: null, fixed_on: null };
  const { commit, path, text } = blamed;
  for (const { branch, tip, shared } of stack) {
    if (!(await isAncestor(git, commit, shared))) continue;
    const has = async (at: string) =>
      lines((await git.ask(["cat-file", "blob", `${at}:${path}`])) ?? "").some((line) => line.trim() === text);
    const isGone = place.side === "head" && tip !== shared && (await has(shared)) && !(await has(tip));
    return { introduced_in: { commit, branch }, fixed_on: isGone ? branch : null };
  }
  return { introduced_in: { commit, branch: stack.length > 0 ? plan.branch : null }, fixed_on: null };
}

async function blame(
  git: Git,
  { base_commit, head_commit, plan }: Subject,
  { file, line, side }: Pick<ReviewFinding, "file" | "line" | "side">,
) {
  if (line === null || side === "requirement") return null;
  const isRemoved = side === "base";
  const path = (isRemoved && plan.files.find((one) => one.path === file)?.old_path) || file;
  const options = [
    "--porcelain",
    "--no-textconv",
    "--ignore-revs-file=",
    `-L${line},${line}`,
    ...(isRemoved ? ["--reverse"] : []),
  ];
  const answer = await git.ask(["blame", ...options, `${base_commit}..${head_commit}`, "--", path]);
  if (!answer || (!isRemoved && /^boundary$/m.test(answer))) return null;
  const named = answer.slice(0, answer.indexOf(" "));
  // In reverse, git names the last commit that still had the line.
  const after = isRemoved
    ? await git.run(["rev-list", "--reverse", "--ancestry-path", `${named}..${head_commit}`])
    : named;
  const [commit] = lines(after);
  const text = /^\t(.*)/m.exec(answer)?.[1]?.trim() ?? "";
  return commit ? { commit, path: /^filename (.*)$/m.exec(answer)?.[1] ?? path, text } : null;
}

function lines(output: string): string[] {
  return output.split("\n").filter(Boolean);
}
