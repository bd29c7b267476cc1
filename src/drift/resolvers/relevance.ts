import type { Snapshot } from "../../git/history.ts";
import { mapLimited } from "../../system/collections.ts";
import { hasWord } from "../../text/names.ts";
import { baseName, isUnder } from "../../text/paths.ts";
import type { Context, Then } from "../context.ts";
import type { Citation } from "../reference.ts";

// In a large repository almost any word was once defined somewhere. These tell a reference from a coincidence.

const MANIFEST = /^(?:package\.json|composer\.json|Cargo\.toml|pyproject\.toml|go\.mod)$/;
const DECLARED_NAME = /^\s*"?name"? ?[:=] ?"([^"]+)"|^module (\S+)|^([\w-]+) = "[\w.]+:[\w.]+"/gm;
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
    const manifests = [...context.history.files].filter(([path]) => MANIFEST.test(baseName(path)));
    const names = await mapLimited(manifests, 16, async ([, { id }]) => {
      const text = await context.sources.text(id);
      const programs = PROGRAMS.exec(text)?.[1]?.match(/[\w-]+(?=":)/g) ?? [];
      return [...programs, ...[...text.matchAll(DECLARED_NAME)].map((match) => match.slice(1).find(Boolean) ?? "")];
    });
    return new Set(names.flat());
  });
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
