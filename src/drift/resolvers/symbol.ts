import type { Snapshot } from "../../git/history.ts";
import { languageOf } from "../../syntax/languages.ts";
import { hasWord, wordsOfName } from "../../text/names.ts";
import { baseName, isUnder } from "../../text/paths.ts";
import type { Context, Resolver, Then } from "../context.ts";
import type { Citation, Drift, SymbolReference } from "../reference.ts";
import type { Located } from "../sources.ts";
import { definitionsAt, heirNow, mayHaveMember, traceEnding, typesNow, type Wanted } from "./definitions.ts";
import { explainVariable, isReadNow, isVariableName } from "./environment.ts";
import { isAboutPackageOf, isDependency, isForeignModule, isRepositoryWide } from "./relevance.ts";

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

  mayBeLost(context, citation, mayHaveLost) {
    const { name, owner } = citation.reference;
    // A member can pass to another type while none of its own lines change.
    if (isTypeName(owner)) return isSpelled(context, owner, "") || mayHaveLost(owner, "");
    const scopes = scopesOf(context, citation, { snapshot: context.history.now, home: citation.home });
    return scopes.some((scope) => !isSpelled(context, name, scope) && mayHaveLost(name, scope));
  },

  async explain(context, citation, then) {
    const { name, owner, module, setting } = citation.reference;
    if (module && (await isForeignModule(context, then.snapshot, module))) return null;
    if (owner && (await isDependency(context, owner))) return null;
    if (isTypeName(owner)) return explainMember(context, citation, then, owner);
    // `const PORT = process.env.PORT` defines a name too, but the text means the variable.
    if (isVariableName(name) && (await isReadNow(context, name))) return null;
    const asVariable = isVariableName(name) ? await explainVariable(context, citation, then) : null;
    return asVariable ?? (setting === "command" ? null : explainName(context, citation, then, name));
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

async function explainName(
  context: Context,
  citation: SymbolCitation,
  then: Then,
  name: string,
): Promise<Drift | null> {
  const { code, history } = context;
  const standsOut =
    wordsOfName(name).length > 1 && citation.reference.setting === "prose" && isRepositoryWide(context, then);
  const isAbout = (file: string) => standsOut || isAboutPackageOf(context, citation, then, file);
  for (const scope of scopesOf(context, citation, then)) {
    if (isSpelled(context, name, scope)) return null;
    const definitions = await definitionsAt(context, then.snapshot, { name, scope }, isAbout);
    if (!definitions.some((definition) => couldBeMeant(citation, definition))) continue;
    if (scope !== "" && !history.files.has(scope) && code.holdersNow(name).length > 0) {
      // It left the package. If it only moved to another, a text that names no file is still right.
      const pathsAt = async (snapshot: Snapshot) =>
        (await definitionsAt(context, snapshot, { name, scope: "" })).map(({ file }) => file.path);
      const before = await pathsAt(then.snapshot);
      if ((await pathsAt(history.now)).some((path) => !before.includes(path))) return null;
    }
    return describe(context, citation, then, { name, scope });
  }
  return null;
}

async function explainMember(context: Context, citation: SymbolCitation, then: Then, owner: string) {
  const { name } = citation.reference;
  if (!isSpelled(context, owner, "")) return explainName(context, citation, then, owner);
  const wanted = { name, owner, scope: "" };
  if ((await definitionsAt(context, then.snapshot, wanted)).length > 0) {
    const isGone = !isSpelled(context, name, "") || (await lacksMember(context, owner, name));
    return isGone ? describe(context, citation, then, wanted) : null;
  }
  // Not its own member, but it may have been inherited. That counts only for a type of this project.
  if (isSpelled(context, name, "") || (await typesNow(context, owner)).length === 0) return null;
  return explainName(context, citation, then, name);
}

/** The plainer the name, the more the text has to show that it means this definition. */
function couldBeMeant({ reference, page, home }: SymbolCitation, { name, owner, kind, local, file }: Located): boolean {
  if (wordsOfName(name).length > 1 || reference.file || isTypeName(reference.owner)) return true;
  // With no grammar, every word of a file counts as defined there.
  if (!languageOf(file.path)?.grammar) return hasWord(page, baseName(file.path));
  // An issue's stack traces and examples name functions with nothing around them.
  if (home === null && kind !== "variable") return true;
  if (reference.owner) {
    const holders = [...file.path.split(/[/.]/), ...wordsOfName(owner ?? ""), owner ?? ""];
    return holders.some((holder) => holder.toLowerCase() === reference.owner?.toLowerCase());
  }
  if (local) return false;
  if (owner) return hasWord(page, owner) || hasWord(page, `${name}(`);
  const isConstant = name === name.toUpperCase() && !file.path.endsWith("sh");
  return kind !== "variable" || isConstant || hasWord(page, baseName(file.path));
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
  return {
    ...drift,
    change: "renamed",
    newName: newOwner ? text : name,
    successor: { text, certain: heir.certain && staysPut },
    ...moved,
  };
}

function respell({ text }: SymbolReference, oldName: string, newName: string): string {
  const at = text.lastIndexOf(oldName);
  return at < 0 ? newName : text.slice(0, at) + newName + text.slice(at + oldName.length);
}
