import type { AcceptResult } from "../specs/accept.ts";
import { markdownCode } from "../text/markdown.ts";
import { oneLine } from "../text/terminal.ts";
import { blocks, notCheckedMarkdown, notCheckedText } from "./outcome.ts";
import type { Painter } from "./paint.ts";

function acceptLines({ accepted, unchanged }: AcceptResult, show: (id: string) => string): string[] {
  return [
    ...accepted.map((id) => `Accepted ${show(id)}, until its code changes again.`),
    ...unchanged.map((id) => `${show(id)} has no drift to accept.`),
  ];
}

export const acceptViews = {
  text: (result: AcceptResult, paint: Painter) =>
    blocks(acceptLines(result, oneLine).join("\n"), notCheckedText(result, paint)),
  markdown: (result: AcceptResult) => blocks(...acceptLines(result, markdownCode), notCheckedMarkdown(result)),
};
