import { roleOf } from "../../project/file-roles.ts";
import { hasWord } from "../../text/names.ts";
import { baseName, folderOf, foldersAbove, joinInside, relativePath } from "../../text/paths.ts";
import type { Claim, ClaimKind, Drift } from "../claim.ts";
import type { Codebase } from "../codebase.ts";
import { dateClaim } from "../history/dating.ts";
import { fateOf, lastDeletion } from "../history/fate.ts";
import type { Edit } from "../history/timeline.ts";
import type { PathReference } from "../reference.ts";
import { declared, isForContributors, isForeignModule, isOwnProgram } from "./relevance.ts";

type PathClaim = Claim<PathReference>;

const CONVENTIONAL =
  /^(?:\.[^/]+|(?:CLAUDE|AGENTS|README|SKILL)\.md|setup\.(?:py|cfg)|requirements\.txt|pyproject\.toml|tox\.ini|conftest\.py|__init__\.py|(?:package(?:-lock)?|tsconfig|settings|config)\.(?:json|ya?ml|toml)|\w+\.lock|[\w-]+\.config\.\w+|(?:index|main|app|server|test)\.\w+|[A-Z]\w+file|docker-compose\.ya?ml|src|lib|dist|build|bin|tests?|docs?|public|config|vendor|target)\/?$/;

const MOST_FILES_READ = 60;
const ENTRY_FILE = /^(?:src|app|lib)\/(?:index|main|app|server|lib)\.\w+$/i;
const PROMPT = /^\s*\$ /;

export const pathClaim: ClaimKind<PathReference> = {
  holds: ({ layout }, { reference, page }) => layout.locate(page.path, reference.text) !== null,
  touchedBy: namesOfDeleted,

  async explain(codebase, claim) {
    const { layout, timeline } = codebase;
    const { reference, page } = claim;
    const [nearest] = layout.readings(page.path, reference.text);
    if (nearest !== undefined && layout.has(nearest)) return null;
    // Even one that resolves from further away is wrong if a nearer file of that name has gone.
    const suffix = reference.text.replace(/^(?:.*\/)?\.{1,2}\/|^\/|\/$/g, "");
    const endings = page.path === null ? [...layout.readings(null, reference.text), suffix] : [suffix];
    const gone = endings.flatMap((ending) => timeline.deleted.endingWith(ending)).filter((path) => !layout.has(path));
    const deletions = [...new Set(gone)].flatMap((path) => ({ path, edit: lastDeletion(timeline, path) as Edit }));
    for (const { path, edit } of deletions
      .filter((one) => one.edit)
      .sort((a, b) => a.edit.age - b.edit.age)
      .slice(0, 8)) {
      const then = page.writtenAt ?? edit.parent;
      if (then && (await layout.locateAt(then, page.path, reference.text)) === path)
        return explainGone(codebase, claim, path, then);
    }
    const isAdrift = /^\.\.?\//.test(reference.text) && layout.locate(page.path, reference.text) === null;
    return isAdrift ? leftBehind(codebase, claim, (home) => joinInside(folderOf(home), reference.text)) : null;
  },
};

/** The names by which a page could lead to a file that the edit deleted, or to a folder that went with it. */
export function namesOfDeleted({ layout }: Codebase, { path, after }: Edit): string[] {
  if (after) return [];
  return [path, ...foldersAbove(path).filter((folder) => !layout.has(folder))].map(baseName);
}

async function explainGone(codebase: Codebase, claim: PathClaim, target: string, then: string): Promise<Drift | null> {
  const { layout } = codebase;
  const { reference, page } = claim;
  if ((await layout.isOutOfSight(target)) || (await isReadersFile(codebase, claim))) return null;
  if (await isImportPath(codebase, reference.text, target)) return null;
  if (reference.module && (await isForeignModule(codebase, reference.module))) return null;
  // A doc only has to lead its reader to a file, so there a newer one that answers to the same words will do.
  const found = page.path !== null && layout.locate(page.path, reference.text);
  if (found && !(await layout.hadAt(then, found))) return null;
  // A command is given its file by the whole path.
  const isExact = reference.isArgument && layout.readings(page.path, reference.text).includes(target);
  const stillAnswers = (path: string) =>
    page.path !== null && !isExact && `/${path}/`.endsWith(`/${reference.text.replace(/\/?$/, "/")}`);
  const fate = await fateOf(codebase, target);
  if (!fate || (fate.now && stillAnswers(fate.now.path))) return null;
  return {
    kind: "path",
    name: target,
    change: fate.now ? "renamed" : "removed",
    // A move after which the same words still led to it did no harm.
    commit: fate.endings[fate.through.findLastIndex(stillAnswers)] ?? fate.commit,
    file: target,
    successor: fate.now && { ...fate.now, text: respell(claim, target, fate.now.path) },
    doubt: (await doubtAbout(codebase, claim, target)) ?? (await doubtAboutFolder(codebase, claim)),
  };
}

/** `kit/core` names a module of the package kit, wherever its files are. */
async function isImportPath(codebase: Codebase, written: string, target: string): Promise<boolean> {
  const [top = "", rest] = written.split("/");
  return !!rest && written !== target && !/\.\w+$/.test(written) && (await declared(codebase, "package")).has(top);
}

