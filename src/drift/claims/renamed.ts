import { only, unique } from "../../system/collections.ts";
import type { Successor } from "../claim.ts";
import type { Codebase } from "../codebase.ts";
import {
  areKin,
  DESCRIPTION,
  findSubstitutions,
  isNewName,
  type Substitution,
  sourceEdits,
} from "../history/substitution.ts";
import type { Edit } from "../history/timeline.ts";

const SHAPES = { flag: /^[a-z][a-z0-9]*(?:-[a-z0-9]+)*$/, env: /^[A-Z][A-Z0-9_]{2,}$/, other: /^[A-Za-z_][\w-]*$/ };

/** For what code spells out and does not define, such as a flag or a key: the name that took its place on its lines. */
export async function findRespelling(
  codebase: Codebase,
  name: string,
  { commit, path }: Edit,
): Promise<Successor | null> {
  const { history, renames, sources, facts, names } = codebase;
  const dashes = name.startsWith("--") ? "--" : "";
  const old = name.slice(dashes.length);
  const successor = await facts.keep<Successor | null>(
    { name: "respellings" },
    [commit, path, name].join(),
    async () => {
      const edits = await sourceEdits(history, renames, commit, path);
      const shape = dashes ? SHAPES.flag : SHAPES.env.test(name) ? SHAPES.env : SHAPES.other;
      const substitutions = await findSubstitutions(sources, edits, old, shape);
      const word = only(unique(substitutions.map((one) => one.name)));
      if (!word || !(await isNewName(sources, edits, dashes + word))) return null;
      const certain = substitutions.length > 1 || substitutions.some(keepsItsPurpose);
      // A key or a registered name often shares its line with nothing but a library's boilerplate.
      return certain || areKin(old, word)
        ? { text: dashes + word, certain: certain && (shape !== SHAPES.other || areKin(old, word)) }
        : null;
    },
  );
  return successor && (await names.isInCode(successor.text.slice(dashes.length))) ? successor : null;
}

/** The line has the same description, fills the same variable, or guards the same code. */
function keepsItsPurpose({ context, nextLine }: Substitution): boolean {
  if (DESCRIPTION.test(context) || /^[\w\s:.]*\w\s*(?::?=|:)[^=]/.test(context)) return true;
  return /^(?:\W*(?:else )?if|elif|case)\b/.test(context) && (nextLine !== null || /\)\s*\{?\s*\w/.test(context));
}
