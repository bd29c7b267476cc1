import { unique } from "../system/collections.ts";
import { withoutSecrets } from "../text/redact.ts";
import { printable } from "../text/terminal.ts";
import type { Evidence } from "./evidence/gather.ts";

/** Shorter lines, such as a command, say too little to be worth hiding. */
const TELLING_LENGTH = 20;

/**
 * The gate before a record or lesson. Our own sentences quote no error, but an answer from the user or a model may:
 * this takes out secrets, and every line of the tools' output.
 */
export function forTrackedFile(text: string, { errorOutput, preflight }: Evidence): string {
  const output = [
    errorOutput,
    ...(preflight?.systems.map((system) => (system.probe_ok === false ? system.probe_error : "")) ?? []),
  ];
  const lines = output
    .join("\n")
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => !/^[$>] /.test(line));
  const quotable = unique(lines.flatMap((line) => [line, line.replace(/^.*?(Error|ERR!|fatal|error)\w*:? /, "")]));
  return quotable
    .filter((line) => line.length >= TELLING_LENGTH)
    .reduce((result, line) => result.replaceAll(line, "[the error]"), printable(withoutSecrets(text)));
}
