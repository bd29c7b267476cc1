import type { GitHub } from "../github/client.ts";
import {
  type Comment,
  createComment,
  isCollaborator,
  isOurs,
  listComments,
  MAX_BODY_LENGTH,
  updateComment,
} from "../github/issues.ts";
import { markdownTable, markdownText } from "../text/markdown.ts";
import { redact } from "../text/redact.ts";
import { truncate } from "../text/terminal.ts";
import type { IssueResult } from "./result.ts";

/** Begins our comment. Released issues carry it, so every later version must still recognise it. */
const MARKER = "<!-- signalbox:recheck v1 -->";
const IS_MARKED = /^<!-- signalbox:recheck\b/;
const LONGEST_DESCRIPTION = 400;

export interface Posting {
  github: GitHub;
  /** The token's login, if it has one. */
  me: string | null;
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
  { github, me }: Posting,
  number: number,
  body: string,
  mayCreate: boolean,
): Promise<IssueResult["comment"]> {
  // Anyone can paste the marker. A teammate's run or a workflow's counts as ours.
  const isEarlierRun = (comment: Comment) =>
    IS_MARKED.test(comment.body ?? "") &&
    (isOurs(comment, me) || isCollaborator(comment) || comment.user?.type === "Bot");
  const earlier = (await listComments(github, number)).find(isEarlierRun);
  if (earlier?.body === body) return "unchanged";
  if (earlier) await updateComment(github, earlier.id, body);
  else if (mayCreate) await createComment(github, number, body);
  return earlier ? "updated" : mayCreate ? "created" : null;
}
