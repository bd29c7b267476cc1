import { z } from "zod";
import { SignalboxError } from "../system/errors.ts";
import type { AgentTool } from "./agent.ts";

const MOST_ISSUES = 8;

export function agentTool<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  run: (input: z.output<z.ZodObject<Shape>>) => Promise<string>,
): AgentTool {
  const input = z.object(shape);
  return { name, description, input, call: async (given) => run(parseInput(input, given)) };
}

export function parseInput<Input extends z.ZodObject>(schema: Input, given: unknown): z.output<Input> {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  throw new SignalboxError(`The tool's input does not match its schema (${describeIssues(parsed.error)}).`);
}

/** For the model that has to correct them. */
export function describeIssues({ issues }: z.ZodError): string {
  const listed = issues
    .slice(0, MOST_ISSUES)
    .map(({ path, message }) =>
      [z.core.toDotPath(path), message.replace(/^Invalid input: /, "")].filter(Boolean).join(": "),
    );
  return [...listed, ...(issues.length > MOST_ISSUES ? [`${issues.length - MOST_ISSUES} more`] : [])].join("; ");
}
