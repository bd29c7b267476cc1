import type { GitHub } from "../../github/client.ts";
import { type Comment, listComments } from "../../github/issues.ts";
import { listPullComments, listReviews, type PullComment } from "../../github/pulls.ts";
import { Trust } from "../../github/trust.ts";
import type { LedgerEntry } from "../../project/review-ledger.ts";
import { type Marked, type Marker, readMarker } from "./marker.ts";

/** A review or an inline comment of ours. */
export interface Posted extends Marker {
  id: number;
  date: string;
}

/** What has been said on a pull request. */
export interface Conversation {
  reviews: Posted[];
  comments: Posted[];
  rejections: LedgerEntry[];
  /** The token's user has begun a review and not submitted it. GitHub lists it to nobody else. */
  hasPendingReview: boolean;
  /** One for each rejection whose author's rights could not be learnt. */
  warnings: string[];
}

/** Anyone can type a marker or a rejection, so each counts only from an author whom `Trust` accepts. */
export async function readConversation(github: GitHub, number: number): Promise<Conversation> {
  const [trust, allReviews, inline, general] = await Promise.all([
    Trust.of(github),
    listReviews(github, number),
    listPullComments(github, number),
    listComments(github, number),
  ]);
  const submitted = allReviews.filter(({ state }) => state !== "PENDING");
  const [reviews, comments] = await Promise.all([postedAmong(submitted, trust), postedAmong(inline, trust)]);
  const rejections: LedgerEntry[] = [];
  const warnings: string[] = [];
  for (const { comment, entry } of findRejections(reviews, comments, inline, general)) {
    const counts = await trust.isMaintainer(comment);
    if (counts) rejections.push(entry);
    if (counts !== null) continue;
    warnings.push(
      `${comment.user?.login} rejected ${entry.finding_id}, which does not count: GitHub will not tell this token whether they are a maintainer.`,
    );
  }
  return { reviews, comments, rejections, hasPendingReview: submitted.length < allReviews.length, warnings };
}

async function postedAmong(said: (Comment & { submitted_at?: string })[], trust: Trust): Promise<Posted[]> {
  const posted: Posted[] = [];
  for (const one of said) {
    const marker = readMarker(one.body);
    const date = one.submitted_at ?? one.created_at ?? "";
    if (marker && (await trust.trustsMarker(one))) posted.push({ ...marker, id: one.id, date });
  }
  return posted;
}

interface Rejection {
  comment: Comment;
  entry: LedgerEntry;
}

const REPLY = /^reject:\s*(\S[\s\S]*)/i;
const BY_ID = /^reject +`?([\w-]+)`?:\s*(\S[\s\S]*)/i;

/**
 * The findings that somebody turned down: by `reject: REASON` under an inline comment or, since a summary has no
 * thread, by `reject ID: REASON` in the conversation. Ids start afresh in each review, so that means the latest with it.
 */
function findRejections(reviews: Posted[], comments: Posted[], inline: PullComment[], general: Comment[]): Rejection[] {
  const replies = inline.flatMap((reply) => {
    const [finding] = comments.find(({ id }) => id === reply.in_reply_to_id)?.findings ?? [];
    return rejectionOf(finding, REPLY.exec(ownWords(reply))?.[1], reply);
  });
  const posts = [...reviews, ...comments].sort((a, b) => a.date.localeCompare(b.date));
  const named = general.flatMap((comment) => {
    const [, id = "", reason] = BY_ID.exec(ownWords(comment)) ?? [];
    const finding = posts
      .filter(({ date }) => date <= (comment.created_at ?? date))
      .flatMap(({ findings }) => findings)
      .findLast(({ finding_id }) => finding_id.toLowerCase() === id.toLowerCase());
    return rejectionOf(finding, reason, comment);
  });
  return [...replies, ...named];
}

/** GitHub's "Quote reply" puts the quoted comment first. */
function ownWords({ body }: Comment): string {
  return (body ?? "").replace(/^(?:[ \t]*(?:>.*)?\r?\n)+/, "").trim();
}

function rejectionOf(finding: Marked | undefined, reason: string | undefined, comment: Comment): Rejection[] {
  const date = comment.created_at?.slice(0, 10) ?? null;
  return finding && reason ? [{ comment, entry: { ...finding, reason, date, deferred: false } }] : [];
}
