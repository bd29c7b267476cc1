import { SignalboxError } from "../system/errors.ts";
import { allPages, type GitHub } from "./client.ts";
import { failedWith } from "./errors.ts";
import type { Comment } from "./issues.ts";

/** The fields that we read, as the REST API names them. */
export interface Pull {
  number: number;
  title: string;
  body: string | null;
  state: "open" | "closed";
  html_url: string;
  head: { sha: string; ref: string };
  base: { sha: string; ref: string };
}

export interface PullReview extends Comment {
  state: string;
  submitted_at?: string;
  html_url?: string;
}

export interface PullComment extends Comment {
  /** The first comment of its thread, however deep the reply. */
  in_reply_to_id?: number | null;
}

const PULL = "/repos/{owner}/{repo}/pulls/{number}";

export async function getPull(github: GitHub, number: number): Promise<Pull> {
  try {
    return await github.request(`GET ${PULL}`, { number });
  } catch (error) {
    if (!failedWith(error, "not-found")) throw error;
    throw new SignalboxError(
      `${github.slug} has no pull request ${number}. Check the number, and that the token can see the repository.`,
      { cause: error },
    );
  }
}

export function listReviews(github: GitHub, number: number): Promise<PullReview[]> {
  return allPages(github.pages(`GET ${PULL}/reviews`, { number }));
}

/** The comments on lines of the diff, with their replies. */
export function listPullComments(github: GitHub, number: number): Promise<PullComment[]> {
  return allPages(github.pages(`GET ${PULL}/comments`, { number }));
}

/** A comment on lines of the diff. `LEFT` counts lines as the base has them. */
export interface InlineComment {
  path: string;
  body: string;
  line: number;
  side: "LEFT" | "RIGHT";
  start_line?: number;
  start_side?: "LEFT" | "RIGHT";
}

/** GitHub also answers 422 for a locked conversation, a long body and more, which no other placing would cure. */
export function isMisplaced(error: unknown): boolean {
  return failedWith(error, "rejected") && /(?:\b|_)(?:line|path|position|diff|hunk)\b/i.test(error.message);
}

/** Published at once, whole or not at all. It neither approves nor blocks. */
export function createReview(
  github: GitHub,
  number: number,
  review: { commit_id: string; body: string; comments: InlineComment[] },
): Promise<PullReview> {
  return github.request(`POST ${PULL}/reviews`, { number, ...review, event: "COMMENT" });
}

export function createPullComment(
  github: GitHub,
  number: number,
  comment: InlineComment & { commit_id: string },
): Promise<PullComment> {
  return github.request(`POST ${PULL}/comments`, { number, ...comment });
}
