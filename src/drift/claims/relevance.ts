import { roleOf } from "../../project/file-roles.ts";
import { hasWord } from "../../text/names.ts";
import { baseName, isUnder } from "../../text/paths.ts";
import type { Claim } from "../claim.ts";
import type { Codebase } from "../codebase.ts";
import { type Declarations, isOwnManifest, manifestsNow } from "./manifests.ts";

// In a large repository almost any word was once defined somewhere. These tell a reference from a coincidence.

const FOR_CONTRIBUTORS =
  /(?:^|\/)(?:AGENTS|CLAUDE|CONTRIBUT\w*|DEVELOP(?:ING|MENT|ERS?)?|HACKING|ARCHITECTURE|INTERNALS?|MAINTAIN\w*|RELEASING|BUILDING|\.github|\.claude|\.agents)[./]/i;
const TOOLING =
  /(?:^|\/)(?:scripts?|tools?|hack|build|ci|\.github|xtask|dev|misc|extras?|contrib)\/|^[^/]*\.config\.\w+$/;

/** Whether a file serves the project's own upkeep, by its place. */
export const isTooling = (path: string) => TOOLING.test(path);

/** Whether a page is for those who work on the project, and so may mean its private names and its own files. */
export function isForContributors({ page }: Claim): boolean {
  return FOR_CONTRIBUTORS.test(page.path ?? "");
}

/** The package that a page lies in and speaks for. Empty for one that speaks for all, as a site of docs does. */
export function homePackage({ layout }: Codebase, { page }: Claim): string {
  const folder = layout.packageOf(page.path);
  return folder === "" || roleOf(`${folder}/index.js`) === "doc" ? "" : folder;
}

/** Whether the text is about the package that holds `file`: it lies in that package, or names it or the file. */
export async function isAboutPackageOf({ layout }: Codebase, { page }: Claim, file: string): Promise<boolean> {
  const owner = layout.packageOf(file);
  if (page.path === null || isUnder(owner, page.path)) return true;
  const { text } = await page.contents();
  return hasWord(text, baseName(owner)) || hasWord(text, baseName(file));
}

const LISTS = {
  package: ({ name }: Declarations) => (name ? [name] : []),
  program: ({ programs }: Declarations) => programs,
  dependency: ({ dependencies }: Declarations) => dependencies,
};

/** The names of one kind that the repository's manifests give now. */
export function declared(codebase: Codebase, kind: keyof typeof LISTS): Promise<Set<string>> {
  return codebase.once(["declared", kind], async () => {
    const own = (await manifestsNow(codebase)).filter(({ path }) => isOwnManifest(path));
    return new Set(own.flatMap((manifest) => (manifest.declared ? LISTS[kind](manifest.declared) : [])));
  });
}

/** Whether a manifest asks for a package by that name which is not the repository's own. */
export async function isDependency(codebase: Codebase, name: string): Promise<boolean> {
  return (await declared(codebase, "dependency")).has(name) && !(await declared(codebase, "package")).has(name);
}

export async function isOwnProgram(codebase: Codebase, program: string): Promise<boolean> {
  if ([`cmd/${program}`, `bin/${program}`].some((path) => codebase.layout.has(path))) return true;
  if ((await declared(codebase, "program")).has(program)) return true;
  const packages = [...(await declared(codebase, "package"))];
  return packages.some((name) => baseName(name.replace(/\/v\d+$/, "")) === program);
}

/** Whether an import plainly comes from another project. */
export async function isForeignModule(codebase: Codebase, module: string): Promise<boolean> {
  if (/^(?:[.~#$]|@\/|crate|self|super)/.test(module)) return false;
  const names = await declared(codebase, "package");
  const [top = ""] = /^(?:@[^/]+\/)?[^/.:]+/.exec(module) ?? [];
  if (names.size === 0 || names.has(top) || names.has(top.replaceAll("_", "-"))) return false;
  const inTree = [top, `${top}.py`].flatMap((name) => codebase.history.paths.endingWith(name));
  return !inTree.some((path) => codebase.layout.has(path) && roleOf(`${path}/`) !== "test");
}
