import { only, unique } from "../../system/collections.ts";
import { lineAround, occurrences } from "../../text/names.ts";
import type { Holder } from "../code-index.ts";
import type { Context, Resolver } from "../context.ts";
import { findLoss } from "../history/loss.ts";
import { literalOf, timeSpanOf } from "../literals.ts";
import type { ValueReference } from "../reference.ts";
import type { Located } from "../sources.ts";
import { definitionsAt } from "./definitions.ts";

/** A name in lower case that more files spell than this is an everyday word, not a constant. */
const MOST_HOLDERS = 20;

const isCapitals = (name: string) => name === name.toUpperCase();
const plainFor = (name: string) => (literal: string) => literalOf(literal) ?? timeSpanOf(literal, name) ?? literal;

/** A member that docs name without its owner: a class's constant, or an entry in a table of defaults. */
function goesByItsOwnName({ name, owner, value }: Located): boolean {
  return isCapitals(name) || (value !== null && (/^[A-Z]/.test(name) || /default|settings/i.test(owner ?? "")));
}

export const valueResolver: Resolver<ValueReference> = {
  phrases: ({ name }) => [name],

  async isSuspect(context, { reference: { name, literals } }) {
    const assigned = await context.once(["assigned", name], () =>
      literalsAssigned(context, context.code.holdersNow(name), name),
    );
    return assigned.some((value) => !literals.map(plainFor(name)).includes(value));
  },

  async explain(context, { reference }, then) {
    const { history, layout, sources } = context;
    const { name, literal, literals } = reference;
    const plain = plainFor(name);
    const assigned = await literalsAssigned(context, await context.code.holdersAt(then.snapshot, name), name);
    if (!assigned.includes(plain(literal))) return null;
    const isConstant = (found: Located) =>
      found.kind === "variable" &&
      !found.local &&
      (reference.owner === found.owner || (!reference.owner && goesByItsOwnName(found)));
    const valuesOf = (found: Located[]) => unique(found.map(({ value }) => (value === null ? null : literalOf(value))));

    for (const scope of unique([layout.packageOf(then.snapshot, then.home), ""])) {
      const old = (await definitionsAt(context, then.snapshot, { name, scope })).filter(isConstant);
      if (old.length === 0) continue;
      if (only(valuesOf(old)) !== plain(literal)) return null;
      const current = (await definitionsAt(context, history.now, { name, scope })).filter(isConstant);
      const value = only(valuesOf(current));
      if (typeof value !== "string" || literals.map(plain).includes(value)) return null;
      for (const path of unique([...current, ...old].map(({ file }) => file.path))) {
        const holds = async ({ id }: { id: string }) =>
          valuesOf((await sources.definitionsOf({ path, id }, name)).filter(isConstant)).includes(plain(literal));
        const loss = await findLoss(history, path, then.snapshot, holds);
        if (!loss) continue;
        const written = current[0]?.value ?? value;
        return {
          kind: "value",
          name,
          change: "changed",
          commit: loss.commit,
          file: path,
          successor: null,
          value: written,
        };
      }
      return null;
    }
    return null;
  },
};

/** Read off the lines, with no parsing: it only has to tell whether a closer look is needed. */
async function literalsAssigned({ sources }: Context, files: Holder[], name: string): Promise<string[]> {
  const holders = files.filter(({ role }) => role === "source");
  if (holders.length > MOST_HOLDERS && !isCapitals(name)) return [];
  const literals: string[] = [];
  for (const file of holders) {
    const text = await sources.code(file);
    for (const index of occurrences(text, name)) {
      const { before, after } = lineAround(text, index, index + name.length);
      const assignment = /define\W+$/.test(before)
        ? /^["']?,?(.*?)\)?;?\s*$/
        : /^(?:[^=(]*=|:)(?!=)(.*?)(?: ?\}?;.*|, \w+: .*|,?\s*\}?\s*)$/;
      const literal = literalOf(assignment.exec(after)?.[1]?.trim() ?? "");
      if (literal !== null) literals.push(literal);
    }
  }
  return unique(literals);
}
