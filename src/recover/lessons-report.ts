import type { Lesson } from "../project/lessons.ts";
import {
  bullets,
  type Content,
  code,
  inMarkdown,
  inTerminal,
  lines,
  type Report,
  reportOf,
  rows,
  soft,
  stack,
  strong,
} from "../report/report.ts";
import type { HeuristicsResult } from "./heuristics.ts";

export const lessonsReport = (result: HeuristicsResult) => lessonsWith(() => [], result);

/** With its evidence and dates. */
export const lessonReport = (result: HeuristicsResult) => lessonsWith(historyOf, result);

function lessonsWith(more: (lesson: Lesson) => Content[], result: HeuristicsResult): Report {
  const entries = result.heuristics.map((lesson) => {
    const { id, title, scope, confidence, tentative, pattern, anti_pattern } = lesson;
    const standing = soft(`(scope: ${scope}, confidence: ${confidence}${tentative ? ", tentative" : ""})`);
    return lines(
      [inTerminal(strong(id)), inMarkdown(strong(title), " ", code(id)), " ", standing],
      rows([inTerminal(title), `Do: ${pattern}`, anti_pattern && `Avoid: ${anti_pattern}`, ...more(lesson)]),
    );
  });
  return reportOf(
    result,
    entries.length === 0 && "No heuristics.",
    inTerminal(stack(...entries)),
    inMarkdown(bullets(entries)),
  );
}

function historyOf({ tags, evidence, contradicted_by, created, updated }: Lesson): Content[] {
  const cited = (label: string, items: Lesson["evidence"]) =>
    items.map(({ source, path, date }) => `${label}: ${path} (${source}, ${date})`);
  return [
    tags.length > 0 && `Tags: ${tags.join(", ")}`,
    ...cited("Evidence", evidence),
    ...cited("Contradicted by", contradicted_by),
    created && `Created: ${created}`,
    updated && `Updated: ${updated}`,
  ];
}
