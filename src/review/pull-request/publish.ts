import { z } from "zod";
import type { GitHub } from "../../github/client.ts";
import { createPullComment, createReview, type InlineComment, isMisplaced } from "../../github/pulls.ts";
import { SignalboxError } from "../../system/errors.ts";
import { isOpen, stands } from "../finding.ts";
import type { ReviewResult } from "../result.ts";
import { commentBody, type Entry, markedOf, summaryBody, summaryKey } from "./bodies.ts";
import type { Conversation } from "./conversation.ts";
import { type PullDiff, placeInDiff } from "./placement.ts";
import { findRepeats } from "./repeats.ts";

/** What became of each open finding, by its id. */
export const publishedSchema = z.object({
  review_url: z.string().nullable().describe("Null when everything had been said already."),
  inline: z.array(z.string()),
  in_summary: z.array(z.string()),
  already_posted: z.array(z.string()),
  left_out: z.array(z.string()).describe("Counted in the summary, which had no room for them."),
});
export type Published = z.infer<typeof publishedSchema>;

/** More than this make GitHub slow to answer, and a page that nobody reads. */
const MOST_INLINE = 50;

type Inline = Entry & { comment: InlineComment };

/** What is new is worked out from the pull request itself, so this may be repeated from anywhere, after any failure. */
export async function publish(
  github: GitHub,
  number: number,
  { reviews, comments, rejections, hasPendingReview }: Conversation,
  result: ReviewResult,
  diff: PullDiff,
): Promise<Published> {
  const open = result.findings.filter(isOpen).map((finding) => ({ finding, marked: markedOf(finding, result) }));
  const repeated = findRepeats(
    open.map(({ marked }) => marked),
    [...reviews, ...comments].flatMap(({ findings }) => findings),
    new Set(rejections.map(({ claim }) => claim)),
  );
  const repeats = open.filter(({ marked }) => repeated.has(marked));
  const fresh = open.filter(({ marked }) => !repeated.has(marked));
  const ids = (entries: Entry[]) => entries.map(({ finding }) => finding.finding_id);
  if (fresh.length === 0 && reviews.some(({ key }) => key === summaryKey(result))) {
    return { review_url: null, inline: [], in_summary: [], already_posted: ids(repeats), left_out: [] };
  }

  if (hasPendingReview) {
    throw new SignalboxError(
      `You have a pending review of pull request ${number}, and GitHub takes no other beside it. Submit or discard it, then post again.`,
    );
  }

  const commit_id = result.head_commit;
  const send = async (inline: Inline[], together: boolean): Promise<Published> => {
    const rest = fresh.filter(({ finding }) => !inline.some((one) => one.finding === finding));
    const { body, leftOut } = summaryBody(result, rest, repeats);
    const comments = together ? inline.map(({ comment }) => comment) : [];
    const review = await createReview(github, number, { commit_id, body, comments });
    const in_summary = ids(rest.filter((one) => !leftOut.includes(one)));
    const review_url = review.html_url ?? "";
    return { review_url, inline: ids(inline), in_summary, already_posted: ids(repeats), left_out: ids(leftOut) };
  };
  const inline = await inlineComments(fresh, diff);
  const whole = await send(inline, true).catch((error) => {
    if (inline.length > 0 && isMisplaced(error)) return null;
    throw error;
  });
  // One comment that GitHub cannot place fails the whole review, and it does not say which.
  return whole ?? send(await postSingly(github, number, commit_id, inline), false);
}

async function inlineComments(entries: Entry[], diff: PullDiff): Promise<Inline[]> {
  const inline: Inline[] = [];
  for (const { finding, marked } of entries) {
    const placement = stands(finding) && inline.length < MOST_INLINE ? await placeInDiff(finding, diff) : null;
    if (!placement) continue;
    const body = commentBody(finding, marked, placement.suggestion);
    inline.push({ finding, marked, comment: { ...placement.anchor, body } });
  }
  return inline;
}

/** Returns those that GitHub took. */
async function postSingly(github: GitHub, number: number, commit_id: string, inline: Inline[]): Promise<Inline[]> {
  const taken: Inline[] = [];
  for (const one of inline) {
    try {
      await createPullComment(github, number, { ...one.comment, commit_id });
      taken.push(one);
    } catch (error) {
      if (!isMisplaced(error)) throw error;
    }
  }
  return taken;
}
