import type { Command } from "commander";

/**
 * Commander suggests a subcommand only where the parent does nothing itself. Elsewhere it takes a misspelt one for an
 * argument too many, of the parent or of its default subcommand.
 */
export function suggestSubcommands(parent: Command): void {
  for (const command of parent.commands) suggestSubcommands(command);
  if (parent.commands.length === 0 || parent.registeredArguments.length > 0) return;
  const refuse = () => (parent as Command & { unknownCommand(): never }).unknownCommand();
  parent.hook("preSubcommand", (_parent, chosen) => {
    const [word = "-"] = parent.args;
    if (!word.startsWith("-") && ![chosen.name(), ...chosen.aliases()].includes(word)) refuse();
  });
  parent.allowExcessArguments().hook("preAction", (_parent, acting) => {
    if (acting === parent && parent.args.length > 0) refuse();
  });
}
