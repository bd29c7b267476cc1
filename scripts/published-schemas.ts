import { z } from "zod";
import { commandsOf, table } from "../src/commands/table.ts";
import { configSchema } from "../src/project/config-schema.ts";
import { groupBy } from "../src/system/collections.ts";

/** The content of each file in schemas/, by name. */
export async function publishedSchemas(): Promise<Record<string, string>> {
  const config = z.toJSONSchema(configSchema, { target: "draft-7", io: "input" });
  const commands = (await Promise.all(Object.keys(table).map((word) => commandsOf(word)))).flat();
  const printed = commands.flatMap(({ name, results = {} }) =>
    Object.entries(results).map(([file, result]) => ({ name, file, result })),
  );
  const results = [...groupBy(printed, ({ file }) => file)].map(([file, same]) => {
    const title = `signalbox ${same.map(({ name }) => name).join(", and ")}`;
    const schema = z.toJSONSchema(same[0].result, { target: "draft-7" });
    return [`${file}.schema.json`, `${print({ $schema: config.$schema, title, ...opened(schema) })}\n`];
  });
  return { "config.schema.json": `${JSON.stringify(config, null, 2)}\n`, ...Object.fromEntries(results) };
}

type Schema = z.core.JSONSchema.JSONSchema;

/** A result's fields and their types. A later release may add a field or widen a range, so neither is closed. */
function opened(schema: Schema): Schema {
  const { description, type, anyOf, items, properties, required, additionalProperties: others } = schema;
  const about = description ? { description } : {};
  const values = schema.const === undefined ? schema.enum : [schema.const];
  if (values) return { ...about, enum: values.toSorted() };
  if (anyOf) return { ...about, ...union(anyOf.map(opened)) };
  if (Array.isArray(items)) {
    return { ...about, type, items: opened(items[0] as Schema), minItems: items.length, maxItems: items.length };
  }
  if (items) return { ...about, type, items: opened(items as Schema) };
  if (properties) {
    const fields = Object.keys(properties)
      .toSorted()
      .map((name) => [name, opened(properties[name] as Schema)]);
    return { ...about, type, properties: Object.fromEntries(fields), required: required?.toSorted() ?? [] };
  }
  return {
    ...about,
    type: type === "integer" ? "number" : type,
    ...(others && { additionalProperties: opened(others as Schema) }),
  };
}

/** A null joins the one type beside it. */
function union(choices: Schema[]): Schema {
  const [first, second, third] = choices;
  if (!first || second?.type !== "null" || third || first.anyOf) return { anyOf: choices };
  return first.enum ? { ...first, enum: [...first.enum, null] } : { ...first, type: [first.type, "null"] };
}

/** JSON with each plain field on one line, so that a schema reads like the result that it describes. */
function print(value: unknown, indent = "", isFields = false): string {
  const flat = JSON.stringify(value, null, 1).replace(/\n */g, " ");
  if (!isFields && !flat.includes('"properties":')) return flat;
  const isList = Array.isArray(value);
  const rows = Object.entries(value as object).map(([key, item]) => {
    const label = isList ? "" : `${JSON.stringify(key)}: `;
    return `${indent}  ${label}${print(item, `${indent}  `, key === "properties" && !isFields)}`;
  });
  return `${isList ? "[" : "{"}\n${rows.join(",\n")}\n${indent}${isList ? "]" : "}"}`;
}
