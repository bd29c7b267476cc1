import { realpath } from "node:fs/promises";
import { delimiter, isAbsolute, relative, resolve, sep } from "node:path";
import { SignalboxError } from "../system/errors.ts";
import { createScratchFolder, readInside, type ScratchFolder } from "../system/files.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { joinInside } from "../text/paths.ts";
import type { Git } from "./git.ts";
import { History } from "./history.ts";
import { REFETCH } from "./objects.ts";
import { type Repository, requireCommit } from "./repository.ts";
import { isRegular } from "./tree.ts";
import { commitIndex, commitWorkingTree } from "./working-tree.ts";

/** A commit as a report names it. */
export interface CommitNote {
  /** Null for changes that are not committed yet. */
  commit: string | null;
  date: string | null;
  subject: string | null;
}

/** A repository as it stands "now": its working tree, or one commit. */
export interface View {
  repository: Repository;
  /** Its tip is "now". For a working tree with changes, that is a commit which only this view can read. */
  history: History;
  /** The newest real commit. */
  head: string;
  isWorkingTree: boolean;
  /** Reads from disk for the working tree, ignored files included. Null when there is no such file. */
  read(path: string): Promise<Buffer | null>;
  describe(commit: string): Promise<CommitNote>;
}

export interface ViewOptions {
  /** A revision to read in place of the working tree. */
  at?: string | undefined;
  /** Read the index in place of the working tree. */
  staged?: boolean | undefined;
  notes: OutcomeNotes;
}

/** Runs `work` on a view, and releases the view's processes and temporary files afterwards. */
export async function withView<T>(
  repository: Repository,
  { at, staged = false, notes }: ViewOptions,
  work: (view: View) => Promise<T>,
): Promise<T> {
  const isWorkingTree = at === undefined && !repository.bare;
  const head = at === undefined ? repository.head : await requireCommit(repository, at, "--at");
  let scratch: ScratchFolder | undefined;
  let history: History | undefined;
  try {
    let { git } = repository;
    let tip = head;
    if (isWorkingTree) {
      const folder = () => {
        scratch = createScratchFolder();
        return scratch.path;
      };
      const { commit, objectDirectory, conflicted, unreadable } = await (staged
        ? commitIndex(repository, folder)
        : commitWorkingTree(repository, { folder }));
      if (conflicted.length > 0) notes.warn(`Merge conflicts are unresolved in ${conflicted.join(", ")}.`);
      for (const path of unreadable) notes.notChecked(path, "it cannot be read. Check its permissions");
      if (objectDirectory) git = withObjects(git, objectDirectory);
      tip = commit;
    }
    history = await History.open(git, tip, repository.shallowEdge, () =>
      notes.notChecked("some file versions", `this clone lacks their objects. ${REFETCH}`),
    );
    return await work(createView(repository, history, head, isWorkingTree && !staged));
  } finally {
    await history?.close();
    scratch?.remove();
  }
}

/** A git that can also read the objects in `directory`. */
export function withObjects(git: Git, directory: string): Git {
  const directories = [JSON.stringify(directory), process.env.GIT_ALTERNATE_OBJECT_DIRECTORIES];
  return git.with({ GIT_ALTERNATE_OBJECT_DIRECTORIES: directories.filter(Boolean).join(delimiter) });
}

function createView(repository: Repository, history: History, head: string, isWorkingTree: boolean): View {
  return {
    repository,
    history,
    head,
    isWorkingTree,
    async read(path) {
      if (isWorkingTree) return readInside(repository.root, path);
      const entry = history.files.get(path);
      return isRegular(entry) ? history.objects.bytes(entry.id, Number.POSITIVE_INFINITY) : null;
    },
    async describe(commit) {
      if (commit === history.tip && commit !== head) return { commit: null, date: null, subject: null };
      const { day, subject } = await history.objects.commit(commit);
      return { commit, date: day, subject };
    },
  };
}

/** The paths that a user typed, from the repository's root. Each must exist now, or have existed. */
export async function namedPaths({ repository, history }: View, typed: string[]): Promise<string[]> {
  const paths: string[] = [];
  for (const text of typed) {
    const absolute = isAbsolute(text)
      ? await realpath(text).catch(() => text)
      : resolve(await realpath(repository.root), repository.prefix, text);
    const path = joinInside("", relative(await realpath(repository.root), absolute).replaceAll(sep, "/"));
    if (path === null) throw new SignalboxError(`${text} is outside the repository. Name a path inside it.`);
    const isKnown =
      history.has(path) || (await history.git.ask(["rev-list", "-1", "--full-history", history.tip, "--", path]));
    if (!isKnown) throw new SignalboxError(`${text} is not in the repository, or git ignores it. Check the path.`);
    paths.push(path);
  }
  return paths;
}
