import { appliedCount, describeFix, fixTable } from "../../report/findings.ts";
import { type Content, code, output, type Report, reportOf, stack, table } from "../../report/report.ts";
import type { Outcome } from "../../system/outcome.ts";
import { count } from "../../text/terminal.ts";
import { joinWords } from "../../text/words.ts";
import { placeOf } from "../finding.ts";
import type { FixResult } from "../loop/fix.ts";
import type { DecisionResult } from "../loop/gate.ts";
import type { LoopResult } from "../loop/loop.ts";
import type { ProbeRunResult } from "../loop/probe.ts";
import type { PostedRound, PostResult } from "../pull-request/post.ts";
import { reviewReport } from "./round.ts";

const skippedIn = ({ skipped }: Outcome) => skipped.map(({ what, why }) => `Skipped ${what}: ${why}.`);

export function decisionReport(result: DecisionResult): Report {
  const { finding, round, recommendation, clean } = result;
  const decision = finding.route ? `is routed to ${finding.route}` : "is rejected, and in the ledger";
  const state = `Round ${round} is now ${recommendation}${clean ? ", and clean" : ""}.`;
  return reportOf(result, `${finding.finding_id} at ${placeOf(finding)} ${decision}. ${state}`);
}

export function probeReport(result: ProbeRunResult): Report {
  const seen = { fails: "still shows the defect", passes: "passes", inconclusive: "fails in another way" };
  const sentence = [`The probe of ${result.finding_id} ${seen[result.status]}: `, code(joinWords(result.command))];
  return reportOf(result, sentence, output(result.output), ...skippedIn(result));
}

export function fixReport(result: FixResult): Report {
  const { round, fixes } = result;
  const next = fixes.some(({ status }) => status === "applied") && [" For the next round: ", code("signalbox review")];
  return reportOf(
    result,
    fixTable(fixes),
    fixes.length === 0 ? `Round ${round} has nothing to fix.` : [`${appliedCount(fixes)} for round ${round}.`, next],
    ...skippedIn(result),
  );
}

function describePost(result: Omit<PostResult, keyof Outcome>): Content {
  const { pull_request, review_url, inline, in_summary, already_posted } = result;
  const pull = `${pull_request.repo}#${pull_request.number}`;
  if (review_url === null) return `${pull} has this review already, so nothing was posted.`;
  const counts = `${inline.length} inline, ${in_summary.length} in the summary, ${already_posted.length} posted before`;
  return [`Posted on ${pull}: ${counts}.`, review_url && [" ", code(review_url)]];
}

export const postReport = (result: PostResult) => reportOf(result, describePost(result));

export function postedReviewReport(result: PostedRound): Report {
  const { posted, pull_request } = result;
  return reviewReport(result, posted && pull_request && describePost({ ...posted, pull_request }));
}

export function loopReport(result: LoopResult): Report {
  const { loop } = result;
  const rows = loop.rounds.flatMap(({ round, clean, finding_ids, fixes }) => {
    if (finding_ids.length === 0) return [[`${round}`, "none", clean ? "clean" : "not clean"]];
    return finding_ids.map((id) => {
      const fix = fixes.find(({ finding_id }) => finding_id === id);
      return [`${round}`, id, fix ? `${fix.status}: ${describeFix(fix)}` : "open"];
    });
  });
  const ending = `The loop ended after ${count(loop.rounds.length, "round")}. ${loop.reason}`;
  return reviewReport(
    result,
    rows.length > 0 && stack(table(["Round", "Finding", "Outcome"], rows), ending),
    loop.reason,
  );
}
