import { Git } from "../../git/git.ts";
import type { Run } from "../../runs/run.ts";
import { SignalboxError } from "../../system/errors.ts";
import type { ReviewResult } from "../result.ts";
import { connectToPost, type PostOptions, postRound } from "./post.ts";
import type { Published } from "./publish.ts";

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
