import { decode } from "../text/decode.ts";
import type { Git } from "./git.ts";
import { ObjectStore } from "./objects.ts";
import { type Entry, isRegular, listFiles } from "./tree.ts";

/** The files of one commit, read from git's objects with no checkout. */
export interface CommitFiles {
  commit: string;
  entries: Map<string, Entry>;
  /** Null when there is no such regular file, or it is over the size limit. */
  read(path: string): Promise<Buffer | null>;
  /** Null also for a binary file. Lines end in `\n`. */
  text(path: string): Promise<string | null>;
}

/** Lends the commit's files for the length of `use`. */
export async function withCommitFiles<T>(
  git: Git,
  commit: string,
  use: (files: CommitFiles) => Promise<T>,
): Promise<T> {
  const entries = await listFiles(git, commit);
  const objects = new ObjectStore(git, new Set());
  const read = async (path: string) => {
    const entry = entries.get(path);
    return isRegular(entry) ? objects.bytes(entry.id) : null;
  };
  const text = async (path: string) => {
    const bytes = await read(path);
    return bytes && decode(bytes);
  };
  try {
    return await use({ commit, entries, read, text });
  } finally {
    await objects.close();
  }
}
