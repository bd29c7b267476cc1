import type { Reply } from "../agents/agent.ts";
import { GitError } from "../git/git.ts";
import { onError } from "../system/errors.ts";
import { readAnswer } from "./answer.ts";
import type { Checkout } from "./checkout.ts";
import type { Job } from "./job.ts";
import type { AttemptResult } from "./journal.ts";
import type { Workspace } from "./workspace.ts";

export interface CheckedReply {
  result: AttemptResult;
  /** The checkout is exactly as it was lent. */
  pristine?: boolean;
}

/** Checks a reply, and what became of the checkout. There is none when a host never asked for it, or left it clean. */
export async function checkReply(
  job: Job<unknown>,
  reply: Reply,
  checkout: Checkout | null,
  workspace: Workspace,
): Promise<CheckedReply> {
  if (reply.failure) {
    const status = reply.failure.kind === "transient" ? "transient" : "crashed";
    return { result: { status, problem: reply.failure.message } };
  }
  const { changed = [], pristine = false } = (await checkout?.inspect().catch(asChange)) ?? {};
  if (job.access !== "write" && changed.length > 0) {
    const files = changed.slice(0, 3).join(", ") + (changed.length > 3 ? ", …" : "");
    return {
      result: { status: "changed-checkout", problem: `it was to read only, and changed its checkout (${files})` },
    };
  }
  const reading = readAnswer(reply.text, job.role.answer);
  if ("problem" in reading) return { result: { status: "invalid", problem: reading.problem }, pristine };
  const problem = await job.check?.(reading.answer);
  if (problem) return { result: { status: "invalid", problem }, pristine };
  try {
    const changes = checkout && changed.length > 0 ? await workspace.saveChanges(checkout) : null;
    return { result: { status: "answered", answer: reading.answer, changes }, pristine };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return { result: { status: "changed-checkout", problem: `its changes cannot be collected (${error.message})` } };
  }
}

/** git fails in a checkout whose git directory the job has damaged. */
const asChange = onError(GitError, () => ({ changed: [".git"], pristine: false }));
