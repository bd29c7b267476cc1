import { Command, CommanderError } from "commander";
import { hasCode, SignalboxError } from "../system/errors.ts";
import { redact } from "../text/redact.ts";
import { oneLine, printable } from "../text/terminal.ts";
import { addCheckCommand } from "./commands/check.ts";
import { addHeuristicsCommand } from "./commands/heuristics.ts";
import { addJobsCommands } from "./commands/jobs.ts";
import { addMcpCommand } from "./commands/mcp.ts";
import { addPreflightCommand } from "./commands/preflight.ts";
import { addRecheckCommand } from "./commands/recheck.ts";
import { addRecoverCommand } from "./commands/recover.ts";
import { addReviewCommand } from "./commands/review.ts";
import { addRunsCommands } from "./commands/runs.ts";
import { addScanCommand } from "./commands/scan.ts";
import { addDoctorCommand, addHookCommand, addInitCommand } from "./commands/setup.ts";
import { addSkillExtCommand } from "./commands/skill-ext.ts";
import { addSpecsCommands } from "./commands/specs.ts";
import { EXIT } from "./output.ts";
import { suggestSubcommands } from "./typos.ts";

/** Each adds its commands to the program, and loads its job only when that command runs. */
export const commands: ((program: Command) => void)[] = [
  addCheckCommand,
  addRecheckCommand,
  addSpecsCommands,
  addReviewCommand,
  addScanCommand,
  addRecoverCommand,
  addPreflightCommand,
  addHeuristicsCommand,
  addSkillExtCommand,
  addRunsCommands,
  addJobsCommands,
  addInitCommand,
  addDoctorCommand,
  addHookCommand,
  addMcpCommand,
];

const EXAMPLES = `
Examples:
  signalbox check         find stale docs; needs no set-up, key or network
  signalbox init          write a config, and install the skills
  signalbox scan --help   a command's flags and examples`;

const GROUPS: Record<string, string[]> = {
  "Around recover:": ["preflight", "heuristics", "skill-ext"],
  "Work that asks a model:": ["runs", "resume", "jobs"],
  "Setting up:": ["init", "doctor", "hook", "mcp"],
};

export function createProgram(version: string): Command {
  const program = new Command("signalbox")
    .description("Guards each step of work done with coding agents.")
    .version(version, "--version")
    .option("-C <dir>", "run as if started in this folder")
    .configureOutput({ outputError: (message) => printError(message.replace(/^error: /, "").trim()) })
    .exitOverride();
  for (const add of commands) add(program);
  for (const command of program.commands) command.helpGroup(groupOf(command.name()));
  program.commandsGroup("Setting up:").helpCommand("help [command]", "explain a command");
  suggestSubcommands(program);
  return program.addHelpText("after", EXAMPLES);
}

function groupOf(name: string): string {
  return Object.keys(GROUPS).find((heading) => GROUPS[heading]?.includes(name)) ?? "Guards:";
}

export async function runProgram(args: string[], version: string): Promise<void> {
  // A reader such as `head` may close the pipe early. The exit code still tells the result.
  process.stdout.on("error", (error) => {
    if (!hasCode(error, "EPIPE")) throw error;
  });
  try {
    await createProgram(version).parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = error instanceof CommanderError ? error.exitCode : EXIT.couldNotRun;
    if (error instanceof SignalboxError) printError(error.message);
    else if (!(error instanceof CommanderError)) printBug(error);
  }
}

function printError(message: string): void {
  process.stderr.write(`Error: ${oneLine(redact(message))}\n`);
}

function printBug(error: unknown): void {
  const detail = error instanceof Error ? (error.stack ?? error.message) : String(error);
  process.stderr.write(`signalbox failed unexpectedly. Please report this:\n${printable(redact(detail))}\n`);
}
