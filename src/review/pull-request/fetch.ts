import { type Git, GitError } from "../../git/git.ts";
import { fetchObjects, listRemotes } from "../../git/remotes.ts";
import { findCommit } from "../../git/repository.ts";
import { remoteOf } from "../../github/address.ts";
import { connectGitHub, type GitHubOptions } from "../../github/client.ts";
import { getPull, type Pull } from "../../github/pulls.ts";
import type { LedgerEntry } from "../../project/review-ledger.ts";
import { SignalboxError } from "../../system/errors.ts";
import { readConversation } from "./conversation.ts";

/** It is JSON data. Its title, body and branch names are its author's text. */
export interface PullRequest {
  /** `owner/name` */
  repository: string;
  number: number;
  url: string;
  title: string;
  body: string;
  head_branch: string;
  head_commit: string;
  base_branch: string;
  /** The base branch as GitHub last compared it. The fork point is its merge base with the head. */
  base_tip: string;
  /** Made from collaborators' `reject:` replies. They count beside the ledger's own entries. */
  rejections: LedgerEntry[];
}

/** Reads a pull request, and makes sure that the repository has both its commits. No ref of the user's moves. */
export async function fetchPullRequest(
  git: Git,
  number: number,
  options: GitHubOptions & { warn?(message: string): void } = {},
): Promise<PullRequest> {
  const github = await connectGitHub(git, options);
  const pull = await getPull(github, number);
  const { rejections, warnings } = await readConversation(github, number);
  for (const warning of warnings) options.warn?.(warning);
  await fetchCommits(git, github.slug, pull);
  return {
    repository: github.slug,
    number,
    url: pull.html_url,
    title: pull.title,
    body: pull.body ?? "",
    head_branch: pull.head.ref,
    head_commit: pull.head.sha,
    base_branch: pull.base.ref,
    base_tip: pull.base.sha,
    rejections,
  };
}

/** The repository's own `refs/pull/N/head` holds a fork's commits too, even after the fork is deleted. */
export async function fetchCommits(git: Git, slug: string, { number, head, base }: Pull): Promise<void> {
  await fetchCommit(git, slug, head.sha, `refs/pull/${number}/head`);
  await fetchCommit(git, slug, base.sha, `refs/heads/${base.ref}`);
}

/** By its ref, which any server allows. Then by its id, in case the ref has moved or gone. */
async function fetchCommit(git: Git, slug: string, commit: string, ref: string): Promise<void> {
  if (!/^[0-9a-f]{40,64}$/.test(commit))
    throw new SignalboxError(`GitHub names no commit for ${ref}. Try again later.`);
  if (await findCommit(git, commit)) return;
  const remote = (await remoteOf(git, slug)) ?? (await listRemotes(git))[0]?.name;
  if (!remote) throw new SignalboxError(`This repository lacks the pull request's commits. Add ${slug} as a remote.`);
  let cause = `${ref} no longer holds it`;
  for (const source of [ref, commit]) {
    try {
      await fetchObjects(git, remote, [source]);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      if (source === ref) cause = error.message;
    }
    if (await findCommit(git, commit)) return;
  }
  throw new SignalboxError(
    `Cannot fetch ${commit.slice(0, 12)} from ${remote} (${cause}). Check that it points at ${slug}, and your access to it.`,
  );
}
