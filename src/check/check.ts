import { isMissingObject, REFETCH } from "../git/objects.ts";
import { NotARepositoryError, openRepository, type Repository } from "../git/repository.ts";
import { withView } from "../git/view.ts";
import { SignalboxError } from "../system/errors.ts";
import { readerOf } from "../system/files.ts";
import { sharedLock, withLock } from "../system/lock.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { type StepControls, stepReporter } from "../system/progress.ts";
import type { CheckOptions } from "./options.ts";
import type { CheckPhase, CheckResult } from "./result.ts";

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
  // It loads while git reads the working tree.
  const loading = import("./check-view.ts");
  const run = () =>
    withView(repository, { at, staged: options.staged, notes }, async (view) =>
      (await loading).checkView(view, options, notes, step),
    );
  try {
    // A second `fix` waits, and so sees the pages as the first one leaves them.
    const found = await (fix ? withLock(sharedLock("fix", repository.root), { activity: "fixing docs" }, run) : run());
    return { ...notes.outcome(), ...found };
  } catch (error) {
    if (!isMissingObject(error)) throw error;
    notes.notChecked("the docs and specs", `this clone lacks objects that they need. ${REFETCH}`);
    return { ...notes.outcome(), ...(await loading).NOTHING_CHECKED, specs: null, docs_checked: specsOnly ? null : 0 };
  }
}

/** ShadowRepo asks for its folder first and for git second, each with a message of its own. */
async function openForSpecs(cwd: string): Promise<Repository> {
  try {
    return await openRepository(cwd);
  } catch (error) {
    if (!(error instanceof NotARepositoryError)) throw error;
    const { readShadowRepo } = await import("../project/shadowrepo/specs.ts");
    const { noSpecsError } = await import("../drift/specs/survey.ts");
    const found = await readShadowRepo(readerOf(cwd));
    throw "missing" in found
      ? noSpecsError(found)
      : new SignalboxError("Check requires git history to detect changes.");
  }
}
