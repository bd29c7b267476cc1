import type { Change, Snapshot } from "../../git/history.ts";
import { languageOf } from "../../syntax/languages.ts";
import { mapLimited, only, unique } from "../../system/collections.ts";
import { extensionOf } from "../../text/paths.ts";
import type { Context } from "../context.ts";
import { findLoss, latest } from "../history/loss.ts";
import {
  areKin,
  DESCRIPTION,
  findSubstitutions,
  isNewName,
  type Substitution,
  sourceEdits,
} from "../history/substitution.ts";
import type { Drift, Successor } from "../reference.ts";
import type { Version } from "../sources.ts";

/** Something that code spells out and does not define: a flag, a variable of the environment, a message. */
export interface Spelling {
  kind: Drift["kind"];
  name: string;
  /** A file that spells it holds one of these. */
  phrases: string[];
  isIn(code: string, path: string): boolean;
  /** Whether the text could mean what this file spells. */
  isMeant(path: string): boolean;
  /** A closer look at today's code, for forms that a search for the name misses. */
  standsNow(): Promise<boolean>;
  /** How a successor would be found and written. Absent where none is looked for. */
  renaming?: { word: string; shape: RegExp; spell(word: string): string };
}

const MOST_FILES = 12;

export function isShellScript(path: string, code: string): boolean {
  // The first line of a script with no extension is a comment, and gone from its code.
  return extensionOf(path) === "" ? /\b(?:fi|esac|done)$/m.test(code) : languageOf(path)?.grammar === "bash";
}

async function filesSpelling(
  context: Context,
  snapshot: Snapshot,
  spelling: Spelling,
  isWanted: (path: string) => boolean,
) {
  const { code, sources } = context;
  const holders: Version[] = [];
  for (const phrase of spelling.phrases) holders.push(...(await code.holdersAt(snapshot, phrase)));
  const spells = (file: Version) =>
    context.once(["spells", spelling.name, file.id, file.path], async () =>
      spelling.isIn(await sources.code(file), file.path),
    );
  const wanted = unique(holders).filter(({ path }) => isWanted(path));
  return (await mapLimited(wanted, 8, async (file) => ((await spells(file)) ? [file.path] : []))).flat().sort();
}

/** For something that no code spells now. Null unless the source spelled it at `then`. */
export async function explainSpelling(context: Context, then: Snapshot, spelling: Spelling): Promise<Drift | null> {
  const { history, sources } = context;
  const meant = await filesSpelling(context, then, spelling, spelling.isMeant);
  if (meant.length === 0 || (await spelling.standsNow())) return null;
  const traced = new Set<string>();
  let loss: Change | undefined;
  for (let since = then; ; since = await history.snapshot(loss.commit)) {
    const paths = await filesSpelling(context, since, spelling, (path) => !traced.has(path));
    const losses = await mapLimited(paths.slice(0, MOST_FILES), 4, (path) => {
      traced.add(path);
      return findLoss(history, path, since, async ({ id }) => spelling.isIn(await sources.code({ path, id }), path));
    });
    const last = await latest(
      history,
      losses.flatMap((found) => found ?? []),
    );
    if (!last) break;
    loss = last;
  }
  if (!loss) return null;
  const successor = await findSuccessor(context, loss, spelling);
  const { kind, name } = spelling;
  return { kind, name, change: successor ? "renamed" : "removed", commit: loss.commit, file: loss.path, successor };
}

async function findSuccessor(context: Context, loss: Change, { renaming }: Spelling): Promise<Successor | null> {
  if (!renaming) return null;
  const { history, renames, sources, code } = context;
  const edits = await sourceEdits(history, renames, loss.commit, loss.path);
  const substitutions = await findSubstitutions(sources, edits, renaming.word, renaming.shape);
  const word = only(unique(substitutions.map(({ name }) => name)));
  if (!word) return null;
  const text = renaming.spell(word);
  if (!(await isNewName(sources, edits, text))) return null;
  await code.learn([word]);
  if (code.holdersNow(word).length === 0) return null;
  const certain = substitutions.length > 1 || substitutions.some(keepsItsPurpose);
  return certain || areKin(renaming.word, word) ? { text, certain } : null;
}

/** The line has the same description, fills the same variable, or guards the same code. */
function keepsItsPurpose({ context, nextLine }: Substitution): boolean {
  if (DESCRIPTION.test(context) || /^[\w\s:.]*\w\s*(?::?=|:)[^=]/.test(context)) return true;
  return /^(?:\W*(?:else )?if|elif|case)\b/.test(context) && (nextLine !== null || /\)\s*\{?\s*\w/.test(context));
}
