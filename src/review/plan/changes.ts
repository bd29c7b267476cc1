import type { CommitFiles } from "../../git/commit-files.ts";
import type { Git } from "../../git/git.ts";
import type { PlannedFile } from "./prepared.ts";

export type DiffEntry = Pick<PlannedFile, "path" | "old_path" | "status"> & {
  /** Null where git takes the file for a binary, as it does UTF-16 and whatever .gitattributes marks `-diff`. */
  counts: { added: number; removed: number } | null;
};

/** A changed text file. The side on which it does not exist is empty. */
export interface DiffedFile extends Omit<PlannedFile, "risk" | "risk_reason"> {
  before: string;
  after: string;
  /** The lines that one side has and the other lacks, wherever they stand. */
  addedLines: string[];
  removedLines: string[];
}

export interface Sides {
  base: CommitFiles;
  head: CommitFiles;
}

export const linesOf = ({ added, removed }: Pick<PlannedFile, "added" | "removed">): number => added + removed;

/** Sorted by path. */
export async function readDiff(git: Git, { base, head }: Sides): Promise<DiffEntry[]> {
  const options = ["-r", "-z", "--numstat", "--find-renames", "-l3000", "--ignore-submodules=none"];
  const fields = await git.records(["diff-tree", ...options, base.commit, head.commit]);
  const entries: DiffEntry[] = [];
  for (let index = 0; index < fields.length; index++) {
    const [, added, removed, own] = /^(\S+)\t(\S+)\t(.*)$/s.exec(fields[index] as string) ?? [];
    // A rename has no path of its own in the record: its two paths follow.
    const old_path = own ? null : (fields[++index] as string);
    const path = own || (fields[++index] as string);
    const status = old_path
      ? "renamed"
      : !head.entries.has(path)
        ? "deleted"
        : base.entries.has(path)
          ? "modified"
          : "added";
    entries.push({
      path,
      old_path,
      status,
      counts: added === "-" ? null : { added: Number(added), removed: Number(removed) },
    });
  }
  return entries.sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function withTexts({ counts, ...entry }: DiffEntry, before: string, after: string): DiffedFile {
  const [addedLines, removedLines] = [linesOnlyIn(after, before), linesOnlyIn(before, after)];
  const { added, removed } = counts ?? { added: addedLines.length, removed: removedLines.length };
  return { ...entry, added, removed, before, after, addedLines, removedLines };
}

function linesOnlyIn(text: string, other: string): string[] {
  const split = (whole: string) => (whole === "" ? [] : whole.replace(/\n$/, "").split("\n"));
  const unmatched = new Map<string, number>();
  for (const line of split(other)) unmatched.set(line, (unmatched.get(line) ?? 0) + 1);
  return split(text).filter((line) => {
    const left = unmatched.get(line) ?? 0;
    unmatched.set(line, left - 1);
    return left <= 0;
  });
}
