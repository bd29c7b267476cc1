import { openRepository, type Repository, requireCommit } from "../../git/repository.ts";
import { type View, withView } from "../../git/view.ts";
import { commitWorkingTree } from "../../git/working-tree.ts";
import { loadConfig } from "../../project/config.ts";
import { isOwnRecord } from "../../project/file-roles.ts";
import type { Run } from "../../runs/run.ts";
import type { RunRequest } from "../../runs/start.ts";
import { readInside } from "../../system/files.ts";
import { withScratchFolder } from "../../system/folders.ts";
import { type Outcome, OutcomeNotes } from "../../system/outcome.ts";

// A run on specs works on the code as it stood when the run began, however long its agent takes.

export interface Pin {
  /** The newest real commit. The run's own commit may add uncommitted changes to it. */
  head: string;
  isWorkingTree: boolean;
}

/** Starts the run. The request is good only until this returns. */
export type Starter<Options, T> = (request: RunRequest<Options & Pin>) => Promise<T>;

/** Pins the working tree, or the revision `at`. An unfinished run with the same code, options and `facts` is resumed. */
export function startPinned<Options, T>(
  repository: Repository,
  { options, at, facts }: { options: Options; at?: string | undefined; facts?: unknown },
  start: Starter<Options, T>,
): Promise<T> {
  return withScratchFolder(async (folder) => {
    const warnings: string[] = [];
    const read = (path: string) => readInside(repository.root, path);
    const config = await loadConfig(read, (warning) => warnings.push(warning));
    const isWorkingTree = at === undefined && !repository.bare;
    const head = at === undefined ? repository.head : await requireCommit(repository, at, "--at");
    const tree = isWorkingTree
      ? await commitWorkingTree(repository, { folder: () => folder, leaveOut: isOwnRecord })
      : null;
    for (const path of tree?.conflicted ?? []) warnings.push(`Merge conflicts are unresolved in ${path}.`);
    for (const path of tree?.unreadable ?? []) warnings.push(`${path} cannot be read, so HEAD's version is used.`);
    const commit = tree?.commit ?? head;
    return start({
      repository,
      config,
      options: { ...options, head, isWorkingTree },
      commit,
      extraObjects: tree?.objectDirectory ?? undefined,
      identity: [commit, facts ?? options],
      warnings,
    });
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
      read: pin.isWorkingTree ? (path) => readInside(run.root, path) : view.read,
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
