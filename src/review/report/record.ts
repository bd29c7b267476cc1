import { asMarkdown } from "../../report/formats/markdown.ts";
import { listed, section, stack, title, verbatim } from "../../report/report.ts";
import { isOpen, placeOf, type ReviewFinding } from "../finding.ts";
import type { ReviewResult } from "../result.ts";
import { describeRange, describeVerdict } from "../wording.ts";
import { doneSection, reviewReport } from "./round.ts";

/** A round as `review.md`. */
export const reviewMarkdown = (result: ReviewResult) => asMarkdown(reviewReport(result).body);

/** The running record: a section for each round, in which a finding that a later round resolved is struck out. */
export function recordMarkdown(all: ReviewResult[]): string {
  const sections = all.map((result) => {
    const { round, findings } = result;
    const row = ({ finding_id, claim, ...finding }: ReviewFinding) => {
      const text = `${finding_id} at ${placeOf(finding)}: ${claim}`;
      const later = resolvedBy(all, { round, finding_id });
      return later ? [verbatim("~~"), text, verbatim("~~"), ` (resolved in round ${later.round})`] : text;
    };
    const open = (history: ReviewFinding["history"]) =>
      findings.filter((one) => isOpen(one) && one.history === history).map(row);
    const rejected = findings.filter(({ disposition }) => disposition === "rejected-with-reason");
    const body = stack(
      [describeRange(result), verbatim(`. [Report](round-${round}/review.md), [data](round-${round}/review.json).`)],
      listed("New", open("new")),
      listed("Carried", open("carried")),
      listed("Returned after a fix", open("returned")),
      listed(
        "Resolved",
        result.resolved.map((one) => `${one.finding_id} of round ${one.round}: ${one.how}`),
      ),
      listed(
        "Rejected",
        rejected.map((one) => `${one.finding_id} at ${placeOf(one)}: ${one.reason}`),
      ),
      doneSection(result),
      section("Recommendation", describeVerdict(result)),
    );
    return section(`Round ${round}, ${result.date}`, body);
  });
  return asMarkdown(stack(title(`Reviews of ${all[0]?.slug ?? ""}`), ...sections));
}

type Key = { round: number | null; finding_id: string };

/** The round that resolved the finding, or what it was carried on as. */
function resolvedBy(all: ReviewResult[], key: Key): ReviewResult | undefined {
  const isIt = (one: Key | undefined) => one?.round === key.round && one.finding_id === key.finding_id;
  for (const later of all.filter(({ round }) => (round ?? 0) > (key.round ?? 0))) {
    if (later.resolved.some(isIt)) return later;
    const again = later.findings.find(({ continues }) => isIt(continues));
    if (again) return resolvedBy(all, { round: later.round, finding_id: again.duplicate_of ?? again.finding_id });
  }
  return undefined;
}
