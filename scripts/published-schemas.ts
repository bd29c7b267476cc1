import { z } from "zod";
import { configSchema } from "../src/project/config-schema.ts";

const SCHEMAS = { "config.schema.json": configSchema };

/** The content of each file in schemas/, by name. */
export function publishedSchemas(): Record<string, string> {
  const print = (schema: z.ZodType) =>
    JSON.stringify(z.toJSONSchema(schema, { target: "draft-7", io: "input" }), null, 2);
  return Object.fromEntries(Object.entries(SCHEMAS).map(([name, schema]) => [name, `${print(schema)}\n`]));
}
