import { dirname, join, relative } from "node:path";
import { brokenByChange } from "../review/conclude.ts";
import { type Finding, isAtLeast, isOpen, placeOf, stands } from "../review/finding.ts";
import { reviewMarkdown } from "../review/markdown.ts";
import type { ReviewResult } from "../review/result.ts";
import { describeFunnel, describeProof, describeRange, describeVerdict } from "../review/wording.ts";
import { oneLine, truncate } from "../text/terminal.ts";
import { joinWords } from "../text/words.ts";
import { blocks, notCheckedText } from "./outcome.ts";
import type { Painter } from "./paint.ts";

const SHOWN_OUTPUT_LINES = 6;

export const reviewViews = { text: reviewText, markdown: reviewMarkdown };

function reviewText(result: ReviewResult, paint: Painter): string {
  if (result.round === null) return blocks(oneLine(describeVerdict(result)), notCheckedText(result, paint));
  const { findings, plan, head_health, recommendation } = result;
  const list = (title: string, rows: string[]) =>
    rows.length > 0 && [paint("bold", `${title}:`), ...rows.map((row) => `  ${oneLine(row)}`)].join("\n");
  const older = findings.filter((one) => isOpen(one) && !stands(one));
  const undone = result.definition_of_done.filter(({ status }) => status === "FAIL");
  // In an incomplete round, an unverified finding may only lack its refuter. What was not checked names the remedy.
  const isActionable = (one: Finding) => stands(one) && (result.complete || one.disposition === "confirmed");
  const colour = recommendation === "APPROVE" ? "green" : recommendation === "REJECT" ? "red" : "yellow";
  return blocks(
    [
      paint("bold", oneLine(`Review of ${result.slug}, round ${result.round}`)),
      oneLine(`${describeRange(result)}. Directions: ${plan.directions.map(({ name }) => name).join(", ")}.`),
    ].join("\n"),
    list(
      "Look at these first",
      result.escalations.map(({ finding_id, why }) => `${finding_id}: ${why}`),
    ),
    ...findings.filter(stands).map((finding) => findingText(finding, paint)),
    list(
      "There before this change",
      older.map((one) => `${one.finding_id} ${placeOf(one)}: ${one.claim}`),
    ),
    list(
      "Resolved",
      result.resolved.map((one) => `${one.finding_id} of round ${one.round} (${one.how}): ${one.claim}`),
    ),
    list(
      "Intentional deviations",
      result.intentional_deviations.map((one) => `${one.claim} To record: ${one.canonicalize_as}`),
    ),
    list(
      "Checks that would catch the whole kind",
      result.permanent_checks.map((one) => `${one.finding_id}: ${one.check}`),
    ),
    list(
      "Definition of Done, not met",
      undone.map(({ criterion, notes }) => `${criterion} ${notes}`),
    ),
    [
      oneLine(`Build ${result.build_test.build}`),
      oneLine(`Tests ${result.build_test.tests}`),
      ...brokenByChange(result).flatMap((stage) => outputRows(head_health[stage].output ?? "", "", paint)),
    ].join("\n"),
    notCheckedText(result, paint),
    [
      describeFunnel(result),
      paint(colour, oneLine(describeVerdict(result))),
      oneLine(`Report: ${nearby(result.handoff_md)}`),
    ].join("\n"),
    findings.some(isActionable) && paint("dim", oneLine(nextSteps(result))),
  );
}

function nextSteps({ handoff_md, slug, pull_request }: ReviewResult): string {
  const folder = dirname(dirname(handoff_md));
  const out = folder.endsWith(join("plans", slug, "reviews")) ? [] : ["--out", nearby(folder)];
  const which = joinWords([...(pull_request ? ["--pr", String(pull_request.number)] : []), ...out]);
  const command = (words: string) => `signalbox review ${words} ${which}`.trim();
  return `Next: ${command("fix [ID…]")}, or ${command("reject ID --reason TEXT")}`;
}

function findingText(finding: Finding, paint: Painter): string {
  const { severity, trigger, reason, proof, probe, probe_result, history, introduced_in } = finding;
  const facts = [
    describeProof(finding),
    history !== "new" && history,
    finding.route,
    introduced_in?.branch && `from ${introduced_in.branch}`,
  ];
  const detail = (label: string, text: string | null) =>
    text ? `  ${paint("dim", `${label}:`)} ${oneLine(text)}` : [];
  const id = paint(isAtLeast(severity, "MAJOR") ? "red" : "yellow", oneLine(finding.finding_id));
  return [
    `${id} ${paint("cyan", oneLine(placeOf(finding)))} ${paint("dim", oneLine(`(${facts.filter(Boolean).join(", ")})`))}`,
    `  ${oneLine(finding.claim)}`,
    detail("Trigger", trigger),
    proof === "executed"
      ? outputRows(probe_result?.output ?? "", probe?.expect ?? "", paint)
      : detail("Verdict", reason),
    detail("Fix", finding.fix),
  ]
    .flat()
    .join("\n");
}

/** The lines that lead up to `wanted`, or else the last ones. */
function outputRows(output: string, wanted: string, paint: Painter): string[] {
  const lines = output.split("\n").filter((line) => line.trim());
  const found = wanted ? lines.findIndex((line) => line.includes(wanted)) : -1;
  const shown = lines.slice(0, found < 0 ? undefined : found + 1).slice(-SHOWN_OUTPUT_LINES);
  return shown.map((line) => `  ${paint("dim", "|")} ${truncate(oneLine(line), 200)}`);
}

function nearby(path: string): string {
  const short = relative(process.cwd(), path);
  return short.startsWith("..") ? path : short;
}
