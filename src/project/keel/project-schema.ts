import { z } from "zod";
import { SignalboxError } from "../../system/errors.ts";
import { joinInside } from "../../text/paths.ts";
import { isRecord, type KeyPath, parseYamlFile } from "../data-file.ts";
import { CONSENT_MODES, SCOPES } from "./consent.ts";

const text = z.string().min(1);
const list = z.array(text, { error: "expected a list" });
const folderInside = text.refine((path) => !/^(?:[/\\]|\w:)/.test(path) && joinInside("", path), {
  error: "expected a folder inside the repository",
});

/** The keys that a scan reads. The many others are keel's to check. */
const projectSchema = z.object({
  extends: z.literal("keel"),
  core_version: text,
  base_branch: text,
  owner: text.nullish(),
  repo: text.nullish(),
  timezone: text.nullish(),
  merge_window: text.nullish(),
  consent_mode: z.enum(CONSENT_MODES).nullish(),
  automation: z.object({ approved_scopes: z.array(z.enum(SCOPES)).nullish(), operator: text.nullish() }).nullish(),
  knobs: z.object({
    build_gate_cmd: z.string().nullish(),
    tier3_globs: list.nullish(),
    docs_gate_paths: list.nullish(),
    docs_only_allowlist: list.nullish(),
  }),
  policy_pack: z
    .object({
      name: text,
      reports: z.object({ activity: folderInside.nullish() }).catchall(z.string()).nullish(),
      scan: z
        .object({
          areas: z.record(z.string(), list).nullish(),
          issue_labels: z.record(z.string(), list).nullish(),
          near_text_similarity: z.number().min(0).max(1).nullish(),
        })
        .nullish(),
    })
    .nullish(),
});

export type KeelProject = z.infer<typeof projectSchema>;

const REMEDY = "Correct the file and run this again.";

/** The project, or every mistake in its file as `path:line: cause`. */
export async function parseKeelProject(
  path: string,
  bytes: Buffer,
  warn: (message: string) => void,
): Promise<{ project: KeelProject } | { problems: string[] }> {
  try {
    const file = await parseYamlFile(path, bytes, REMEDY);
    const parsed = projectSchema.safeParse(file.value ?? {}, { reportInput: true });
    for (const [written, meant] of misspeltKeys(projectSchema, file.value)) {
      warn(`${path}: unknown key ${written.join(".")} is ignored. Did you mean ${meant}?`);
    }
    if (parsed.success) return { project: parsed.data };
    return {
      problems: parsed.error.issues.map((issue) => file.errorAt(issue.path as KeyPath, causeOf(issue)).message),
    };
  } catch (error) {
    if (error instanceof SignalboxError) return { problems: [error.message] };
    throw error;
  }
}

/** Other keys are many and grow with keel, so only one that nearly spells a missing key of ours is worth a word. */
function misspeltKeys(schema: z.core.$ZodType, value: unknown): [written: string[], meant: string][] {
  const definition = (schema as z.core.$ZodTypes)._zod.def;
  if (definition.type === "optional" || definition.type === "nullable")
    return misspeltKeys(definition.innerType, value);
  if (definition.type !== "object" || !isRecord(value)) return [];
  const stem = (key: string) => key.toLowerCase().replace(/s?(?:[_-]|$)/g, "");
  return Object.entries(value).flatMap(([key, item]): [string[], string][] => {
    const inner = Object.hasOwn(definition.shape, key) && definition.shape[key];
    if (inner) return misspeltKeys(inner, item).map(([keys, meant]) => [[key, ...keys], meant]);
    const meant = Object.keys(definition.shape).find((known) => !(known in value) && stem(known) === stem(key));
    return meant ? [[[key], meant]] : [];
  });
}

function causeOf({ path, message, input }: z.core.$ZodIssue): string {
  if (path.length === 0) return "the file must hold keys and values";
  const key = path.join(".");
  return input === undefined ? `${key} is missing` : `${key}: ${message.replace(/^Invalid (?:input|option): /, "")}`;
}
