import { readSince } from "../drift/since.ts";
import { loadSpecs, noSpecsError } from "../drift/specs/survey.ts";
import { NotARepositoryError, openRepository, type Repository } from "../git/repository.ts";
import { namedPaths, withView } from "../git/view.ts";
import { loadConfig } from "../project/config.ts";
import { readShadowRepo } from "../project/shadowrepo/specs.ts";
import { groupBy } from "../system/collections.ts";
import { SignalboxError } from "../system/errors.ts";
import { readInside } from "../system/files.ts";
import { flag, type OptionsOf } from "../system/options.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { type StepControls, stepReporter } from "../system/progress.ts";
import { isUnder } from "../text/paths.ts";
import { checkDocs } from "./docs.ts";
import { applyFixes } from "./fix.ts";
import type { CheckPhase, CheckResult, DocFinding } from "./result.ts";
import { checkSpecs } from "./specs.ts";

export const checkOptions = {
  paths: flag.list("[paths...]", "only the docs here, and the specs anchored here"),
  since: flag.text("--since <rev>", "only drift caused after this revision"),
  at: flag.text("--at <rev>", "check this revision in place of the working tree"),
  specsOnly: flag.on("--specs", "check .shadowrepo/ alone"),
  ignore: flag.list("--ignore <glob>", "leave out matching docs (repeatable)"),
  fix: flag.on("--fix", "rewrite the renames in docs that are certain"),
};
export type CheckOptions = OptionsOf<typeof checkOptions>;

/** Finds the docs and specs that the code has left behind. Throws `SignalboxError` when it cannot run. */
export async function check(options: CheckOptions & StepControls<CheckPhase> = {}): Promise<CheckResult> {
  const step = stepReporter(options);
  step("reading the repository");
  const { cwd = process.cwd(), at, specsOnly = false, fix = false } = options;
  const repository = specsOnly ? await openForSpecs(cwd) : await openRepository(cwd);
  if (fix && (at !== undefined || repository.bare)) {
    throw new SignalboxError("--fix rewrites the working tree, so it cannot check a commit. Leave out --fix or --at.");
  }
  const notes = new OutcomeNotes();
  return withView(repository, { at, notes }, async (view) => {
    const config = await loadConfig(view.read, (message) => notes.warn(message));
    const paths = await namedPaths(view, options.paths ?? []);
    const since = options.since === undefined ? null : await readSince(view, options.since);

    step("checking specs");
    const stored = await loadSpecs(view);
    if ("missing" in stored && specsOnly) throw noSpecsError(stored);
    if ("missing" in stored && stored.hasOtherFiles) {
      notes.notChecked(
        "specs",
        `.shadowrepo/ lacks ${stored.missing.join(" and ")}. Rebuild the specs, or remove the folder`,
      );
    }
    const isWanted = (path: string) => paths.length === 0 || paths.some((named) => isUnder(named, path));
    const specs = "missing" in stored ? null : await checkSpecs(view, stored, { since, isWanted }, notes);

    const ignore = [config.check?.ignore ?? [], options.ignore ?? []].flat();
    const { findings = [], checked = null } = specsOnly
      ? {}
      : await checkDocs(view, { paths, ignore }, since, notes, step);
    if (checked === 0 && !specs && paths.length > 0) {
      notes.warn(`${options.paths?.join(", ")} holds no doc to check. Only Markdown and MDX are read.`);
    }
    options.signal?.throwIfAborted();
    const fixed = new Set(fix ? await applyFixes(repository.root, findings) : []);
    return {
      ...notes.outcome(),
      specs,
      docs: oncePerLine(findings.filter((finding) => !fixed.has(finding))),
      fixed: oncePerLine([...fixed]),
      docs_checked: checked,
    };
  });
}

/** ShadowRepo asks for its folder first and for git second, each with a message of its own. */
async function openForSpecs(cwd: string): Promise<Repository> {
  try {
    return await openRepository(cwd);
  } catch (error) {
    if (!(error instanceof NotARepositoryError)) throw error;
    const found = await readShadowRepo((path) => readInside(cwd, path));
    throw "missing" in found
      ? noSpecsError(found)
      : new SignalboxError("Check requires git history to detect changes.");
  }
}

/** In reading order. A link whose label repeats its path is one finding. */
function oncePerLine(findings: DocFinding[]): DocFinding[] {
  const same = groupBy(findings, ({ file, line, reference, commit }) => [file, line, reference, commit].join("\0"));
  return [...same.values()]
    .map((group) => group.find(({ kind }) => kind === "link") ?? (group[0] as DocFinding))
    .sort((a, b) => (a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1));
}
