import type { Outcome } from "../system/outcome.ts";
import { markdownText } from "../text/markdown.ts";
import { oneLine } from "../text/terminal.ts";
import type { Painter } from "./paint.ts";

/** The "Not checked" block of a text report; empty when the result is complete. */
export function notCheckedText({ not_checked }: Outcome, paint: Painter): string {
  if (not_checked.length === 0) return "";
  const rows = not_checked.map(({ what, why }) => `  ${oneLine(what)}: ${oneLine(why)}`);
  return [paint("yellow", "Not checked:"), ...rows].join("\n");
}

export function notCheckedMarkdown({ not_checked }: Outcome): string {
  if (not_checked.length === 0) return "";
  const rows = not_checked.map(({ what, why }) => `- ${markdownText(what)}: ${markdownText(why)}`);
  return ["### Not checked", "", ...rows].join("\n");
}

export { blocks } from "../text/markdown.ts";
