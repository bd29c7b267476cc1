import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import manifest from "../../package.json" with { type: "json" };
import { defineCommand } from "../commands/command.ts";
import { openAgent } from "../runs/dispatcher.ts";
import { type AgentOptions, agentOptions } from "../runs/options.ts";
import { resolveSettings } from "../runs/settings.ts";
import { SignalboxError } from "../system/errors.ts";
import { amended } from "../system/options.ts";
import { STOP_SIGNALS } from "../terminal/follow.ts";
import { EXIT, inform } from "../terminal/print.ts";
import { jobTools } from "./job-tools.ts";
import { LiveRuns } from "./live-runs.ts";
import { readingTools } from "./reading-tools.ts";
import { runTools } from "./run-tools.ts";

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

const INSTRUCTIONS = `signalbox checks work against this repository's history. Call recheck before you start on an issue, \
show_specs and list_lessons before you edit a file, diagnose when a task is stuck, and check and start_review when you \
are done. A result whose "complete" is false is never clean. No tool changes the code or writes to GitHub.`;

/** Serves one repository on stdin and stdout until the client leaves. Runs under way are then interrupted. */
export async function serve(folder: string, version: string, chosen: AgentOptions): Promise<void> {
  const cwd = resolve(folder);
  if (!(await stat(cwd).catch(() => null))?.isDirectory()) {
    throw new SignalboxError(`${cwd} is not a folder. Name a git repository with -C.`);
  }
  // No model is paid behind the client's back: without a flag that names one, the client answers the jobs.
  const options = { ...chosen, agent: chosen.agent ?? (chosen.agentCommand === undefined ? "host" : "command") };
  if (options.agent !== "host") await openAgent(await resolveSettings(options, {}, cwd, () => {}));

  const runs = new LiveRuns(options);
  const server = new McpServer({ name: "signalbox", version }, { instructions: INSTRUCTIONS });
  for (const register of [...readingTools, ...runTools, ...jobTools]) register(server, { cwd, runs });
  const left = new Promise((resolve) => {
    process.stdin.once("end", resolve).once("error", resolve);
    for (const name of STOP_SIGNALS) process.once(name, resolve);
  });
  await server.connect(new StdioServerTransport());
  await left;
  await runs.close();
  await server.close();
  process.stdin.destroy();
}
