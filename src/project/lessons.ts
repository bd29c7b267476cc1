import { z } from "zod";
import { unique } from "../system/collections.ts";
import type { ReadFile } from "./config.ts";
import { textOf } from "./context-index/folder.ts";
import {
  CONFIDENCES,
  GLOBAL_SCOPE,
  type Heuristic,
  heuristicSchema,
  parseHeuristics,
  SAFE_NAME,
  scopeFile,
} from "./context-index/heuristic-file.ts";
import { modulesOf, readModules } from "./context-index/modules.ts";

/** A heuristic as it is served. One of low confidence is tentative: seen once, and not confirmed since. */
export const lessonSchema = heuristicSchema.extend({
  tentative: z.boolean(),
});
export type Lesson = z.infer<typeof lessonSchema>;

/**
 * The lessons of the modules that hold these paths, and the global ones, up to the manifest's `injection_limit`.
 * The surest come first, then a module's own, then the newest. None in a project without `.context-index/`.
 */
export async function lessonsFor(
  read: ReadFile,
  paths: readonly string[],
  warn: (message: string) => void = () => {},
): Promise<Lesson[]> {
  const manifest = await readModules(read);
  const scopes = unique([...modulesOf(manifest, paths), GLOBAL_SCOPE]).filter((scope) => SAFE_NAME.test(scope));
  const heuristics = await Promise.all(scopes.map((scope) => readScope(read, scope)));
  for (const warning of unreadableWarnings(heuristics.flat())) warn(warning);
  return heuristics.flat().filter(isReadable).sort(byWorth).slice(0, manifest.injectionLimit).map(asLesson);
}

/** The file only looks like YAML: a text that starts on the next line, as after `|` or `>`, is not read. */
function isReadable({ pattern }: Heuristic): boolean {
  return !/^(?:[|>][+-]?)?$/.test(pattern);
}

export function unreadableWarnings(heuristics: Heuristic[]): string[] {
  return heuristics
    .filter((heuristic) => !isReadable(heuristic))
    .map(
      ({ id, scope }) =>
        `The lesson ${id} in ${scopeFile(scope)} is not used, since its text cannot be read. Write it on the same line as \`pattern:\`.`,
    );
}

export function asLesson(heuristic: Heuristic): Lesson {
  return { ...heuristic, tentative: heuristic.confidence === "low" };
}

/** A Markdown list for a prompt. Empty when there are no lessons. */
export function lessonsAsPrompt(lessons: readonly Lesson[]): string {
  return lessons
    .flatMap(({ title, pattern, anti_pattern, tentative }) => [
      `- ${title}${tentative ? " (tentative)" : ""}`,
      `  Do: ${pattern}`,
      ...(anti_pattern ? [`  Avoid: ${anti_pattern}`] : []),
    ])
    .join("\n");
}

async function readScope(read: ReadFile, scope: string): Promise<Heuristic[]> {
  const bytes = await read(scopeFile(scope));
  return bytes ? parseHeuristics(textOf(scopeFile(scope), bytes), scope).map(({ heuristic }) => heuristic) : [];
}

function byWorth(a: Heuristic, b: Heuristic): number {
  return (
    CONFIDENCES.indexOf(b.confidence) - CONFIDENCES.indexOf(a.confidence) ||
    Number(a.scope === GLOBAL_SCOPE) - Number(b.scope === GLOBAL_SCOPE) ||
    (b.updated ?? "").localeCompare(a.updated ?? "")
  );
}
