import { posix } from "node:path";
import { RecentCache } from "../../system/recent-cache.ts";
import { splitCommands } from "../../text/words.ts";

export type Check = "test" | "lint" | "build";

const CHECKS: [Check, RegExp][] = [
  ["test", /\b(tests?|pytest|jest|vitest|mocha|rspec|phpunit|nextest|unittest|tox|ctest|e2e)\b/],
  ["lint", /\b(\w*lint|ruff|flake8|clippy|biome|vet|mypy|pyright|tsc|typecheck|check)\b/],
  ["build", /\b(build|compile|make)\b/],
];

/** Programs whose arguments name files and words, so that `cat test.ts` runs no test. */
const LOOKS = /^(cat|head|tail|ls|cd|echo|printf|sed|perl|awk|wc|rm|mv|cp|mkdir|touch|git|gh|diff|sleep|test|\[)$/;
const SEARCHES = /^(rg|grep|egrep|ag|ack|find|fd)$/;
const VALUED_FLAG = /^(-[gtTABCem]|--(glob|type|include|exclude|exclude-dir|max-count))$/;

/** Each detector asks its own questions of the same line. */
const parsed = new RecentCache<string[][]>(8);

/** The command less what only shapes its output, so that two spellings of one command are equal. */
export function coreCommand(command: string): string {
  return command
    .replace(/\s+/g, " ")
    .replace(/ 2>(&1|\/dev\/null)/g, "")
    .replace(/( ?\| ?(tail|head|grep|cat|tee)\b[^|&;]*)+$/, "")
    .replace(/^ ?sleep \d+ ?(&&|;)/, "")
    .trim();
}

/** The words of each command in a line, less the variables set before it and what its output is piped to. */
function simpleCommands(line: string): readonly string[][] {
  return parsed.get(line, () =>
    splitCommands(line)
      .filter(({ isPiped }) => !isPiped)
      .map(({ words }) => {
        const program = words.findIndex(({ text }) => !/^\w+=/.test(text));
        return words.slice(Math.max(0, program)).map(({ text }) => text);
      }),
  );
}

export function checksRunBy(command: string): Check[] {
  const runs = simpleCommands(command.split("<<")[0] ?? "")
    .filter(([program = ""]) => !LOOKS.test(program) && !SEARCHES.test(program))
    .filter((words) => !/^(install|i|add|--version|version)$/.test(words[1] ?? ""))
    .map((words) =>
      words.slice(0, 4).filter((word, index) => index === 0 || word.startsWith("--") || !word.includes("/")),
    );
  return CHECKS.filter(([, names]) => runs.some((words) => names.test(words.join(" ")))).map(([check]) => check);
}

/** The program and its subcommand, such as `git push`, of the line's last command. */
export function programOf(command: string): string {
  const [program = "", next = ""] = simpleCommands(command).at(-1) ?? [];
  return /^[a-z][\w:-]*$/.test(next) ? `${posix.basename(program)} ${next}` : posix.basename(program);
}

/** The kinds of work that a line does: its checks, or else its program. `python3` is another spelling of `python`. */
export function familiesOf(command: string): string[] {
  const checks = checksRunBy(command);
  return checks.length > 0 ? checks : [programOf(command).replace(/^([a-z]+)[\d.]+/, "$1")];
}

/** The line does more than look at files, move them or keep them in git, and so may put code to the test. */
export function runsSomething(command: string): boolean {
  const programs = simpleCommands(command.split("<<")[0] ?? "").map(([program = ""]) => program);
  return programs.some((program) => !LOOKS.test(program) && !SEARCHES.test(program));
}

/** The files that a line rewrites with `sed -i` or `perl -i`. */
export function editedInPlace(command: string): string[] {
  return simpleCommands(command.split("<<")[0] ?? "")
    .filter(([program = "", ...rest]) => /^(sed|perl)$/.test(program) && rest.some((word) => /^-[pE]?i/.test(word)))
    .flatMap((words) => words.slice(-1));
}

export function discardsEdits(command: string): boolean {
  return simpleCommands(command).some(
    ([git, verb = ""]) => git === "git" && /^(checkout|restore|reset|revert|stash)$/.test(verb),
  );
}

/** The line only asks a program about itself, or has it run a snippet. Its success says nothing of the work. */
export function isSideLook(command: string): boolean {
  const [program = "", flag = ""] = simpleCommands(command).at(-1) ?? [];
  const runsSnippet = /^(node|python[\d.]*|ruby)$/.test(program) && /^-[cep]$/.test(flag);
  return runsSnippet || (/^(--version|--help|-[vVh])$/.test(flag) && coreCommand(command).endsWith(flag));
}

/** The files and folders that a line names, each by its last part. */
export function targetsOf(command: string): string[] {
  return simpleCommands(command)
    .filter(([program]) => program !== "cd")
    .flatMap((words) => words.slice(1))
    .filter((word) => !word.startsWith("-") && /\/|\.[a-z]{1,4}$/.test(word))
    .map((path) => posix.basename(path.replace(/::.*|\/?\.{3}$/, "")))
    .filter((name) => /\w/.test(name) && !/[*>]/.test(name));
}

export function commits(command: string): boolean {
  return simpleCommands(command).some((words) => words[0] === "git" && words.includes("commit"));
}

/** What a line that only searches or reads is looking for, else null. */
export function soughtBy(command: string): { pattern: string; isPath: boolean } | null {
  const [only, ...more] = simpleCommands(coreCommand(command)).filter(
    ([program]) => !/^(cd|echo|true)$/.test(program ?? ""),
  );
  if (!only || more.length > 0) return null;
  const [program = "", ...rest] = only[0] === "git" && only[1] === "grep" ? only.slice(1) : only;
  const operands = rest.filter((word, index) => {
    const flag = rest[index - 1] ?? "";
    return !word.startsWith("-") && (flag === "-e" || !VALUED_FLAG.test(flag));
  });
  if (/^(cat|ls|head|sed)$/.test(program)) return { pattern: operands.at(-1) ?? "", isPath: true };
  if (!SEARCHES.test(program)) return null;
  const named = rest[rest.findIndex((word) => /^-i?(name|path)$/.test(word)) + 1];
  return { pattern: (program === "find" ? named : operands[0]) ?? "", isPath: false };
}
