import { commandsOf } from "../../commands/table.ts";
import { extensionOf, type Format } from "../../report/render.ts";
import { SignalboxError } from "../../system/errors.ts";
import { formatsOf } from "../../terminal/print.ts";
import { splitWords } from "../../text/words.ts";

export interface CommandLine {
  /** The words that name the command, such as `scan plan`. */
  name: string[];
  rest: string[];
  /** The formats in which it can write report files. */
  reports: Format[];
  /** Whether it has annotations, and the line has chosen no format of its own. */
  annotates: boolean;
}

/** Reads the `command` input. No shell sees it. */
export async function readCommandLine(line: string): Promise<CommandLine> {
  const words = splitWords(line);
  if (!words?.length) {
    throw new SignalboxError("The command input is empty or has an unclosed quote. Write it as `check --since main`.");
  }
  // The row with the longest name that the line has: `scan plan` or `review --plan`, before `scan` or `review`.
  const isOnLine = (word: string, index: number) =>
    word.startsWith("--") ? words.includes(word) : words[index] === word;
  const [command] = (await commandsOf(words[0] ?? ""))
    .filter((row) => row.name.split(" ").every(isOnLine))
    .sort((a, b) => b.name.length - a.name.length);
  const name = command?.name.split(" ").filter((word) => !word.startsWith("--")) ?? [];
  const rest = words.slice(name.length);
  const formats = command?.formats ? formatsOf(command) : [];
  return {
    name,
    rest,
    reports: formats.filter(extensionOf),
    annotates: formats.includes("github") && !rest.some((word) => /^--(?:json$|format(?:=|$))/.test(word)),
  };
}
