import type { Snapshot } from "../../git/history.ts";
import { mapLimited } from "../../system/collections.ts";
import { hasWord } from "../../text/names.ts";
import { baseName, isUnder } from "../../text/paths.ts";
import type { Context, Then } from "../context.ts";
import type { Citation } from "../reference.ts";

// In a large repository almost any word was once defined somewhere. These tell a reference from a coincidence.

const MANIFEST = /^(?:package\.json|composer\.json|Cargo\.toml|pyproject\.toml|go\.mod)$/;
const DECLARED_NAME = /^\s*"?name"? ?[:=] ?"([^"]+)"|^module (\S+)|^([\w-]+) = "[\w.]+:[\w.]+"/gm;
const REQUIREMENT = /"(?!version")([\w-]+)(?:": ?"[~^]?| ?[>=~]=)\d/g;
const PROGRAMS = /"bin": ?\{([^}]*)/;

/** Whether the text is about the package that holds `file`: it lies in that package, or names it or the file. */
export function isAboutPackageOf(
  { layout }: Context,
  { page }: Citation,
  { snapshot, home }: Then,
  file: string,
): boolean {
  const owner = layout.packageOf(snapshot, file);
  if (home === null || isUnder(owner, home)) return true;
  return hasWord(page, baseName(owner)) || hasWord(page, baseName(file));
}

/** A text outside every package speaks for the whole repository. */
export function isRepositoryWide({ layout }: Context, { snapshot, home }: Then): boolean {
  return layout.packageOf(snapshot, home) === "";
}

/** The names of the packages and programs that the repository's manifests declare. */
export function declaredNames(context: Context): Promise<Set<string>> {
  return context.once(["declared names"], async () => {
    const names = (await manifestTexts(context)).flatMap((text) => {
      const programs = PROGRAMS.exec(text)?.[1]?.match(/[\w-]+(?=":)/g) ?? [];
      return [...programs, ...[...text.matchAll(DECLARED_NAME)].map((match) => match.slice(1).find(Boolean) ?? "")];
    });
    return new Set(names);
  });
}

/** Whether a manifest asks for a version of a package by that name which is not the repository's own. */
export async function isDependency(context: Context, name: string): Promise<boolean> {
  const required = await context.once(["dependencies"], async () => {
    const found = (await manifestTexts(context)).flatMap((text) => [...text.matchAll(REQUIREMENT)]);
    return new Set(found.map(([, dependency]) => dependency));
  });
  return required.has(name) && !(await declaredNames(context)).has(name);
}

function manifestTexts({ history, sources }: Context): Promise<string[]> {
  const manifests = [...history.files].filter(([path]) => MANIFEST.test(baseName(path)));
  return mapLimited(manifests, 16, ([, { id }]) => sources.text(id));
}

/** Whether an example's import plainly comes from another project. */
export async function isForeignModule(context: Context, snapshot: Snapshot, module: string): Promise<boolean> {
  if (/^(?:[.~#$]|@\/|crate|self|super)/.test(module)) return false;
  const names = await declaredNames(context);
  const [top = ""] = /^(?:@[^/]+\/)?[^/.:]+/.exec(module) ?? [];
  if (names.size === 0 || names.has(top) || names.has(top.replaceAll("_", "-"))) return false;
  const inTree = [top, `${top}.py`].flatMap((name) => context.history.paths.endingWith(name));
  return !inTree.some((path) => context.layout.has(snapshot, path));
}
