import { z } from "zod";
import { outlineOf } from "../../text/outline.ts";
import { isRecord, type KeyPath, parseYamlFile } from "../data-file.ts";
import { readText } from "./folder.ts";

const KEY = "infra_requirements";

const text = z.union([z.string(), z.number()], { error: "expected text" }).transform(String);
const list = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => (value === null || value === undefined ? [] : [value].flat()), z.array(item));

const systemSchema = z.object({
  name: text.nullish(),
  env_vars: list(text),
  cli_tools: list(
    z.preprocess(
      (value) => (isRecord(value) ? value : { name: value }),
      z.object({ name: text, version: text.nullish() }),
    ),
  ),
  probe: z.union([z.string(), z.boolean().transform(String)]).nullish(),
  check_level: z.enum(["full", "presence-only", "skip"]).nullish(),
  timeout: z.coerce.number().positive().nullish(),
  notes: text.nullish(),
});

const requirementsSchema = z.object({ env_file: z.string().nullish(), systems: list(systemSchema) });

export type InfraSystem = z.infer<typeof systemSchema> & { name: string };

export interface InfraRequirements {
  envFile: string;
  systems: InfraSystem[];
}

/** What the files declare, merged by system. A later file wins. Null when none declares anything. */
export async function readInfraRequirements(root: string, paths: string[]): Promise<InfraRequirements | null> {
  const declared = (await Promise.all(paths.map((path) => declaredIn(root, path)))).filter((one) => one !== null);
  if (declared.length === 0) return null;
  const systems = new Map<string, InfraSystem>();
  for (const { name, ...system } of declared.flatMap((one) => one.systems)) {
    if (name) systems.set(name, { name, ...system });
  }
  return { envFile: declared.findLast((one) => one.env_file)?.env_file ?? ".env.test", systems: [...systems.values()] };
}

async function declaredIn(root: string, path: string): Promise<z.infer<typeof requirementsSchema> | null> {
  const block = blockOf(outlineOf((await readText(root, path)) ?? "").frontmatter ?? "");
  if (!block) return null;
  const file = await parseYamlFile(path, Buffer.from(block), "Correct the frontmatter and run this again.");
  const value = isRecord(file.value) ? file.value[KEY] : null;
  if (value === null || value === "unknown" || value === "none") return null;
  const parsed = requirementsSchema.safeParse(Array.isArray(value) ? { systems: value } : value);
  if (parsed.success) return parsed.data;
  const keys = [KEY, ...((parsed.error.issues[0]?.path ?? []) as KeyPath)];
  throw file.errorAt(keys, `${keys.join(".")}: ${parsed.error.issues[0]?.message.replace(/^Invalid \w+: /, "")}`);
}

/**
 * The lines of our key alone, at their line numbers, since the other keys are often not valid YAML. Versions are put
 * in quotes: YAML reads a bare `>=20` as the start of a text block, and `1.20` as a number.
 */
function blockOf(frontmatter: string): string | null {
  const lines = frontmatter.split("\n");
  const start = lines.findIndex((line) => new RegExp(`^["']?${KEY}["']?\\s*:`).test(line));
  if (start < 0) return null;
  const end = lines.findIndex((line, index) => index > start && /^[\w"']/.test(line));
  const block = lines.slice(start, end < 0 ? undefined : end).join("\n");
  return "\n".repeat(start) + block.replace(/^([ -]+version: +)([^\s"'#][^"#\n]*?)( +#.*| *)$/gm, '$1"$2"');
}
