import manifest from "../../package.json" with { type: "json" };
import { defineCommand } from "../commands/command.ts";
import { agentOptions } from "../runs/options.ts";
import { amended } from "../system/options.ts";
import { EXIT, inform } from "../terminal/print.ts";
import { serve } from "./server.ts";

const mcpCommand = defineCommand({
  name: "mcp",
  examples: [
    "claude mcp add signalbox -- signalbox mcp",
    "codex mcp add signalbox -- signalbox mcp",
    "-C /path/to/repo mcp --agent claude --max-cost 5",
  ],
  options: {
    ...agentOptions,
    agent: amended(agentOptions.agent, { help: "claude, codex, api, command or host (default: host, the client)" }),
    detach: amended(agentOptions.detach, { hidden: true }),
  },
  conflicts: ({ detach }) => [detach && "A server lives as long as its client. Leave out --detach."],
  async attend({ cwd, ...chosen }) {
    if (process.stdin.isTTY) inform("waiting for an MCP client on stdin. Ctrl-C stops.");
    await serve(cwd, manifest.version, chosen);
    return EXIT.clean;
  },
});

export const commands = [mcpCommand];
