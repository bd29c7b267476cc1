import type { Command } from "commander";
import { redact } from "../../text/redact.ts";
import { printable } from "../../text/terminal.ts";
import { workingFolder } from "../output.ts";

export function addSkillExtCommand(program: Command): void {
  program
    .command("skill-ext")
    .description("read the project's standing instructions for a skill")
    .addHelpText("after", "\nExample:\n  signalbox skill-ext load --skill recover")
    .command("load")
    .description("print a skill's extensions, or __NONE__")
    .option("--skill <name>", "the skill (required)")
    .addHelpText("after", "\nExample:\n  signalbox skill-ext load --skill recover")
    .action(async ({ skill = "" }: { skill?: string }, command: Command) => {
      const { loadSkillExtensions } = await import("../../project/context-index/skill-extensions.ts");
      const text = await loadSkillExtensions(workingFolder(command), skill);
      process.stdout.write(text === null ? "__NONE__" : printable(redact(text)));
    });
}
