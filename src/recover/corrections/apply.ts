import { join } from "node:path";
import { textOf, writeFileAndFolder } from "../../project/context-index/folder.ts";
import { SignalboxError } from "../../system/errors.ts";
import { readInside } from "../../system/files.ts";
import { runProcess } from "../../system/process.ts";
import { withoutSecrets } from "../../text/redact.ts";
import { spliceLines } from "../../text/splice.ts";
import { truncate } from "../../text/terminal.ts";
import { joinWords } from "../../text/words.ts";
import { failureHeadline } from "../failure-text.ts";
import type { Edit, Proposal } from "./proposal.ts";

const COMMAND_SECONDS = 900;

/** Returns what was done. A file that has changed since it was read is left alone, since the edit was confirmed for the old one. */
export async function applyEdit(root: string, edit: Edit): Promise<string> {
  const bytes = await readInside(root, edit.path);
  const current = bytes && textOf(edit.path, bytes);
  if (edit.original === null && current === `${edit.lines.join("\n")}\n`) return `${edit.path} has this already.`;
  if (current !== edit.original) {
    const cause =
      edit.original === null ? "exists already. Move it away" : "changed while it was being read. Save your work";
    throw new SignalboxError(`${edit.path} ${cause}, and run this again.`);
  }
  await writeFileAndFolder(root, edit.path, spliceLines(bytes ?? Buffer.alloc(0), edit));
  return edit.original === null ? `Wrote ${edit.path}.` : `Added ${edit.lines.length} lines to ${edit.path}.`;
}

export interface FixRun {
  /** Null when there was no failed command to run again. */
  verified: boolean | null;
  done: string[];
  /** The failure in the tool's own words, which stay out of the record. */
  failure: string | null;
}

/** Runs the fix, then the command that had failed. Both run as the user, in the user's working tree, with no shell. */
export async function runFix(
  root: string,
  { command, verify, folder }: NonNullable<Proposal["fix"]>,
  signal?: AbortSignal,
): Promise<FixRun> {
  const steps = [
    ...(command ? [{ words: command, keepChildren: true }] : []),
    ...(verify ? [{ words: verify, keepChildren: false }] : []),
  ];
  const done: string[] = [];
  for (const { words, keepChildren } of steps) {
    const end = await runProcess(words, {
      cwd: join(root, folder),
      timeoutSeconds: COMMAND_SECONDS,
      signal,
      keepChildren,
    });
    signal?.throwIfAborted();
    const endings = {
      exited: `exited with ${end.code}`,
      timeout: "timed out",
      unstartable: "could not be started",
      aborted: "was interrupted",
    };
    done.push(`Ran \`${joinWords(words)}\`, which ${end.code === 0 ? "succeeded" : endings[end.status]}.`);
    if (end.code !== 0) {
      const failure = truncate(failureHeadline(withoutSecrets(`${end.stderr}\n${end.stdout}`)), 240);
      return { verified: false, done, failure };
    }
  }
  return { verified: verify ? true : null, done, failure: null };
}
