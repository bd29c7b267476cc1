import { resolve } from "node:path";
import { z } from "zod";
import { findProject, projectPath } from "../project/context-index/folder.ts";
import type { Heuristic } from "../project/context-index/heuristic-file.ts";
import { type NewHeuristic, readHeuristics, storeHeuristic } from "../project/context-index/heuristic-store.ts";
import { asLesson, lessonSchema, lessonsFor, unreadableWarnings } from "../project/lessons.ts";
import { SignalboxError } from "../system/errors.ts";
import { readerOf } from "../system/files.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";

export interface HeuristicsOptions {
  /** A folder of the project. The default is the current one. */
  cwd?: string | undefined;
  /** Only what a prompt about these paths would be given. */
  paths?: string[] | undefined;
  scope?: string | undefined;
  id?: string | undefined;
}

export const heuristicsResultSchema = outcomeSchema.extend({
  heuristics: z.array(lessonSchema),
});
export type HeuristicsResult = z.infer<typeof heuristicsResultSchema>;

export async function listHeuristics(options: HeuristicsOptions = {}): Promise<HeuristicsResult> {
  const { cwd = process.cwd(), paths, scope, id } = options;
  const { root } = await findProject(cwd);
  const fromRoot = paths?.map((typed) => {
    const path = projectPath(root, resolve(cwd, typed));
    if (path === null) throw new SignalboxError(`${typed} is outside the project. Name a path inside ${root}.`);
    return path;
  });
  const notes = new OutcomeNotes();
  const lessons = fromRoot
    ? await lessonsFor(readerOf(root), fromRoot, notes.warn)
    : (await readHeuristics(root)).map(asLesson);
  const heuristics = lessons.filter((lesson) => (!scope || lesson.scope === scope) && (!id || lesson.id === id));
  for (const warning of unreadableWarnings(heuristics)) notes.warn(warning);
  if (id && heuristics.length === 0) {
    throw new SignalboxError(`There is no heuristic ${id}. \`signalbox heuristics list\` shows their ids.`);
  }
  return { heuristics, ...notes.outcome() };
}

/** Stores a heuristic and returns it as stored, promoted if its evidence has earned that. */
export async function writeHeuristic(entry: NewHeuristic, cwd = process.cwd()): Promise<Heuristic> {
  const { root } = await findProject(cwd);
  return storeHeuristic(root, entry, new Date().toISOString().slice(0, 10));
}
