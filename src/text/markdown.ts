import { oneLine } from "./terminal.ts";

/** Outside text as one line of Markdown that renders as itself, and mentions nobody on GitHub. */
export function markdownText(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]<>|~&!$]/g, "\\$&")
    .replace(/^(\s*)([#+=-])/, "$1\\$2")
    .replace(/@(?=\w)/g, "@\u200b");
}

export function markdownCode(text: string): string {
  const line = oneLine(text);
  const longestRun = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longestRun + 1);
  return longestRun > 0 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** A fenced block that nothing in the text can close. */
export function codeBlock(text: string, language = ""): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${language}\n${text.replace(/\n$/, "")}\n${fence}`;
}

export const jsonBlock = (value: unknown) => codeBlock(JSON.stringify(value, null, 2), "json");

/** The cells are Markdown already. A pipe ends a cell even inside a code span, so it is escaped here. */
export function markdownTable(header: string[], rows: string[][]): string {
  const row = (cells: string[]) => `| ${cells.map((cell) => cell.replace(/(?<!\\)\|/g, "\\|")).join(" | ")} |`;
  return [row(header), row(header.map(() => "-")), ...rows.map(row)].join("\n");
}

/** Joins the blocks that are not empty, with a blank line between them. */
export function blocks(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
