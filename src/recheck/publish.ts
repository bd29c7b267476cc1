import type { BaseBranch } from "../git/base-branch.ts";
import { failedWith, GitHubError } from "../github/errors.ts";
import { closeIssue } from "../github/issues.ts";
import { Trust } from "../github/trust.ts";
import { commentBody, keepComment, mayHaveComment, type Posting } from "./comment.ts";
import type { Judged } from "./judge.ts";
import { fetchBase, judgeAgainst, type Session } from "./session.ts";

/**
 * Closes and comments, and records that in each result. A write that fails is noted, and the rest go on.
 * `judgedOn` is the base branch if the issues were judged against it.
 */
export async function publish(judged: Judged[], judgedOn: BaseBranch | null, session: Session): Promise<void> {
  const { github, notes, options, onProgress } = session;
  // The stale issues come first, so that a spent rate limit costs only withdrawals.
  const due = judged
    .filter((one) => isDue(one, !!options.comment))
    .sort((a, b) => Number(b.result.blocking) - Number(a.result.blocking));
  const holding = due.flatMap(({ result, subject }) => (result.blocking ? [] : (subject.number ?? [])));
  if (!github || due.length === 0) return;
  const base = judgedOn ?? (await fetchBase(session));
  // A close that was chosen at the prompt saw the caller's branch, so it is judged again.
  const subjects = due.map(({ subject }) => subject);
  const onBase = judgedOn ? due : await judgeAgainst(base, subjects, session);

  let posting: Posting | undefined;
  let commented: Set<number> | undefined;
  let stopped: GitHubError | undefined;
  for (const [index, { subject, result }] of due.entries()) {
    const number = subject.number as number;
    const evidence = (onBase[index] as Judged).result;
    const isClosing = result.decision === "close";
    if (isClosing && !evidence.blocking) {
      notes.warn(`Issue #${number} was not closed: on ${base.branch}, all that it cites is still there.`);
      continue;
    }
    try {
      if (stopped) throw stopped;
      if (!result.blocking) commented ??= await mayHaveComment(github, holding);
      if (commented && !commented.has(number)) continue;
      posting ??= { github, trust: await Trust.of(github) };
      const body = commentBody(evidence, base.branch, isClosing);
      result.comment = await keepComment(posting, number, body, evidence.blocking);
      if (isClosing) result.closed = (await closeIssue(github, number, "completed")).state === "closed";
    } catch (error) {
      if (!(error instanceof GitHubError)) throw error;
      if (failedWith(error, "rate-limited", "unauthorized")) stopped = error;
      notes.notChecked(`${isClosing ? "closing" : "the comment on"} #${number}`, error.message);
    }
    onProgress({ phase: "commenting", done: index + 1, total: due.length });
  }
}

function isDue({ subject: { remote }, result }: Judged, withComments: boolean): boolean {
  if (remote?.state !== "open") return false;
  // An earlier comment is withdrawn only on a full check.
  const mayWithdraw = result.complete && remote.comments !== 0;
  return result.decision === "close" || (withComments && (result.blocking || mayWithdraw));
}
