import { isAbsolute, resolve } from "node:path";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult, ToolAnnotations } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { openRepository } from "../git/repository.ts";
import { messageOf, SignalboxError } from "../system/errors.ts";
import { isInside } from "../system/files.ts";
import type { OptionShape } from "../system/options.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { realPathOrNull } from "../system/state-folder.ts";
import { redact, redactedJson } from "../text/redact.ts";
import type { LiveRuns } from "./live-runs.ts";

/** What a server's tools share. None of it can be chosen by a tool's caller. */
export interface Served {
  cwd: string;
  runs: LiveRuns;
}

/** One call of a tool. */
export interface Call {
  signal: AbortSignal;
  onProgress(event: { message: string }): void;
}

interface ToolDefinition<Input extends z.ZodRawShape> {
  name: string;
  title: string;
  description: string;
  input: Input;
  /** The fields that a caller needs most. A result may have more. */
  output: z.ZodRawShape;
  hints: Required<Pick<ToolAnnotations, "readOnlyHint" | "openWorldHint">> & ToolAnnotations;
  run(input: z.output<z.ZodObject<Input>>, served: Served, call: Call): Promise<object>;
}

export type ToolRegistration = (server: McpServer, served: Served) => void;

export const outcomeFields = {
  complete: z.boolean().describe("False when something could not be checked. Never report that as clean."),
  ...outcomeSchema.pick({ not_checked: true, warnings: true }).shape,
};

/** A list of objects whose fields the tool's description names. */
export const rows = z.array(z.looseObject({}));

/** Options of a command that its tool takes too, with their checks and their help. */
export function optionsOf<Shape extends OptionShape, Key extends keyof Shape>(
  { options }: { options: Shape },
  ...keys: Key[]
) {
  return Object.fromEntries(keys.map((key) => [key, options[key]])) as Pick<Shape, Key>;
}

export function defineMcpTool<Input extends z.ZodRawShape>(tool: ToolDefinition<Input>): ToolRegistration {
  const { name, title, description, hints } = tool;
  // A misspelt argument that was dropped in silence would widen the work.
  const inputSchema: z.ZodType = z.strictObject(tool.input);
  const outputSchema = z.looseObject(tool.output);
  const annotations = { destructiveHint: false, ...hints };
  return (server, served) => {
    server.registerTool(name, { title, description, inputSchema, outputSchema, annotations }, async (input, extra) => {
      const progressToken = extra._meta?.progressToken;
      let progress = 0;
      const onProgress = ({ message }: { message: string }) => {
        if (progressToken === undefined) return;
        const params = { progressToken, progress: ++progress, message: redact(message) };
        extra.sendNotification({ method: "notifications/progress", params }).catch(() => {});
      };
      return tool.run(input as never, served, { signal: extra.signal, onProgress }).then(asResult, asError);
    });
  };
}

function asResult(value: object): CallToolResult {
  const text = redactedJson(value);
  return { content: [{ type: "text", text }], structuredContent: JSON.parse(text) };
}

function asError(error: unknown): CallToolResult {
  const text = error instanceof SignalboxError ? error.message : `signalbox failed unexpectedly: ${messageOf(error)}`;
  return { content: [{ type: "text", text: redact(text) }], isError: true };
}

/** Clients run read-only tools without asking, so a file that one would quote must be the repository's own. */
export async function requireOwnFiles(cwd: string, ...paths: (string | undefined)[]): Promise<void> {
  const root = realPathOrNull((await openRepository(cwd)).root) ?? cwd;
  for (const path of paths) {
    const real = path ? realPathOrNull(isAbsolute(path) ? path : resolve(cwd, path)) : null;
    if (real && !isInside(root, real)) {
      throw new SignalboxError(`${path} is outside the repository. Name a file inside it, or give its text.`);
    }
  }
}
