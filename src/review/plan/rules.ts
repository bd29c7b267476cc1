import type { CommitFiles } from "../../git/commit-files.ts";
import type { Git } from "../../git/git.ts";
import { LINK_MODE } from "../../git/tree.ts";
import type { ReadFile } from "../../project/config.ts";
import { SignalboxError } from "../../system/errors.ts";
import { readerOf } from "../../system/files.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";
import { decode } from "../../text/decode.ts";
import { folderOf, joinInside } from "../../text/paths.ts";
import type { SourceText } from "./prepared.ts";

/** Where a review's rules are read: the working tree or, for someone else's change, a commit of its base. */
export interface Rules {
  read: ReadFile;
  /** Null for a file that is absent, binary or not to be read. */
  text(path: string): Promise<string | null>;
  /** The files that git knows. */
  paths: string[];
}

export function workingTreeRules(root: string, paths: Iterable<string>, notes: OutcomeNotes): Rules {
  const read: ReadFile = readerOf(root);
  const text = async (path: string) => {
    const bytes = await read(path).catch((error) => {
      if (!(error instanceof SignalboxError)) throw error;
      notes.warn(error.message);
      return null;
    });
    return bytes && decode(bytes);
  };
  return { read, text, paths: [...paths] };
}

export function commitRules(git: Git, files: CommitFiles): Rules {
  // CLAUDE.md is often a link to AGENTS.md, or the other way round.
  const read: ReadFile = async (path) => {
    const entry = files.entries.get(path);
    if (entry?.mode !== LINK_MODE) return files.read(path);
    const target = joinInside(folderOf(path), await git.run(["cat-file", "blob", entry.id]));
    return target === null ? null : files.read(target);
  };
  const text = async (path: string) => {
    const bytes = await read(path);
    return bytes && decode(bytes);
  };
  return { read, text, paths: [...files.entries.keys()] };
}

/** Every lane pays for each character. A text that is cut says so, to the lane and to the user. */
export function fitted(whole: SourceText, limit: number, notes: OutcomeNotes): SourceText {
  const text = whole.text.trim();
  if (text.length <= limit) return { ...whole, text };
  notes.warn(`Lanes get only the first ${limit} characters of ${whole.source}.`);
  const kept = text.slice(0, limit).replace(/\n[^\n]{0,500}$|[\ud800-\udbff]$/, "");
  return { ...whole, text: `${kept}\n\n[Cut here.${whole.path ? ` The rest is in ${whole.path}.` : ""}]` };
}
