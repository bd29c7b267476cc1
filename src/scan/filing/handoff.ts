import { runProcess } from "../../system/process.ts";
import type { Scan } from "../context.ts";
import type { Handoff, ScanIssue } from "../result.ts";

const NUMBER_WORD = "{issue}";
const KEPT_OUTPUT = 2000;
const NOT_RUN = { exit_code: null, output: null };

type DelegateResult = Pick<Handoff, "status" | "exit_code" | "output">;

export function pendingHandoff({ brief }: Scan, { issue_number, url }: ScanIssue): Handoff {
  const { approved_mutation_scopes } = brief.consent.delegated_agent_scope;
  return { issue_number: issue_number as number, url, approved_mutation_scopes, status: "pending", ...NOT_RUN };
}

/**
 * Runs the delegate for one issue after another. Without one, or unless `mayStart`, the hand-offs are only listed.
 * Each is added to `handoffs` as it starts, so that they are known if this throws.
 */
export async function handOff(scan: Scan, opened: ScanIssue[], mayStart: boolean, handoffs: Handoff[]): Promise<void> {
  const { delegate } = scan.brief;
  for (const issue of opened) {
    const handoff = pendingHandoff(scan, issue);
    handoffs.push(handoff);
    if (!delegate || !mayStart) continue;
    handoff.status = "interrupted";
    Object.assign(handoff, await delegateOnce(scan, delegate, issue));
  }
}

async function delegateOnce(scan: Scan, delegate: string[], issue: ScanIssue): Promise<DelegateResult> {
  const { run } = scan;
  // Nothing shows what a delegate that was cut off had done, and a second one could open a second pull request.
  const reconcile = async (): Promise<DelegateResult> => ({ status: "interrupted", ...NOT_RUN });
  const result = await run.step(`handoff/${issue.issue_number}`, () => start(scan, delegate, issue), { reconcile });
  if (result.status !== "done") {
    const how = result.status === "interrupted" ? "was cut off" : `failed (${result.exit_code ?? result.output})`;
    run.notes.notChecked(`the hand-off of #${issue.issue_number}`, `the delegate ${how}. Hand the issue over yourself`);
  }
  return result;
}

async function start({ run, brief }: Scan, delegate: string[], issue: ScanIssue): Promise<DelegateResult> {
  const number = String(issue.issue_number);
  const scope = brief.consent.delegated_agent_scope;
  const { issue_number, url, title, body, probe } = issue;
  const handoff = { version: 1, issue_number, url, repository: brief.slug, commit: run.commit, title, body, probe };
  const hasPlace = delegate.some((word) => word.includes(NUMBER_WORD));
  const command = hasPlace ? delegate.map((word) => word.replaceAll(NUMBER_WORD, number)) : [...delegate, number];
  const { code, stdout, stderr } = await runProcess(command, {
    cwd: run.root,
    env: {
      ...process.env,
      SIGNALBOX_ISSUE: number,
      SIGNALBOX_APPROVED_SCOPES: scope.approved_mutation_scopes.join(","),
    },
    input: `${JSON.stringify({ ...handoff, ...scope })}\n`,
    signal: run.signal,
  });
  return {
    status: code === 0 ? "done" : "failed",
    exit_code: code,
    output: (stdout + stderr).trim().slice(-KEPT_OUTPUT),
  };
}
