import { resolve } from "node:path";
import { z } from "zod";
import { renamesBetween } from "../../findings/fingerprint.ts";
import { withCommitFiles } from "../../git/commit-files.ts";
import { Git } from "../../git/git.ts";
import { FETCH_HISTORY, isAncestor, openRepository } from "../../git/repository.ts";
import { isSameRepository } from "../../github/address.ts";
import { connectGitHub, type GitHub, type GitHubOptions } from "../../github/client.ts";
import { failedWith } from "../../github/errors.ts";
import { getPull } from "../../github/pulls.ts";
import type { Run } from "../../runs/run.ts";
import { SignalboxError } from "../../system/errors.ts";
import { OutcomeNotes } from "../../system/outcome.ts";
import { outcomeSchema } from "../../system/outcome-schema.ts";
import { redactedJson } from "../../text/redact.ts";
import { count } from "../../text/terminal.ts";
import { conclude } from "../conclude.ts";
import type { ReviewResult } from "../result.ts";
import { readRoundFile } from "../rounds.ts";
import { readConversation } from "./conversation.ts";
import { fetchCommits } from "./fetch.ts";
import { type Published, publish, publishedSchema } from "./publish.ts";

export interface PostOptions extends GitHubOptions {
  /** Any folder of the repository. The current one by default. */
  cwd?: string | undefined;
  /** The pull request to post on. By default, the one that was reviewed. */
  pr?: number | undefined;
}

export const postResultSchema = outcomeSchema.extend({
  ...publishedSchema.shape,
  pull_request: z.object({ repo: z.string(), number: z.number() }),
});
export type PostResult = z.infer<typeof postResultSchema>;

/** Publishes a stored `review.json` as one review of its pull request. */
export async function postReview(file: string, options: PostOptions = {}): Promise<PostResult> {
  const cwd = options.cwd ?? ".";
  const result = await readRoundFile(resolve(cwd, file));
  return postRound((await openRepository(cwd)).git, result, options);
}

/**
 * The round may come from a job that ran a stranger's code. So it cannot choose the repository, it must be about a commit
 * of the pull request, and its verdict is worked out again from its findings.
 */
async function postRound(git: Git, round: ReviewResult, options: PostOptions): Promise<PostResult> {
  const result = conclude(JSON.parse(redactedJson(round)));
  const github = await connectToPost(git, options);
  const number = pullNumber(result, github.slug, options.pr);
  const pull = await getPull(github, number);
  await fetchCommits(git, github.slug, pull);

  const head = result.head_commit;
  const isOwn = /^[0-9a-f]{40,64}$/.test(head) && (await isAncestor(git, head, pull.head.sha));
  const base = await git.ask(["merge-base", pull.base.sha, isOwn ? head : pull.head.sha]);
  if (!base) throw new SignalboxError(`The pull request's fork point is missing, perhaps because ${FETCH_HISTORY}.`);
  if (!isOwn || base === head) {
    throw new SignalboxError(
      `The round is not of a commit in pull request ${number}. Review it again with --pr ${number}.`,
    );
  }
  const notes = new OutcomeNotes();
  if (head !== pull.head.sha) notes.warn(`The pull request has new commits since ${head.slice(0, 7)} was reviewed.`);
  const oldNames = new Map([...(await renamesBetween(git, base, head))].map(([old, now]) => [now, old]));
  const conversation = await readConversation(github, number);
  for (const warning of conversation.warnings) notes.warn(warning);
  const published = await withCommitFiles(git, head, (files) =>
    publish(github, number, conversation, result, { git, base, head: files, oldNames }),
  ).catch((error) => {
    if (!failedWith(error, "unavailable", "rate-limited")) throw error;
    throw new SignalboxError(`${error.message} Posting again repeats nothing that got through.`, { cause: error });
  });
  if (published.left_out.length > 0) {
    notes.warn(`${count(published.left_out.length, "finding")} did not fit in the summary. Post again for those.`);
  }
  return { ...notes.outcome(), pull_request: { repo: github.slug, number }, ...published };
}

async function connectToPost(git: Git, options: GitHubOptions): Promise<GitHub> {
  const github = await connectGitHub(git, options);
  if (!github.hasToken) throw new SignalboxError("Posting needs a token. Set GH_TOKEN, or run `gh auth login`.");
  return github;
}

function pullNumber({ pull_request: reviewed }: ReviewResult, slug: string, wanted: number | undefined): number {
  const number = wanted ?? reviewed?.number;
  if (number === undefined) throw new SignalboxError("The round is not of a pull request. Name one with --pr N.");
  if (reviewed && (reviewed.number !== number || !isSameRepository(reviewed.repo, slug))) {
    throw new SignalboxError(
      `The round is of ${reviewed.repo}#${reviewed.number}, and not of ${slug}#${number}. Check the file, --repo and --pr.`,
    );
  }
  return number;
}

/** With `--post`, `posted` says what became of each finding. It is null when nothing could be posted. */
export type PostedRound = ReviewResult & { posted?: Published | null };

/** Throws before any job is paid for, if the round could not be posted. */
export async function requirePostable(git: Git, options: PostOptions): Promise<void> {
  if (options.pr === undefined)
    throw new SignalboxError("--post needs --pr N, the pull request to review and post on.");
  await connectToPost(git, options);
}

/** A post that fails leaves the run incomplete, so resuming it posts again and asks no job. Posting needs no journal. */
export async function postInRun(run: Run, round: ReviewResult): Promise<PostedRound> {
  run.phase("posting");
  try {
    const options = { repo: round.pull_request?.repo, signal: run.signal };
    const { warnings, review_url, inline, in_summary, already_posted, left_out } = await postRound(
      new Git(run.root),
      round,
      options,
    );
    for (const warning of warnings) run.notes.warn(warning);
    return { ...round, posted: { review_url, inline, in_summary, already_posted, left_out } };
  } catch (error) {
    if (!(error instanceof SignalboxError)) throw error;
    run.notes.notChecked(
      "the post",
      `${error.message} The round is stored, and \`signalbox resume ${run.id}\` posts it`,
    );
    return { ...round, posted: null };
  }
}
