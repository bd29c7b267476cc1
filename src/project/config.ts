import type { z } from "zod";
import type { Config } from "./config-schema.ts";
import { isRecord, parseYamlFile, requireValid } from "./data-file.ts";
import { KEEL_FILE, withKeelDefaults } from "./keel/project-file.ts";

/** Reads a file by its path from the repository's root: from the working tree, or from a commit. Null when absent. */
export type ReadFile = (path: string) => Promise<Buffer | null>;

export const CONFIG_FILE = "signalbox.yaml";
const REMEDY = "Correct the file and run this again.";

/** `signalbox.yaml`, with what it leaves out taken from `.keel/project.yaml`. Both are optional. */
export async function loadConfig(read: ReadFile, warn: (message: string) => void): Promise<Config> {
  const [own, keel] = await Promise.all([read(CONFIG_FILE), read(KEEL_FILE)]);
  if (!own && (await read("signalbox.yml"))) warn(`signalbox.yml is not read. Rename it to ${CONFIG_FILE}.`);
  const config = own
    ? await parseConfig(CONFIG_FILE, own, (await import("./config-schema.ts")).configSchema, warn)
    : {};
  return keel ? withKeelDefaults(config, (await parseYamlFile(KEEL_FILE, keel, REMEDY)).value) : config;
}

/** A YAML file's values. A wrong one is an error that names its line, and an unknown key is a warning. */
export async function parseConfig<T>(
  path: string,
  bytes: Buffer,
  schema: z.ZodType<T>,
  warn: (message: string) => void,
): Promise<T> {
  const file = await parseYamlFile(path, bytes, REMEDY);
  const config = requireValid(file, schema, (key, problem) =>
    key ? `${key}: ${problem.replace(/^Invalid input: /, "")}` : "the file must hold keys and values",
  );
  for (const keys of unknownKeys(schema, config)) warn(`${path}: unknown key ${keys.join(".")} is ignored.`);
  return config;
}

function unknownKeys(schema: z.core.$ZodType, value: unknown): string[][] {
  const definition = (schema as z.core.$ZodTypes)._zod.def;
  if (!isRecord(value)) return [];
  if (definition.type === "optional" || definition.type === "nullable") return unknownKeys(definition.innerType, value);
  if (definition.type !== "object" && definition.type !== "record") return [];
  return Object.entries(value).flatMap(([key, item]) => {
    if (definition.type === "object" && !Object.hasOwn(definition.shape, key)) return [[key]];
    const inner = definition.type === "object" ? definition.shape[key] : definition.valueType;
    return inner ? unknownKeys(inner, item).map((keys) => [key, ...keys]) : [];
  });
}
