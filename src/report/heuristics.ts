import type { Lesson } from "../project/lessons.ts";
import type { HeuristicsResult } from "../recover/heuristics.ts";
import { markdownCode, markdownText } from "../text/markdown.ts";
import { oneLine } from "../text/terminal.ts";
import { blocks } from "./outcome.ts";
import type { Painter } from "./paint.ts";

const NONE = "No heuristics.";

/** The views of a list. With `history`, each entry also shows its evidence and dates. */
export function heuristicsViews(history: boolean) {
  return {
    text({ heuristics }: HeuristicsResult, paint: Painter): string {
      const entry = (lesson: Lesson) => [
        `${paint("bold", oneLine(lesson.id))} ${paint("dim", `(${standing(lesson)})`)}`,
        `  ${oneLine(lesson.title)}`,
        ...details(lesson, history).map(([label, value]) => `  ${label}: ${oneLine(value)}`),
      ];
      return blocks(...heuristics.map((lesson) => entry(lesson).join("\n"))) || NONE;
    },
    markdown({ heuristics }: HeuristicsResult): string {
      const entry = (lesson: Lesson) => [
        `- **${markdownText(lesson.title)}** ${markdownCode(lesson.id)} (${markdownText(standing(lesson))})`,
        ...details(lesson, history).map(([label, value]) => `  - ${label}: ${markdownText(value)}`),
      ];
      return heuristics.flatMap(entry).join("\n") || NONE;
    },
  };
}

function standing({ scope, confidence, tentative }: Lesson): string {
  return `scope: ${scope}, confidence: ${confidence}${tentative ? ", tentative" : ""}`;
}

function details(lesson: Lesson, history: boolean): [string, string][] {
  const cited = (label: string, items: Lesson["evidence"]) =>
    items.map(({ source, path, date }): [string, string] => [label, `${path} (${source}, ${date})`]);
  const advice: [string, string][] = [
    ["Do", lesson.pattern],
    ["Avoid", lesson.anti_pattern ?? ""],
  ];
  const past: [string, string][] = [
    ["Tags", lesson.tags.join(", ")],
    ...cited("Evidence", lesson.evidence),
    ...cited("Contradicted by", lesson.contradicted_by),
    ["Created", lesson.created ?? ""],
    ["Updated", lesson.updated ?? ""],
  ];
  return [...advice, ...(history ? past : [])].filter(([, value]) => value);
}
