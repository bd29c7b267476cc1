import { SignalboxError } from "../../system/errors.ts";
import { splitWords } from "../../text/words.ts";
import { createProgram } from "../program.ts";
import { EXTENSIONS } from "../reports.ts";

export interface CommandLine {
  /** The words that name the command, such as `scan plan`. */
  name: string[];
  rest: string[];
  /** The formats in which it can write report files. */
  reports: (keyof typeof EXTENSIONS)[];
  /** Whether it has annotations, and the line has chosen no format of its own. */
  annotates: boolean;
}

/** Reads the `command` input. No shell sees it. */
export function readCommandLine(line: string): CommandLine {
  const words = splitWords(line);
  if (!words?.length) {
    throw new SignalboxError("The command input is empty or has an unclosed quote. Write it as `check --since main`.");
  }
  let command = createProgram("");
  const name: string[] = [];
  for (const word of words) {
    const next = command.commands.find((one) => one.name() === word);
    if (!next) break;
    command = next;
    name.push(word);
  }
  const rest = words.slice(name.length);
  const option = (flag: string) => command.options.find(({ long }) => long === flag);
  const formats = option("--report-file") && !rest.includes("--plan") ? (option("--format")?.argChoices ?? []) : [];
  return {
    name,
    rest,
    reports: (Object.keys(EXTENSIONS) as CommandLine["reports"]).filter((format) => formats.includes(format)),
    annotates: formats.includes("github") && !rest.some((word) => /^--(?:json$|format(?:=|$))/.test(word)),
  };
}
