import { wordsOfName } from "../../text/names.ts";
import { isUnder } from "../../text/paths.ts";
import type { Context, Resolver, Then } from "../context.ts";
import type { Citation, Drift, SymbolReference } from "../reference.ts";
import type { Located } from "../sources.ts";
import { definitionsAt, heirNow, mayHaveMember, traceEnding, typesNow, type Wanted } from "./definitions.ts";
import { explainVariable, isVariableName } from "./environment.ts";

type SymbolCitation = Citation<SymbolReference>;

const isTypeName = (name: string | null): name is string => name !== null && /^_?[A-Z]/.test(name);

export const symbolResolver: Resolver<SymbolReference> = {
  phrases: ({ name, owner }) => (isTypeName(owner) ? [name, owner] : [name]),

  async isSuspect(context, citation) {
    const { name, owner } = citation.reference;
    const scopes = scopesOf(context, citation, { snapshot: context.history.now, home: citation.home });
    if (scopes.some((scope) => !isSpelled(context, name, scope))) return true;
    return isTypeName(owner) && (!isSpelled(context, owner, "") || (await lacksMember(context, owner, name)));
  },

  async explain(context, citation, then) {
    const { name, owner } = citation.reference;
    if (isTypeName(owner)) return explainMember(context, citation, then, owner);
    const drift = await explainName(context, citation, then, name);
    return drift === undefined && isVariableName(name) ? explainVariable(context, name, then) : (drift ?? null);
  },
};

/** Where to look for the name, nearest first: the file that it is cited with, the text's package, everywhere. */
function scopesOf({ layout, history }: Context, { reference }: SymbolCitation, { snapshot, home }: Then): string[] {
  const file = reference.file && layout.locate(snapshot, home, reference.file);
  const scopes = [file, layout.packageOf(snapshot, home)];
  // A scope that is gone as a whole says nothing about the name: the file or package may just have moved.
  return [...scopes.filter((scope): scope is string => !!scope && layout.has(history.now, scope)), ""];
}

function isSpelled({ code }: Context, name: string, scope: string): boolean {
  return code.holdersNow(name).some(({ path }) => isUnder(scope, path));
}

function lacksMember(context: Context, owner: string, name: string): Promise<boolean> {
  return context.once(["lacks", owner, name], async () => {
    const types = await typesNow(context, owner);
    return types.some(({ kind }) => kind === "type") && !(await mayHaveMember(context, owner, name));
  });
}

/** Undefined when the name was not defined then; null when it was, and still stands. */
async function explainName(context: Context, citation: SymbolCitation, then: Then, name: string) {
  for (const scope of scopesOf(context, citation, then)) {
    if (scope === "" && isSpelled(context, name, scope)) return null;
    const definitions = await definitionsAt(context, then.snapshot, { name, scope });
    if (!definitions.some((definition) => couldBeMeant(citation.reference, definition))) continue;
    return isSpelled(context, name, scope) ? null : describe(context, citation, then, { name, scope });
  }
  return undefined;
}

async function explainMember(context: Context, citation: SymbolCitation, then: Then, owner: string) {
  const { name } = citation.reference;
  if (!isSpelled(context, owner, "")) return (await explainName(context, citation, then, owner)) ?? null;
  const wanted = { name, owner, scope: "" };
  if ((await definitionsAt(context, then.snapshot, wanted)).length > 0) {
    const isGone = !isSpelled(context, name, "") || (await lacksMember(context, owner, name));
    return isGone ? describe(context, citation, then, wanted) : null;
  }
  // Not its own member, but it may have been inherited. That counts only for a type of this project.
  if (isSpelled(context, name, "") || (await typesNow(context, owner)).length === 0) return null;
  return (await explainName(context, citation, then, name)) ?? null;
}

/** In `thing.name`, a plain word is the project's only if `thing` names its module or its owner. */
function couldBeMeant(reference: SymbolReference, { name, owner, file }: Located): boolean {
  if (!reference.owner || isTypeName(reference.owner) || wordsOfName(name).length > 1) return true;
  const holders = [...file.path.split(/[/.]/), ...wordsOfName(owner ?? ""), owner ?? ""];
  return holders.some((holder) => holder.toLowerCase() === reference.owner?.toLowerCase());
}

async function describe(
  context: Context,
  { reference }: SymbolCitation,
  then: Then,
  wanted: Wanted,
): Promise<Drift | null> {
  const key = ["ending", then.snapshot.commit, wanted.scope, wanted.owner, wanted.name];
  const ending = await context.once(key, () => traceEnding(context, then.snapshot, wanted));
  if (!ending) return null;
  const { loss, lost } = ending;
  const drift: Drift = {
    kind: "symbol",
    name: wanted.name,
    change: "removed",
    commit: loss.commit,
    file: loss.path,
    successor: null,
  };
  const heir = ending.alone ? await heirNow(context, ending) : null;
  if (!heir) return drift;
  const { name, owner, file } = heir.definition;
  const moved = file.path === loss.path ? {} : { movedTo: file.path };
  const newOwner = wanted.owner !== undefined && owner !== lost.owner;
  if (name === lost.name && !newOwner) return { ...drift, change: "moved", ...moved };
  const text = newOwner ? [owner, name].filter(Boolean).join(".") : respell(reference, lost.name, name);
  const staysPut = owner === lost.owner && (reference.file === null || file.path === loss.path);
  return { ...drift, change: "renamed", successor: { text, certain: heir.certain && staysPut }, ...moved };
}

function respell({ text }: SymbolReference, oldName: string, newName: string): string {
  const at = text.lastIndexOf(oldName);
  return at < 0 ? newName : text.slice(0, at) + newName + text.slice(at + oldName.length);
}
