import type { GitHub } from "../../github/client.ts";
import { type Authored, type Comment, isCollaborator, listComments, whoAmI } from "../../github/issues.ts";
import { listPullComments, listReviews, type PullComment } from "../../github/pulls.ts";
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
}

/** Anyone can type a marker, so it counts only from this token, an installed app or a collaborator. */
export async function readConversation(github: GitHub, number: number): Promise<Conversation> {
  const [me, reviews, inline, general] = await Promise.all([
    github.hasToken ? whoAmI(github) : null,
    listReviews(github, number),
    listPullComments(github, number),
    listComments(github, number),
  ]);
  const isTrusted = (one: Authored) => one.user?.type === "Bot" || one.user?.login === me || isCollaborator(one);
  const posted = (one: Comment, date = ""): Posted[] => {
    const marker = isTrusted(one) ? readMarker(one.body) : null;
    return marker ? [{ ...marker, id: one.id, date }] : [];
  };
  const ours = {
    reviews: reviews.flatMap((review) => (review.state === "PENDING" ? [] : posted(review, review.submitted_at))),
    comments: inline.flatMap((comment) => posted(comment, comment.created_at)),
  };
  return { ...ours, rejections: findRejections(ours, inline, general) };
}

const REPLY = /^reject:\s*(\S[\s\S]*)/i;
const BY_ID = /^reject +`?([\w-]+)`?:\s*(\S[\s\S]*)/i;

/**
 * The findings that collaborators turned down: by `reject: REASON` under an inline comment or, since a summary has no
 * thread, by `reject ID: REASON` in the conversation. Ids start afresh in each review, so that means the latest with it.
 */
function findRejections(
  { reviews, comments }: Omit<Conversation, "rejections">,
  inline: PullComment[],
  general: Comment[],
): LedgerEntry[] {
  const replies = inline.filter(isCollaborator).flatMap((reply) => {
    const [finding] = comments.find(({ id }) => id === reply.in_reply_to_id)?.findings ?? [];
    return entryFor(finding, REPLY.exec(ownWords(reply))?.[1], reply);
  });
  const posts = [...reviews, ...comments].sort((a, b) => a.date.localeCompare(b.date));
  const named = general.filter(isCollaborator).flatMap((comment) => {
    const [, id = "", reason] = BY_ID.exec(ownWords(comment)) ?? [];
    const finding = posts
      .filter(({ date }) => date <= (comment.created_at ?? date))
      .flatMap(({ findings }) => findings)
      .findLast(({ finding_id }) => finding_id.toLowerCase() === id.toLowerCase());
    return entryFor(finding, reason, comment);
  });
  return [...replies, ...named];
}

/** GitHub's "Quote reply" puts the quoted comment first. */
function ownWords({ body }: Comment): string {
  return (body ?? "").replace(/^(?:[ \t]*(?:>.*)?\r?\n)+/, "").trim();
}

function entryFor(finding: Marked | undefined, reason: string | undefined, { created_at }: Comment): LedgerEntry[] {
  return finding && reason ? [{ ...finding, reason, date: created_at?.slice(0, 10) ?? null, deferred: false }] : [];
}
