import { z } from "zod";
import type { AgentTool } from "../agents/agent.ts";
import { agentTool, parseInput } from "../agents/tool.ts";
import type { ProcessResult } from "../system/process.ts";
import type { Checkout } from "./checkout.ts";
import type { Workspace } from "./workspace.ts";

interface ToolDefinition<Input extends z.ZodObject, Context> {
  name: string;
  description: string;
  input: Input;
  /** May run in another process than the workflow, so it depends on nothing but its arguments. */
  run(input: z.output<Input>, context: Context, workspace: Workspace): Promise<string>;
}

/** A helper that a model may call while it works, such as one that tries a probe. List it in `Workflow.tools` too. */
export interface Tool<Context = never> {
  name: string;
  /** The tool for one job. `context` is JSON data. */
  offer(context: Context): OfferedTool;
}

export interface OfferedTool {
  name: string;
  description: string;
  input: z.ZodObject;
  context: unknown;
  call(input: unknown, workspace: Workspace): Promise<string>;
}

export function defineTool<Input extends z.ZodObject, Context>(tool: ToolDefinition<Input, Context>): Tool<Context> {
  const { name, description, input } = tool;
  return {
    name,
    offer: (context) => ({
      name,
      description,
      input,
      context,
      call: async (given, workspace) => tool.run(parseInput(input, given), context, workspace),
    }),
  };
}

const SHOWN_OUTPUT = 20_000;

/** For backends whose model has no shell of its own. */
export function shellTool(workspace: Workspace, checkout: Checkout, readOnly: boolean): AgentTool {
  const files = readOnly ? "The files are read-only; write to $TMPDIR." : "Only the checkout can be written.";
  const description = `Runs a shell command at the top of the checkout, with no network. ${files}`;
  return agentTool("run_command", description, { command: z.string() }, async ({ command }) =>
    describeResult(await workspace.exec(checkout, command, { readOnly })),
  );
}

/** How a command ended and the last of what it printed, for a model to read. */
export function describeResult({ status, code, stdout, stderr }: ProcessResult): string {
  const ending = status === "timeout" ? "Timed out." : code === null ? "Did not finish." : `Exit code ${code}.`;
  const end = (text: string) => (text.length > SHOWN_OUTPUT ? `…${text.slice(-SHOWN_OUTPUT)}` : text);
  return [ending, stdout && `stdout:\n${end(stdout)}`, stderr && `stderr:\n${end(stderr)}`].filter(Boolean).join("\n");
}
