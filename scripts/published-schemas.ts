import { z } from "zod";
import { configSchema } from "../src/project/config-schema.ts";
import { resultSchemas } from "./result-schemas.ts";

/** The content of each file in schemas/, by name. */
export function publishedSchemas(): Record<string, string> {
  const config = z.toJSONSchema(configSchema, { target: "draft-7", io: "input" });
  const results = Object.entries(resultSchemas()).map(([name, schema]) => [
    `${name}.schema.json`,
    `${print({ $schema: config.$schema, ...schema })}\n`,
  ]);
  return { "config.schema.json": `${JSON.stringify(config, null, 2)}\n`, ...Object.fromEntries(results) };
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
