import { basename, resolve } from "node:path";
import { z } from "zod";
import { openRepository } from "../../git/repository.ts";
import { CONFIG_FILE, parseConfig } from "../../project/config.ts";
import { configSchema } from "../../project/config-schema.ts";
import { KEEL_FILE } from "../../project/keel/project-file.ts";
import { parseKeelProject } from "../../project/keel/project-schema.ts";
import { SignalboxError } from "../../system/errors.ts";
import { readInside, readNamedFile } from "../../system/files.ts";
import { OutcomeNotes } from "../../system/outcome.ts";
import { outcomeSchema } from "../../system/outcome-schema.ts";

const validatedFileSchema = z.object({
  path: z.string(),
  status: z.enum(["ok", "missing", "invalid"]),
  repo: z.string().nullable(),
  base_branch: z.string().nullable(),
  problems: z.array(z.string()),
});
export type ValidatedFile = z.infer<typeof validatedFileSchema>;

export const scanValidationSchema = outcomeSchema.extend({
  valid: z.boolean(),
  files: z.array(validatedFileSchema).describe("Empty for a repository with no config, where the defaults apply."),
});
export type ScanValidation = z.infer<typeof scanValidationSchema>;

/** Checks the repository's config files, or those named. A named file is keel's unless it is called signalbox.yaml. */
export async function validateScanConfig(options: { cwd?: string; files?: string[] } = {}): Promise<ScanValidation> {
  const { cwd = process.cwd(), files: named = [] } = options;
  const notes = new OutcomeNotes();
  const files: ValidatedFile[] = [];
  if (named.length > 0) {
    for (const path of named) files.push(await validate(path, await readNamedFile(resolve(cwd, path)), notes));
  } else {
    const { root } = await openRepository(cwd);
    for (const path of [KEEL_FILE, CONFIG_FILE]) {
      const bytes = await readInside(root, path);
      if (bytes) files.push(await validate(path, bytes, notes));
    }
  }
  return { valid: files.every(({ status }) => status === "ok"), files, ...notes.outcome() };
}

async function validate(path: string, bytes: Buffer | null, notes: OutcomeNotes): Promise<ValidatedFile> {
  const file: ValidatedFile = { path, status: "ok", repo: null, base_branch: null, problems: [] };
  if (!bytes) return { ...file, status: "missing" };
  const { warn } = notes;
  if (basename(path) !== CONFIG_FILE) {
    const parsed = await parseKeelProject(path, bytes, warn);
    if ("problems" in parsed) return { ...file, status: "invalid", problems: parsed.problems };
    return { ...file, repo: parsed.project.repo ?? null, base_branch: parsed.project.base_branch };
  }
  try {
    const config = await parseConfig(path, bytes, configSchema, warn);
    return { ...file, base_branch: config.base_branch ?? null };
  } catch (error) {
    if (!(error instanceof SignalboxError)) throw error;
    return { ...file, status: "invalid", problems: [error.message] };
  }
}
