import { placeOf } from "../review/finding.ts";
import type { FixReport, FixResult } from "../review/loop/fix.ts";
import type { DecisionResult } from "../review/loop/gate.ts";
import type { LoopResult } from "../review/loop/loop.ts";
import type { ProbeRunResult } from "../review/loop/probe.ts";
import type { PostResult } from "../review/pull-request/post.ts";
import type { PostedRound } from "../review/pull-request/post-in-run.ts";
import type { ReviewResult } from "../review/result.ts";
import type { Outcome } from "../system/outcome.ts";
import { count } from "../text/terminal.ts";
import { joinWords } from "../text/words.ts";
import { blocks } from "./outcome.ts";
import type { Painter } from "./paint.ts";
import { reviewViews } from "./review.ts";
import { type Layout, viewsOf } from "./run-layout.ts";

const omissions = ({ not_checked, skipped }: Outcome, { plain }: Layout) =>
  blocks(
    ...not_checked.map(({ what, why }) => plain(`Not checked: ${what}: ${why}.`)),
    ...skipped.map(({ what, why }) => plain(`Skipped ${what}: ${why}.`)),
  );

export const decisionViews = viewsOf<DecisionResult>(({ finding, round, recommendation, clean }, { plain }) => {
  const decision = finding.route ? `is routed to ${finding.route}` : "is rejected, and in the ledger";
  const state = `Round ${round} is now ${recommendation}${clean ? ", and clean" : ""}.`;
  return plain(`${finding.finding_id} at ${placeOf(finding)} ${decision}. ${state}`);
});

export const probeViews = viewsOf<ProbeRunResult>((result, layout) => {
  const verdict = { fails: "still shows the defect", passes: "passes", inconclusive: "fails in another way" };
  return blocks(
    `${layout.plain(`The probe of ${result.finding_id} ${verdict[result.status]}:`)} ${layout.code(joinWords(result.command))}`,
    result.output && layout.quote(result.output),
    omissions(result, layout),
  );
});

function describeFix({ reason, made_by, checked_by, files, commit }: FixReport): string {
  if (reason !== null) return reason;
  const source = made_by === "probe" ? "the proved fix" : "a fixer's edit";
  const checks = checked_by.length > 0 ? `checked by ${checked_by.join(", ")}` : "with no probe or test to check it";
  return `${source} in ${files.join(", ")}, ${checks}${commit ? `; commit ${commit.slice(0, 7)}` : ""}`;
}

function fixesTable(fixes: FixReport[], { table }: Layout): string {
  const rows = fixes.map((fix) => [fix.finding_id, fix.status, describeFix(fix)]);
  return rows.length > 0 ? table(["Finding", "Status", "Detail"], rows) : "";
}

export const fixViews = viewsOf<FixResult>((result, layout) => {
  const { round, fixes } = result;
  const applied = fixes.filter(({ status }) => status === "applied").length;
  const next = applied > 0 ? ` For the next round: ${layout.code("signalbox review")}` : "";
  return blocks(
    fixesTable(fixes, layout),
    fixes.length === 0
      ? `Round ${round} has nothing to fix.`
      : `Applied ${applied} of ${count(fixes.length, "fix", "fixes")} for round ${round}.${next}`,
    omissions(result, layout),
  );
});

function describePost(result: Omit<PostResult, keyof Outcome>, { plain, code }: Layout): string {
  const { pull_request, review_url, inline, in_summary, already_posted } = result;
  const place = plain(`${pull_request.repo}#${pull_request.number}`);
  if (review_url === null) return `${place} has this review already, so nothing was posted.`;
  const counts = `${inline.length} inline, ${in_summary.length} in the summary, ${already_posted.length} posted before`;
  return `Posted on ${place}: ${counts}.${review_url && ` ${code(review_url)}`}`;
}

export const postViews = viewsOf<PostResult>(describePost);

/** A round's own views, and then what came after it. */
function afterRound<Result extends ReviewResult>(render: (result: Result, layout: Layout) => string) {
  const after = viewsOf(render);
  return {
    ...reviewViews,
    text: (result: Result, paint: Painter) => blocks(reviewViews.text(result, paint), after.text(result, paint)),
    markdown: (result: Result) => blocks(reviewViews.markdown(result), after.markdown(result)),
  };
}

export const postedRoundViews = afterRound<PostedRound>(({ posted, pull_request }, layout) =>
  posted && pull_request ? describePost({ ...posted, pull_request }, layout) : "",
);

export const loopViews = afterRound<LoopResult>(({ loop }, { plain, table }) => {
  const rows = loop.rounds.flatMap(({ round, clean, finding_ids, fixes }) => {
    if (finding_ids.length === 0) return [[`${round}`, "none", clean ? "clean" : "not clean"]];
    return finding_ids.map((id) => {
      const fix = fixes.find(({ finding_id }) => finding_id === id);
      return [`${round}`, id, fix ? `${fix.status}: ${describeFix(fix)}` : "open"];
    });
  });
  if (rows.length === 0) return "";
  return blocks(
    table(["Round", "Finding", "Outcome"], rows),
    plain(`The loop ended after ${count(loop.rounds.length, "round")}. ${loop.reason}`),
  );
});