async function doubtAbout(codebase: Codebase, claim: PathClaim, target: string): Promise<string | undefined> {
  const { reference, page } = claim;
  const written = reference.text.replace(/^\.\/|\/$/g, "");
  if (page.path === null || isForContributors(claim)) return undefined;
  if (await isInOutput(claim)) return "it stands in a list of files or in output, which may be a sample";
  const contents = await page.contents();
  const { before = "" } = contents.regionAt(claim.offset)?.kind === "code" ? contents.sentenceAround(claim) : {};
  const [, program] = /^\s*(?:\$ )?(?:npx )?([\w-]+) /.exec(before) ?? [];
  if (program && roleOf(target) !== "example" && (await isOwnProgram(codebase, program))) {
    return `it is given to ${program}, which its users run on files of their own`;
  }
  const isBeside = folderOf(target) === folderOf(page.path);
  if (written.includes("/")) {
    const lead = target.endsWith(`/${written}`) ? target.slice(0, -written.length) : "";
    const isInSample = /^(?:example|test)$/.test(roleOf(`${lead}index.js`)) && !page.path.startsWith(lead);
    if (ENTRY_FILE.test(written)) return "most projects have such a file, and it may be the reader's";
    if (isInSample) return "only a sample had that path, and the reader's own project may have it";
    const isPartOfARoute = target !== written && !/\.\w+$|\/$|^\.\./.test(reference.text);
    return isPartOfARoute && !isBeside ? "it may be a module or an address, and no path here" : undefined;
  }
  // The project's own settings for some tool are named just as its users' are.
  const isOurs =
    isBeside ||
    reference.text === `${target}/` ||
    reference.isFolder ||
    (roleOf(target) === "source" && /\/.*\.\w+$/.test(target));
  return isOurs && !(reference.isArgument && !isBeside) ? undefined : "it may be a file of the reader's own";
}

/** A program makes folders of its own where it runs, and they are often called as one in its repository was. */
async function doubtAboutFolder({ names, sources }: Codebase, { page, reference }: PathClaim) {
  const name = /^(?:\.\/)?([\w-]+)\/?$/.exec(reference.text)?.[1];
  if (!name || page.path === null) return undefined;
  const isQuoted = new RegExp(`["'/]${name}/?["']`);
  for (const file of (await names.holders(name)).slice(0, MOST_FILES_READ)) {
    if (roleOf(file.path) === "source" && isQuoted.test(await sources.code(file)))
      return `${file.path} names such a folder, which may be made when it runs`;
  }
  return undefined;
}

/** In a listing, on a line that is no command: it lacks the prompt that others have, or is an item of a list. */
async function isInOutput({ page, offset, reference }: PathClaim): Promise<boolean> {
  const contents = await page.contents();
  const region = contents.regionAt(offset);
  if (region?.kind !== "code") return false;
  const lines = contents.text.slice(region.start, offset).split("\n");
  const [line = "", previous = ""] = lines.toReversed();
  if (previous.endsWith("\\")) return false;
  if (lines.some((one) => PROMPT.test(one))) return !PROMPT.test(line);
  return /^\s*(?:[-*]|\d+\.)?\s*$/.test(line) && !/^\.\/|\.sh$/.test(reference.text);
}

/** The target stayed, but the text moved away and its relative path no longer leads there. */
export async function leftBehind(
  codebase: Codebase,
  claim: Claim,
  targetFrom: (home: string) => string | null,
): Promise<Drift | null> {
  const { home, movedIn } = await dateClaim(codebase, claim);
  const target = home !== null && movedIn !== null ? targetFrom(home) : null;
  if (!movedIn || !target || !codebase.layout.has(target)) return null;
  const successor = { text: relativeTo(claim.page.path, target, claim.reference.text), path: target, certain: true };
  const kind = claim.reference.kind === "link" ? "link" : "path";
  return { kind, name: target, change: "moved", commit: movedIn, file: target, successor };
}

/** A file of the reader's own project: one that many projects have, or that this product looks for. */
async function isReadersFile({ names, sources }: Codebase, claim: PathClaim): Promise<boolean> {
  const { text } = claim.reference;
  if (/\/./.test(text) && !/^\.\w/.test(text)) return false;
  if (CONVENTIONAL.test(text) && !isForContributors(claim)) return true;
  if (claim.reference.isFolder || text.endsWith("/")) return false;
  for await (const file of names.users(text)) {
    if (roleOf(file.path) === "source" && hasWord(await sources.code(file), text)) return true;
  }
  return false;
}

/** The path from a text's folder, in the manner of the one it replaces. */
export function relativeTo(home: string | null, path: string, written: string): string {
  const slash = written.endsWith("/") ? "/" : "";
  if (written.startsWith("/")) return `/${path}${slash}`;
  const relative = relativePath(folderOf(home ?? ""), path);
  return (written.startsWith("./") && !relative.startsWith(".") ? "./" : "") + relative + slash;
}

/** The new path, counted from the folder that the old one was counted from, or else from the root. */
function respell({ reference: { text }, page: { path: home } }: PathClaim, oldPath: string, newPath: string): string {
  if (!home) return newPath;
  if (/^(?:\.\.)?\//.test(text)) return relativeTo(home, newPath, text);
  const [, dot = "", core = "", slash = ""] = /^(\.\/)?(.*?)(\/?)$/.exec(text) ?? [];
  const besideIt = folderOf(home) === folderOf(newPath) && !core.includes("/");
  const start = besideIt ? newPath.slice(0, -baseName(newPath).length) : oldPath.slice(0, -core.length);
  return newPath.startsWith(start) ? dot + newPath.slice(start.length) + slash : newPath + slash;
}
