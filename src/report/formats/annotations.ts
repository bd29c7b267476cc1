import type { Outcome } from "../../system/outcome.ts";
import { count, printable } from "../../text/terminal.ts";
import type { Alert } from "../alert.ts";
import type { Report } from "../report.ts";

const COMMANDS = { error: "error", warning: "warning", note: "notice" } as const;

/** GitHub Actions workflow commands. What was not checked comes first, since GitHub shows only ten of each level. */
export function render({ command, alerts = [], outcome }: Report): string {
  const total = `signalbox ${command}: ${count(alerts.length, "finding")}${outcome.complete ? "" : ", and incomplete"}.`;
  return [...notCheckedAnnotations(outcome), ...alerts.map(annotate), total].join("\n");
}

export function notCheckedAnnotations({ not_checked }: Outcome): string[] {
  return not_checked.map(({ what, why }) => workflowCommand("error", { title: "Not checked" }, `${what}: ${why}`));
}

function annotate({ rule, level, message, place }: Alert): string {
  const { file, line, endLine, column } = place ?? {};
  return workflowCommand(COMMANDS[level], { file, line, endLine, col: column, title: rule.title }, message);
}

/** One line, whatever the values hold, so that no text can start a command of its own. */
export function workflowCommand(
  name: string,
  properties: Record<string, string | number | null | undefined>,
  message: string,
): string {
  const given = Object.entries(properties).flatMap(([key, value]) =>
    value === null || value === undefined ? [] : `${key}=${percentEncoded(String(value), /[%\n:,]/g)}`,
  );
  return `::${name}${given.length > 0 ? ` ${given.join(",")}` : ""}::${percentEncoded(message, /[%\n]/g)}`;
}

function percentEncoded(text: string, special: RegExp): string {
  return printable(text).replace(special, encodeURIComponent);
}
