import type { Codebase } from "../../drift/codebase.ts";
import type { DocScope } from "../../drift/docs.ts";
import { withEngine } from "../../drift/engine.ts";
import { changesSince } from "../../drift/sections/affected.ts";
import { readSections, type Section } from "../../drift/sections/section.ts";
import { readSince } from "../../drift/since.ts";
import { FETCH_HISTORY } from "../../git/repository.ts";
import { namedPaths, type View } from "../../git/view.ts";
import { loadConfig } from "../../project/config.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";
import { sinceCommit } from "../range.ts";
import type { AffectedOptions } from "./options.ts";

/** Which docs, code and commits are asked about. It is JSON data that means the same in any folder, at any time. */
export interface Scope extends DocScope {
  /** Null for all of history. */
  since: string | null;
  excludeSource: string[];
  cache: boolean;
}

export async function readScope(view: View, options: AffectedOptions, notes: OutcomeNotes): Promise<Scope> {
  const config = await loadConfig(view.read, (message) => notes.warn(message));
  const revision = options.since ?? (options.staged ? "HEAD" : undefined);
  return {
    paths: await namedPaths(view, options.paths ?? []),
    ignore: [config.check?.ignore ?? [], options.ignore ?? []].flat(),
    since: revision === undefined ? null : await sinceCommit(view, revision, config.base_branch),
    excludeSource: [config.check?.exclude_source ?? []].flat(),
    cache: options.cache ?? true,
  };
}

export async function withCodebase<T>(
  view: View,
  { since: commit, excludeSource, cache }: Scope,
  notes: OutcomeNotes,
  work: (codebase: Codebase) => Promise<T>,
): Promise<T> {
  const since = commit === null ? null : await readSince(view.history, commit);
  return withEngine(view, { notes, since, excludeSource, cache }, ({ codebase }) => work(codebase));
}

export async function sectionsIn(codebase: Codebase, scope: Scope, notes: OutcomeNotes): Promise<Section[]> {
  const sections = await readSections(codebase, scope, notes);
  if (sections.length === 0 && scope.paths.length > 0) {
    notes.warn(`${scope.paths.join(", ")} holds no doc with text in it. Name docs here, and code with --about.`);
  }
  return sections;
}

/** None for a range that changes no code, which spares reading the docs. */
export async function sectionsToRank(codebase: Codebase, scope: Scope, notes: OutcomeNotes): Promise<Section[]> {
  const { history, since } = codebase;
  // Without a range, a section is compared with the commit that wrote it.
  if (!since && history.shallowEdge.size > 0) {
    notes.notChecked("changes before the oldest commit here", `they are missing because ${FETCH_HISTORY}`);
  }
  return since && (await changesSince(codebase, since.fork)).length === 0 ? [] : sectionsIn(codebase, scope, notes);
}
