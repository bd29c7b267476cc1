import { stripVTControlCharacters } from "node:util";
import { unique } from "../system/collections.ts";

const TELLING =
  /error|\bERR\b|fail|fatal|panic|exception|assert|expect|received|actual|\b(got|want)\b|denied|refused|not found|no such|cannot|could not|unable|invalid|undefined|timed out|[✗✕×●]|^E |\.\w+:\d+/i;
const PASSING = /^(ok\b|PASS|--- (PASS|SKIP)|=== |[✓✔√]|at |Exit code \d+$)|\b0 (errors?|fail\w*)\b/;

/** What differs between two runs of one failure. Other numbers stay: "got 4" and then "got 5" is progress. */
const INCIDENTAL: [RegExp, string][] = [
  [/\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d[:_]\d\d[:_]\d\d[\d._]*Z?)?|\b\d\d:\d\d:\d\d[\d.]*/g, "<time>"],
  [/\b\d+(?:\.\d+)? ?(?:ms|µs|ns|s|m|seconds?)\b/g, "<duration>"],
  [/\b0x[\da-f]+|\b(?=[a-f-]*\d)[\da-f][\da-f-]{6,}\b/gi, "<id>"],
  [/(?:\/private)?\/(?:tmp|var\/folders)\/[^\s"':]*/g, "<temporary>"],
  [
    /(?<=\.\w{1,5})(?::\d+){1,2}|(?<=\.\w{1,5})\(\d+,\d+\)|\b(?:line|pid|goroutine|attempt)[ =]\d+|(?<=\(node):\d+/gi,
    "",
  ],
];

function linesOf(output: string): string[] {
  return stripVTControlCharacters(output)
    .split(/[\r\n]+/)
    .map((line) => line.trim().slice(0, 400))
    .filter((line) => line && !PASSING.test(line));
}

/** The same for two runs that failed in the same way, whatever their times, ids and line numbers. */
export function failureSignature(output: string): string {
  const lines = linesOf(output);
  // The detail of a failure often stands on the line below the one that announces it.
  const telling = lines.filter((line, index) => TELLING.test(line) || TELLING.test(lines[index - 1] ?? ""));
  return unique((telling.length > 0 ? telling : lines).map(withoutIncidentals))
    .sort()
    .join("\n");
}

export function withoutIncidentals(line: string): string {
  return INCIDENTAL.reduce((text, [incidental, mark]) => text.replace(incidental, mark), line);
}

/** The one line that best says what went wrong. */
export function failureHeadline(output: string): string {
  const lines = linesOf(output).filter((line) => !/^(hint|help|note):/.test(line));
  const specific = /\w*error\b[^:]{0,20}: \S|^--- FAIL|^FAILED |^FAIL .*[>›]|^(fatal|panic): |\.\w+:\d+(:\d+)?: /i;
  return (
    lines.find((line) => specific.test(line)) ?? lines.find((line) => TELLING.test(line)) ?? lines[0] ?? "no output"
  );
}

/** Whether the output of a test, lint or build run reports a failure. A pipe to `tail` hides its exit code. */
export function reportsFailure(output: string): boolean {
  return /^\s*(--- FAIL|FAIL(ED)?\b|npm (ERR!|error)|error(\[\w+\]| TS\d+)?:)|\b[1-9]\d* (failed|failing)\b|: error TS\d+|ERROR task failed/m.test(
    stripVTControlCharacters(output),
  );
}
