import { stripVTControlCharacters } from "node:util";
import { truncate } from "../text/terminal.ts";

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

/** Why a command failed. */
export interface Cause {
  /** The line of its output that says it best. */
  line: string;
  /** Set when the fault lies in what the sandbox offers, and not in the code. */
  environment_remedy: string | null;
}

const SHOW_IT = "If it is installed, add its folder to sandbox.readable in your own config";
const INSTALL = "Install the project's dependencies, or set commands.setup";

const ENVIRONMENT_FAULTS: [RegExp, remedy: string][] = [
  [/cannot find GOROOT|GOROOT.*(?:not set|trimmed)|is not in (?:std|GOROOT).*\bunsafe\b|no such tool "/, SHOW_IT],
  [/error while loading shared libraries|Library not loaded|No module named 'encodings'|bad interpreter/, SHOW_IT],
  [
    /^(?:\S*sh|make(?:\[\d+\])?|\S*env): .*(?:not found|No such file or directory)$/,
    `Install that program. ${SHOW_IT}`,
  ],
  [/executable file not found in \$PATH|C compiler ".*" not found|requires cgo/, `Install that program. ${SHOW_IT}`],
  [/Cannot find (?:module|package) '(?![./#]|@\/|\w:)|No module named '?\w+'?$|PackageNotFoundError: /, INSTALL],
  [/GOPROXY=off|GOFLAGS=-mod=|toolchain not available|offline mode|--offline was specified/, INSTALL],
  [
    /EAI_AGAIN|ENOTFOUND|ENETUNREACH|[Nn]etwork is unreachable|failure in name resolution|Could not resolve host|dial (?:tcp|udp):? (?:lookup|\S+:53)/,
    "The sandbox has no network. Download what it needs beforehand, or with commands.setup and --setup-network",
  ],
  [
    /\bEROFS\b|[Rr]ead-only file system/,
    "Only the checkout, HOME and TMPDIR can be written. Point the command at one of them",
  ],
  [/\bENOSPC\b|[Nn]o space left on device/, "Free some space"],
];

/** Lines in which a test runner names a test that failed. If tests ran and failed, the environment was good enough. */
const FAILED_TEST = /^(?:--- FAIL: |FAILED \S+::|FAIL: test|test \S+ \.\.\. FAILED$)|\bAssertionError\b/;

const COMPILER_ERROR = /^\S+\.go:\d+:\d+: |\berror TS\d+: |^E {3}\w*(?:Import|Syntax|Name)Error: /;

/** make and package managers end by saying that what they ran has failed, which tells nothing. */
const RUNNERS_EPILOGUE =
  /^make(?:\[\d+\])?: \*\*\* \[|^npm (?:ERR!|error) (?:code|path|command|Lifecycle)|ELIFECYCLE|^error Command failed/;

export function compilerErrorsIn(output: string): number {
  return linesOf(output).filter((line) => COMPILER_ERROR.test(line) || /^error\[E\d+\]|^SyntaxError: /.test(line))
    .length;
}

export function findCause(output: string): Cause {
  const said = linesOf(output).flatMap((line) => truncate(line.slice(0, 1000), 200) || []);
  const lines = said.filter((line) => !RUNNERS_EPILOGUE.test(line));
  const first = (pattern: RegExp) => lines.find((line) => pattern.test(line));
  for (const [sign, remedy] of first(FAILED_TEST) ? [] : ENVIRONMENT_FAULTS) {
    const line = first(sign);
    if (line) return { line, environment_remedy: remedy };
  }
  const telling = [COMPILER_ERROR, NAMES_A_FAILURE, /\b(?:[A-Za-z]*Error|error|panic)\b/].map(first).find(Boolean);
  return { line: telling ?? lines.at(-1) ?? said.at(-1) ?? "", environment_remedy: null };
}
