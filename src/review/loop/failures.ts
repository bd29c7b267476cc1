import { stripVTControlCharacters } from "node:util";

/** How the common test runners and compilers start the line that names one failure. */
const NAMES_A_FAILURE =
  /^(?:not ok\b(?!.*# TODO)|(?:--- )?FAIL(?:ED)?\b|ERROR\b|[✖✗×✕●] |\d+\) |rspec \S|Failed \S|\[ERROR\]|error(?:\[\w+\])?: |test .* FAILED$)|: error\b/;

/** Without what differs from run to run, or moves when lines are added: times, positions and ordinals. */
function steady(line: string): string {
  return line
    .replace(/^(not ok )\d+|^\d+(?=\) )/, "$1")
    .replace(/\d[\d.]* ?(?:[mµn]?s|sec(?:onds?)?)\b|(?<=duration_ms:? )[\d.]+|0x[\da-f]+/gi, "")
    .replace(/(?::\d+)+|\(\d+,\d+\)|(?<=\bline )\d+/g, "");
}

function linesOf(output: string): string[] {
  return stripVTControlCharacters(output)
    .split("\n")
    .map((line) => line.trim());
}

/** unittest ends with a count, which falls when a test is mended. */
const failuresIn = (output: string) =>
  linesOf(output)
    .filter((line) => NAMES_A_FAILURE.test(line) && !/^FAILED \(/.test(line))
    .map(steady);

/**
 * Compares two outputs of a command that failed both times. It is `unknown` when they differ and either names no
 * failure, since a crash can then hide behind a failure that was there before.
 */
export function compareFailures(before: string, after: string): "no-worse" | "worse" | "unknown" {
  const [old, now] = [failuresIn(before), failuresIn(after)];
  if (old.length === 0 || now.length === 0) {
    return linesOf(before).map(steady).join("\n") === linesOf(after).map(steady).join("\n") ? "no-worse" : "unknown";
  }
  const times = (lines: string[], line: string) => lines.filter((one) => one === line).length;
  return now.some((line) => times(now, line) > times(old, line)) ? "worse" : "no-worse";
}
