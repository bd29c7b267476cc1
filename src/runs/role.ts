import { z } from "zod";
import type { JsonSchema } from "../agents/agent.ts";
import { isRecord } from "../project/data-file.ts";

/** A kind of job, and the shape of its answer. */
export interface Role<Answer> {
  name: string;
  answer: z.ZodType<Answer>;
  /** What the agent is told to write, in the subset of JSON Schema that every backend takes. */
  schema: JsonSchema;
}

/** Refused by OpenAI's strict mode, to which Codex passes our schema unchanged. */
const UNSUPPORTED = ["allOf", "oneOf", "not", "if", "patternProperties", "propertyNames", "prefixItems", "contains"];

/** Left out of the agent's schema, since one backend or another refuses them. The answer is still checked for them. */
const UNSENT = [
  "$schema",
  "default",
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
];

/**
 * Call this at the top level of a module: it throws for a schema that strict mode would refuse, and a test loads every
 * such module. Use `.nullable()` for `.optional()`, and `z.union` for `z.discriminatedUnion`. A field with `.default()`
 * is asked for, and forgiven when it is missing.
 */
export function defineRole<Answer>(name: string, answer: z.ZodType<Answer>): Role<Answer> {
  const schema: JsonSchema = structuredClone({ ...z.toJSONSchema(answer, { target: "draft-7" }) });
  for (const [, node] of subschemas(schema, "answer")) {
    for (const keyword of UNSENT) delete node[keyword];
  }
  const problems = strictModeProblems(schema);
  if (problems.length > 0) throw new Error(`The answer schema of ${name} is not strict: ${problems.join("; ")}`);
  return { name, answer, schema };
}

function strictModeProblems(schema: JsonSchema): string[] {
  const problems = schema.type === "object" ? [] : ["the answer is not an object"];
  for (const [path, node] of subschemas(schema, "answer")) {
    problems.push(...UNSUPPORTED.filter((keyword) => keyword in node).map((keyword) => `${path} uses ${keyword}`));
    if (!["type", "anyOf", "$ref"].some((keyword) => keyword in node)) problems.push(`${path} has no type`);
    if (Array.isArray(node.items)) problems.push(`${path} is a tuple`);
    if (node.type !== "object") continue;
    if (node.additionalProperties !== false) problems.push(`${path} allows other keys`);
    const required = Array.isArray(node.required) ? node.required : [];
    const optional = Object.keys(node.properties ?? {}).filter((key) => !required.includes(key));
    problems.push(...optional.map((key) => `${path}.${key} is optional`));
  }
  return problems;
}

function* subschemas(node: unknown, path: string): Generator<[string, JsonSchema]> {
  if (!isRecord(node)) return;
  yield [path, node];
  const named = [node.properties, node.definitions].flatMap((group) => Object.entries(group ?? {}));
  for (const [key, child] of named) yield* subschemas(child, `${path}.${key}`);
  for (const child of [node.anyOf ?? []].flat()) yield* subschemas(child, path);
  yield* subschemas(node.items, `${path}[]`);
}
