import { isRegular } from "../../git/tree.ts";
import { roleOf } from "../../project/file-roles.ts";
import { isManifest, readManifest } from "../../project/manifest.ts";
import type { Manifest } from "../../project/manifests/fields.ts";
import { mapLimited, unique } from "../../system/collections.ts";
import { baseName } from "../../text/paths.ts";
import type { Codebase } from "../codebase.ts";
import type { Fact, Version } from "../facts/facts.ts";
import type { Edit } from "../history/timeline.ts";
import { versionsOf } from "../names.ts";

/** A manifest as plain JSON, so that it can be cached. */
export type Declarations = Omit<Manifest, "scripts"> & { scripts: [name: string, command: string][] };

const DECLARATIONS: Fact<Declarations | null> = {
  name: "manifest",
  make(text, path) {
    const manifest = readManifest(path, text);
    return manifest && { ...manifest, scripts: [...manifest.scripts] };
  },
};

/** Null for a manifest that cannot be parsed. */
export function declarationsOf({ facts }: Codebase, file: Version): Promise<Declarations | null> {
  return facts.of(DECLARATIONS, file);
}

/** Not that of an example, a fixture or a vendored package. */
export function isOwnManifest(path: string): boolean {
  return isManifest(path) && !/^(?:test|example|vendored)$/.test(roleOf(path));
}

/** Every manifest there is now, those of examples and tests too. */
export function manifestsNow(codebase: Codebase): Promise<(Version & { declared: Declarations | null })[]> {
  return codebase.once(["manifests"], () => {
    const files = [...codebase.history.files].flatMap(([path, entry]) =>
      isRegular(entry) && isManifest(path) && roleOf(path) !== "vendored" ? [{ path, id: entry.id }] : [],
    );
    return mapLimited(files, 32, async (file) => ({ ...file, declared: await declarationsOf(codebase, file) }));
  });
}

export interface ManifestChange {
  edit: Edit;
  before: Declarations;
  /** Null when the file was deleted. */
  after: Declarations | null;
}

/** Undefined for an edit to another file, to a new one, or where either side cannot be parsed. */
export async function changeIn(codebase: Codebase, edit: Edit): Promise<ManifestChange | undefined> {
  const { old, now } = versionsOf(edit);
  const before = old && isManifest(edit.path) && (await declarationsOf(codebase, old));
  const after = before && now && (await declarationsOf(codebase, now));
  return before && (after || !now) ? { edit, before, after: after || null } : undefined;
}

/** The edits after which a file had fewer of one of the name's words, newest first. */
export async function editsLosing({ names }: Codebase, name: string): Promise<Edit[]> {
  const losses = await names.losses();
  return unique(wordsOfPackage(name).flatMap((word) => losses.of(word))).sort((a, b) => a.age - b.age);
}

/** The words by which a package's name is indexed. */
export function wordsOfPackage(name: string): string[] {
  return name.match(/\w+(?:-\w+)*/g) ?? [];
}

function manifestEditsLosing({ names, once }: Codebase, word: string): Promise<Edit[]> {
  return once(["manifests losing", word], async () =>
    (await names.losses()).of(word).filter(({ path }) => isOwnManifest(path)),
  );
}

/** A list of requirements is no code, and so not in the index of lost words. */
function editsToRequirements(codebase: Codebase): Promise<Edit[]> {
  return codebase.once(["edits to requirements"], async () =>
    (await manifestsNow(codebase))
      .filter(({ path }) => path.endsWith(".txt") && isOwnManifest(path) && !codebase.names.isProduct(path))
      .flatMap(({ path }) => codebase.timeline.editsTo(path)),
  );
}

/** The newest edit after which one of the project's manifests no longer declared a name. */
export async function lastDrop(
  codebase: Codebase,
  name: string,
  declares: (declared: Declarations) => boolean,
): Promise<ManifestChange | undefined> {
  const losing = await Promise.all(wordsOfPackage(name).map((word) => manifestEditsLosing(codebase, word)));
  const edits = unique([...losing.flat(), ...(await editsToRequirements(codebase))]);
  for (const edit of edits.sort((a, b) => a.age - b.age)) {
    const change = await changeIn(codebase, edit);
    if (change && declares(change.before) && !(change.after && declares(change.after))) return change;
  }
  return undefined;
}

/** What an edit took out of one of a manifest's lists. */
export async function droppedBy(
  codebase: Codebase,
  edit: Edit,
  list: (declared: Declarations) => string[],
): Promise<string[]> {
  const change = await changeIn(codebase, edit);
  const kept = new Set(change?.after ? list(change.after) : []);
  return change ? list(change.before).filter((name) => !kept.has(name)) : [];
}

export function isReadme(path: string | null): boolean {
  return /^readme\b/i.test(baseName(path ?? ""));
}
