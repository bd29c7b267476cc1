import { withEngine } from "../drift/engine.ts";
import { readSince } from "../drift/since.ts";
import { loadSpecs, noSpecsError } from "../drift/specs/survey.ts";
import { namedPaths, type View } from "../git/view.ts";
import { loadConfig } from "../project/config.ts";
import type { Outcome, OutcomeNotes } from "../system/outcome.ts";
import type { StepControls, StepReporter } from "../system/progress.ts";
import { isUnder } from "../text/paths.ts";
import { openBaseline } from "./baseline.ts";
import { checkDocs } from "./docs.ts";
import type { CheckOptions } from "./options.ts";
import { sinceCommit } from "./range.ts";
import type { CheckPhase, CheckResult } from "./result.ts";
import { sortOut } from "./sort-out.ts";
import { checkSpecs } from "./specs.ts";

export const NOTHING_CHECKED = {
  docs: [],
  possible: [],
  suppressed: [],
  docs_unread: [],
  fixed: [],
  docs_checked: null,
};

export async function checkView(
  view: View,
  options: CheckOptions & StepControls<CheckPhase>,
  notes: OutcomeNotes,
  step: StepReporter<CheckPhase> = () => {},
): Promise<Omit<CheckResult, keyof Outcome>> {
  const config = await loadConfig(view.read, notes.warn);
  const paths = await namedPaths(view, options.paths ?? []);
  const revision = options.since ?? (options.staged ? "HEAD" : undefined);
  const since =
    revision === undefined
      ? null
      : await readSince(view.history, await sinceCommit(view, revision, config.base_branch));

  step("checking specs");
  const stored = await loadSpecs(view);
  if ("missing" in stored && options.specsOnly) throw noSpecsError(stored);
  if ("missing" in stored && stored.hasOtherFiles) {
    notes.notChecked(
      "specs",
      `.shadowrepo/ lacks ${stored.missing.join(" and ")}. Rebuild the specs, or remove the folder`,
    );
  }
  const isWanted = (path: string) => paths.length === 0 || paths.some((named) => isUnder(named, path));
  const specs = "missing" in stored ? null : await checkSpecs(view, stored, { since, isWanted }, notes);
  if (options.specsOnly) return { specs, ...NOTHING_CHECKED };

  const baseline = await openBaseline(view, options, config);
  const ignore = [config.check?.ignore ?? [], options.ignore ?? []].flat();
  const engineOptions = {
    notes,
    since,
    cache: options.cache,
    expected: { paths, ignore },
    deadLinks: options.deadLinks,
    // A baseline spells every stale name.
    excludeSource: [config.check?.exclude_source ?? [], baseline?.glob ?? []].flat(),
    onRead: (what: "docs" | "history", done: number, total: number) => step(`reading ${what}`, done, total),
  };
  const found = await withEngine(view, engineOptions, (engine) => checkDocs(view, engine, { paths, ignore }, notes));
  if (found.checked === 0 && !specs && paths.length > 0 && notes.outcome().complete) {
    notes.warn(
      `${options.paths?.join(", ")} holds no doc to check. Markdown, MDX, reStructuredText and AsciiDoc are read.`,
    );
  }
  for (const path of found.unread.filter((unread) => paths.includes(unread)))
    notes.notChecked(path, "its format is not read");
  options.signal?.throwIfAborted();
  const sorted = await sortOut(view, found, { options, config, baseline, notes });
  return { specs, ...sorted, docs_unread: found.unread, docs_checked: found.checked };
}
