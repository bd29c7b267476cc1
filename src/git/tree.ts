import type { Git } from "./git.ts";

/** What a path holds: a blob and its mode, or a submodule's commit. */
export interface Entry {
  id: string;
  mode: string;
}

export const LINK_MODE = "120000";
export const SUBMODULE_MODE = "160000";

/** False for a symbolic link and for a submodule. */
export function isRegular(entry: Entry | undefined): entry is Entry {
  return entry?.mode.startsWith("100") ?? false;
}

export async function listFiles(git: Git, commit: string): Promise<Map<string, Entry>> {
  const files = new Map<string, Entry>();
  for (const record of await git.records(["ls-tree", "-r", "-z", "--full-tree", commit])) {
    const tab = record.indexOf("\t");
    files.set(record.slice(tab + 1), { mode: record.slice(0, 6), id: record.slice(record.indexOf(" ", 7) + 1, tab) });
  }
  return files;
}
