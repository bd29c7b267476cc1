import type { GitHub } from "../github/client.ts";
import { failedWith } from "../github/errors.ts";
import {
  type Comment,
  createComment,
  listComments,
  MAX_BODY_LENGTH,
  searchComments,
  updateComment,
} from "../github/issues.ts";
import type { Trust } from "../github/trust.ts";
import { markdownTable, markdownText } from "../text/markdown.ts";
import { redact } from "../text/redact.ts";
import { truncate } from "../text/terminal.ts";
import type { IssueResult } from "./result.ts";

/** Begins our comment. Released issues carry it, so every later version must still recognise it. */
const MARKER = "<!-- signalbox:recheck v1 -->";
const IS_MARKED = /^<!-- signalbox:recheck\b/;
const LONGEST_DESCRIPTION = 400;
/** Up to this many issues have their comments read one by one. A workflow's token has 1,000 requests an hour. */
const MOST_READ_UNSEARCHED = 50;

export interface Posting {
  github: GitHub;
  trust: Trust;
}

/** The count of commits is left out, so that the comment changes only when its evidence does. */
export function commentBody({ signals, blocking }: IssueResult, branch: string, isClosing: boolean): string {
  const on = `on ${markdownText(branch)}`;
  if (!blocking) return `${MARKER}\n**signalbox recheck:** everything that this issue cites is in place ${on} again.`;
  const verdict = isClosing
    ? `closing this issue, because it no longer applies ${on}`
    : `this issue may be out of date ${on}`;
  const rows = signals
    .filter(({ kind }) => kind !== "git-drift")
    .map(({ kind, description, commit }) => [
      kind,
      markdownText(truncate(redact(description), LONGEST_DESCRIPTION)),
      commit ?? "",
    ]);
  let room = MAX_BODY_LENGTH - 1000;
  const fitting = rows.filter((row) => {
    room -= row.join(" | ").length + 5;
    return room > 0;
  });
  const more = rows.length > fitting.length ? `\n\nAnd ${rows.length - fitting.length} more.` : "";
  return `${MARKER}\n**signalbox recheck:** ${verdict}.\n\n${markdownTable(["Signal", "What happened", "Commit"], fitting)}${more}`;
}

/** Keeps one comment on the issue up to date. With `mayCreate` false, an issue that has none gets none. */
export async function keepComment(
  posting: Posting,
  number: number,
  body: string,
  mayCreate: boolean,
): Promise<IssueResult["comment"]> {
  const { github } = posting;
  const earlier = await findEarlier(posting, number);
  if (earlier?.body === body) return "unchanged";
  if (earlier) await updateComment(github, earlier.id, body);
  else if (mayCreate) await createComment(github, number, body);
  return earlier ? "updated" : mayCreate ? "created" : null;
}

async function findEarlier({ github, trust }: Posting, number: number): Promise<Comment | null> {
  for (const comment of await listComments(github, number)) {
    if (IS_MARKED.test(comment.body ?? "") && (await trust.trustsMarker(comment))) return comment;
  }
  return null;
}

/** Those of the issues that may have our comment. One that the search index lacks as yet is found by the next run. */
export async function mayHaveComment(github: GitHub, numbers: number[]): Promise<Set<number>> {
  if (numbers.length <= MOST_READ_UNSEARCHED) return new Set(numbers);
  return searchComments(github, "signalbox recheck").catch((error) => {
    if (failedWith(error, "not-found", "forbidden", "rejected", "unavailable")) return new Set(numbers);
    throw error;
  });
}
