import { CommanderError, Command as Parser } from "commander";
import { commandsOf, type Entry, SETTING_UP, table } from "../commands/table.ts";
import { hasCode, SignalboxError } from "../system/errors.ts";
import { EXIT } from "../terminal/print.ts";
import { redact } from "../text/redact.ts";
import { oneLine, printable } from "../text/terminal.ts";
import { addCommands, type Call, examplesText, perform } from "./calls.ts";

/** The other doors stand above the table, so their commands are listed here. */
const DOORS: Record<string, Entry> = {
  hook: {
    summary: "guard an agent at work; reads its hook's event on stdin",
    group: SETTING_UP,
    load: () => import("../hooks/command.ts"),
  },
  mcp: {
    summary: "serve the commands as MCP tools on stdio",
    group: SETTING_UP,
    load: () => import("../mcp/server.ts"),
  },
};

const EXAMPLES = [
  "check         find stale docs; needs no set-up, key or network",
  "init          write a config, and install the skills",
  "scan --help   a command's flags and examples",
];

/** A parser for these arguments. Only the commands that they name are loaded; the others are just listed. */
export async function createProgram(args: string[], version: string, act: (call: Call) => unknown): Promise<Parser> {
  const program = new Parser("signalbox")
    .description("Guards each step of work done with coding agents.")
    .version(version, "--version")
    .option("-C <dir>", "run as if started in this folder")
    .configureOutput({ outputError: (message) => printError(message.replace(/^error: /, "").trim()) })
    .addHelpText("after", examplesText(EXAMPLES))
    .exitOverride();
  const entries = { ...table, ...DOORS };
  for (const [word, { summary, group = "Guards:" }] of Object.entries(entries)) {
    const parser = program.command(word).description(summary).helpGroup(group);
    if (args.includes(word)) addCommands(parser, await commandsOf(word, entries), act);
  }
  program.commandsGroup(SETTING_UP).helpCommand("help [command]", "explain a command");
  suggestSubcommands(program);
  return program;
}

/**
 * Commander suggests a subcommand only where the parent does nothing itself. Elsewhere it takes a misspelt one for an
 * argument too many, of the parent or of its default subcommand.
 */
function suggestSubcommands(parent: Parser): void {
  for (const command of parent.commands) suggestSubcommands(command);
  if (parent.commands.length === 0 || parent.registeredArguments.length > 0) return;
  const refuse = () => (parent as Parser & { unknownCommand(): never }).unknownCommand();
  parent.hook("preSubcommand", (_parent, chosen) => {
    const [word = "-"] = parent.args;
    if (!word.startsWith("-") && ![chosen.name(), ...chosen.aliases()].includes(word)) refuse();
  });
  parent.allowExcessArguments().hook("preAction", (_parent, acting) => {
    if (acting === parent && parent.args.length > 0) refuse();
  });
}

export async function runProgram(args: string[], version: string): Promise<void> {
  // A reader such as `head` may close the pipe early. The exit code still tells the result.
  process.stdout.on("error", (error) => {
    if (hasCode(error, "EPIPE")) return;
    if (!hasCode(error, "ENOSPC", "EDQUOT")) throw error;
    printError("The output cannot be written, since its disk is full. Free some space, or send it elsewhere.");
    process.exit(EXIT.couldNotRun);
  });
  try {
    const program = await createProgram(args, version, async (call) => {
      process.exitCode = await perform(call);
    });
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = error instanceof CommanderError ? error.exitCode : EXIT.couldNotRun;
    if (error instanceof CommanderError) return;
    const told = (await import("../system/full-disk.ts")).asFullDisk(error) ?? error;
    if (told instanceof SignalboxError) printError(told.message);
    else printBug(told);
  }
}

function printError(message: string): void {
  process.stderr.write(`Error: ${oneLine(redact(message))}\n`);
}

function printBug(error: unknown): void {
  const detail = error instanceof Error ? (error.stack ?? error.message) : String(error);
  process.stderr.write(`signalbox failed unexpectedly. Please report this:\n${printable(redact(detail))}\n`);
}
