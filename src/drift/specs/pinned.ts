import { openRepository, type Repository, requireCommit } from "../../git/repository.ts";
import { type View, type ViewOptions, withView } from "../../git/view.ts";
import { commitIndex, commitWorkingTree } from "../../git/working-tree.ts";
import { loadConfig } from "../../project/config.ts";
import { isOwnRecord } from "../../project/file-roles.ts";
import type { Run } from "../../runs/run.ts";
import { type RunOptions, startRun } from "../../runs/start.ts";
import type { RunEnd, Workflow } from "../../runs/workflow.ts";
import { readerOf } from "../../system/files.ts";
import { withScratchFolder } from "../../system/folders.ts";
import { type Outcome, OutcomeNotes } from "../../system/outcome.ts";

// A run on specs or docs works on the code as it stood when the run began, however long its agent takes.

export interface Pin {
  /** The newest real commit. The run's own commit may add uncommitted changes to it. */
  head: string;
  isWorkingTree: boolean;
}

/** Pins the working tree, the index, or the revision `at`. An unfinished run with the same code, options and `facts` is resumed. */
export function startPinned<Options, Result extends Outcome>(
  workflow: Workflow<Options & Pin, Result>,
  repository: Repository,
  { options, at, staged, facts }: { options: Options; facts?: unknown } & Omit<ViewOptions, "notes">,
  choices: RunOptions,
): Promise<RunEnd<Result>> {
  return withScratchFolder(async (folder) => {
    const warnings: string[] = [];
    const read = readerOf(repository.root);
    const config = await loadConfig(read, (warning) => warnings.push(warning));
    const isWorkingTree = at === undefined && !repository.bare;
    const head = at === undefined ? repository.head : await requireCommit(repository, at, "--at");
    const record = () =>
      staged
        ? commitIndex(repository, () => folder)
        : commitWorkingTree(repository, { folder: () => folder, leaveOut: isOwnRecord });
    const tree = isWorkingTree ? await record() : null;
    for (const path of tree?.conflicted ?? []) warnings.push(`Merge conflicts are unresolved in ${path}.`);
    for (const path of tree?.unreadable ?? []) warnings.push(`${path} cannot be read, so HEAD's version is used.`);
    const commit = tree?.commit ?? head;
    const request = {
      repository,
      config,
      options: { ...options, head, isWorkingTree: isWorkingTree && !staged },
      commit,
      extraObjects: tree?.objectDirectory ?? undefined,
      identity: [commit, facts ?? options],
      warnings,
    };
    return startRun(workflow, request, choices);
  });
}

/** A view of the pinned code. Its `read` goes to the disk as it is today, so use that inside a step. */
export async function withPinnedView<T>(run: Run, pin: Pin, work: (view: View) => Promise<T>): Promise<T> {
  const repository = { ...(await openRepository(run.root)), git: run.git };
  return withView(repository, { at: run.commit, notes: run.notes }, (view) =>
    work({
      ...view,
      head: pin.head,
      isWorkingTree: pin.isWorkingTree,
      read: pin.isWorkingTree ? readerOf(run.root) : view.read,
      describe: async (commit) =>
        commit === run.commit && commit !== pin.head
          ? { commit: null, date: null, subject: null }
          : view.describe(commit),
    }),
  );
}

/** A step whose notes are recorded with it, and so reach the result of a resumed run too. */
export async function notedStep<T>(
  run: Run,
  name: string,
  input: unknown,
  effect: (notes: OutcomeNotes) => Promise<T>,
): Promise<T> {
  const record = async (): Promise<[T, Outcome]> => {
    const notes = new OutcomeNotes();
    return [await effect(notes), notes.outcome()];
  };
  const [value, { not_checked, skipped, warnings }] = await run.step(name, record, { input });
  for (const { what, why } of not_checked) run.notes.notChecked(what, why);
  for (const { what, why } of skipped) run.notes.skipped(what, why);
  for (const warning of warnings) run.notes.warn(warning);
  return value;
}
