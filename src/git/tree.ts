import { remember } from "../system/collections.ts";
import { baseName, folderOf, foldersAbove } from "../text/paths.ts";
import { GitBatch } from "./batch.ts";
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
  return new Map((await git.records(["ls-tree", "-r", "-z", "--full-tree", commit])).map(parseEntry));
}

const TREE_MODE = "040000";

/** The tree of `commit` with some files changed or taken out. Only the folders above those are written, by `writer`. */
export async function writeTree(
  git: Git,
  writer: Git,
  commit: string,
  changes: Map<string, Entry | undefined>,
): Promise<string> {
  const folders = new Map<string, Map<string, Entry>>([["", new Map()]]);
  for (const path of changes.keys())
    for (const folder of foldersAbove(path)) remember(folders, folder, () => new Map());
  for (const record of await git.records(["ls-tree", "-r", "-t", "-z", "--full-tree", commit])) {
    const [path, entry] = parseEntry(record);
    folders.get(folderOf(path))?.set(baseName(path), entry);
  }
  for (const [path, entry] of changes) {
    const siblings = folders.get(folderOf(path));
    if (entry) siblings?.set(baseName(path), entry);
    else siblings?.delete(baseName(path));
  }
  const batch = new GitBatch(writer, ["mktree", "-z", "--missing", "--batch"]);
  const typeOf = (mode: string) => (mode === TREE_MODE ? "tree" : mode === SUBMODULE_MODE ? "commit" : "blob");
  const write = (entries: Map<string, Entry>) => {
    const lines = [...entries].map(([name, { mode, id }]) => `${mode} ${typeOf(mode)} ${id}\t${name}\0`);
    return batch.request(`${lines.join("")}\0`, async () => (await batch.readUntil("\n")).toString());
  };
  try {
    for (const [folder, entries] of [...folders].sort(([a], [b]) => b.length - a.length).slice(0, -1)) {
      const siblings = folders.get(folderOf(folder));
      if (entries.size > 0) siblings?.set(baseName(folder), { mode: TREE_MODE, id: await write(entries) });
      else if (!changes.get(folder)) siblings?.delete(baseName(folder));
    }
    return await write(folders.get("") ?? new Map());
  } finally {
    await batch.close();
  }
}

function parseEntry(record: string): [string, Entry] {
  const tab = record.indexOf("\t");
  return [record.slice(tab + 1), { mode: record.slice(0, 6), id: record.slice(record.indexOf(" ", 7) + 1, tab) }];
}
