import type { Command } from "commander";
import { SignalboxError } from "../../system/errors.ts";
import { workingFolder } from "../output.ts";
import { addRunOptions, agentOptionsOf, type RunFlags } from "../run-flags.ts";

const EXAMPLES = `
Examples:
  claude mcp add signalbox -- signalbox mcp
  codex mcp add signalbox -- signalbox mcp
  signalbox -C /path/to/repo mcp --agent claude --max-cost 5`;

export function addMcpCommand(program: Command): void {
  const command = addRunOptions(program.command("mcp"))
    .description("serve the jobs as MCP tools on stdio")
    .addHelpText("after", EXAMPLES)
    .action(async (flags: RunFlags) => {
      if (flags.detach) throw new SignalboxError("A server lives as long as its client. Leave out --detach.");
      if (process.stdin.isTTY) process.stderr.write("signalbox: waiting for an MCP client on stdin. Ctrl-C stops.\n");
      const { serve } = await import("../../mcp/server.ts");
      await serve(workingFolder(command), program.version() ?? "", agentOptionsOf(flags));
    });
  for (const option of command.options) {
    if (option.long === "--agent")
      option.description = "claude, codex, api, command or host (default: host, the client)";
    if (option.long === "--detach") option.hideHelp();
  }
}
