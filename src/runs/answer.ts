import type { z } from "zod";
import { MAX_ANSWER_BYTES } from "../agents/agent.ts";
import { describeIssues } from "../agents/tool.ts";

export type ParsedAnswer<Answer> = { answer: Answer } | { problem: string };

/** An empty object, or a brace with a first key. Prose about code has many other braces. */
const OBJECT_START = /\{\s*(\}|"[^"\n`{]{1,200}"\s*:)/g;
const MOST_CANDIDATES = 200;

/** Finds the answer in what an agent wrote: bare, in a code fence or amid prose. Of several that fit, the last counts. */
export function readAnswer<Answer>(text: string, schema: z.ZodType<Answer>): ParsedAnswer<Answer> {
  if (Buffer.byteLength(text) > MAX_ANSWER_BYTES) {
    return { problem: `the answer is larger than ${MAX_ANSWER_BYTES / 1_000_000} MB` };
  }
  if (!text.trim()) return { problem: "the answer is empty" };
  if (/^\s*(```\w*\s*)?\[\s*\{/.test(text)) return { problem: "the answer is a list, and must be one object" };
  const { objects, cutOff } = topLevelObjects(text);
  // What comes before a cut-off object is a draft or an example, and must not pass for the answer.
  if (cutOff) return { problem: "the answer is cut off before its JSON object ends" };
  let longest = { length: 0, problem: "the answer holds no JSON object" };
  for (const source of objects.slice(-MOST_CANDIDATES).reverse()) {
    const reading = readObject(source, schema);
    if ("answer" in reading) return reading;
    if (source.length > longest.length) longest = { length: source.length, problem: reading.problem };
  }
  return { problem: longest.problem };
}

function readObject<Answer>(source: string, schema: z.ZodType<Answer>): ParsedAnswer<Answer> {
  let value: unknown;
  try {
    value = JSON.parse(source);
  } catch (error) {
    return { problem: `the answer is not valid JSON (${(error as Error).message})` };
  }
  const parsed = schema.safeParse(value);
  if (parsed.success) return { answer: parsed.data };
  return { problem: `the answer does not match the schema (${describeIssues(parsed.error)})` };
}

function topLevelObjects(text: string): { objects: string[]; cutOff: boolean } {
  const objects: string[] = [];
  const starts = new RegExp(OBJECT_START);
  for (let start = starts.exec(text); start; start = starts.exec(text)) {
    const { end, closed } = scanObject(text, start.index);
    if (closed) objects.push(text.slice(start.index, end));
    else if (!text.slice(end).replace(/`/g, "").trim()) return { objects, cutOff: true };
    starts.lastIndex = end;
  }
  return { objects, cutOff: false };
}

/** Stops at the matching brace, or at a backtick outside a string: that is prose which quotes a piece of JSON. */
function scanObject(text: string, start: number): { end: number; closed: boolean } {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (inString && character === "\\") index++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === "`") return { end: index, closed: false };
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) return { end: index + 1, closed: true };
  }
  return { end: text.length, closed: false };
}
