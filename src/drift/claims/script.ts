import picomatch from "picomatch";
import { isRegular } from "../../git/tree.ts";
import { runnerOf } from "../../project/manifest.ts";
import { only, unique } from "../../system/collections.ts";
import { escapeRegExp, hasWord } from "../../text/names.ts";
import { baseName, folderOf, foldersAbove, joinInside } from "../../text/paths.ts";
import type { Claim, ClaimKind, Successor } from "../claim.ts";
import type { Codebase } from "../codebase.ts";
import type { Version } from "../facts/facts.ts";
import type { Edit } from "../history/timeline.ts";
import { inFolder } from "../layout.ts";
import type { ScriptReference } from "../reference.ts";
import { changeIn, declarationsOf, droppedBy, editsLosing, isReadme, manifestsNow } from "./manifests.ts";
import { isForContributors } from "./relevance.ts";

type ScriptClaim = Claim<ScriptReference>;

const MANIFESTS: Record<ScriptReference["runner"], string[]> = {
  package: ["package.json"],
  make: ["GNUmakefile", "Makefile", "makefile"],
  just: ["justfile", "Justfile", ".justfile"],
  composer: ["composer.json"],
  deno: ["deno.json", "package.json"],
};
const FEW_EDITS = 200;
const WRITES_A_MAKEFILE = ["CMakeLists.txt", "configure", "configure.ac", "Makefile.am", "Makefile.in", "Makefile.PL"];
const STARTS_A_PROJECT =
  /\b(?:npm|pnpm|yarn|bun) (?:create|init)\b|\b(?:npx|dlx|bunx) create-|\byour (?:own )?(?:project|app|`?package\.json|`?Makefile)/i;

export const scriptClaim: ClaimKind<ScriptReference> = {
  async holds(codebase, claim) {
    return !!(await commandOf(
      codebase,
      await withIncluded(codebase, await manifestPaths(codebase, claim)),
      claim.reference.text,
    ));
  },

  touchedBy: scriptsDropped,

  async explain(codebase, claim) {
    const name = claim.reference.text;
    const paths = await manifestPaths(codebase, claim);
    // The nearest manifest that there is answers. Those above it count where it never had the name.
    for (const [index, path] of paths.entries()) {
      const family = await withIncluded(codebase, [path]);
      if (await commandOf(codebase, family, name)) return null;
      const edit = await lossIn(codebase, family, name);
      if (!edit) continue;
      const isGone = !codebase.history.files.has(path);
      const inCharge = await withIncluded(codebase, isGone ? paths : paths.slice(0, index + 1));
      if (await mayOffer(codebase, inCharge, claim.reference)) return null;
      if (isGone && claim.reference.runner === "make" && isGenerated(codebase, path)) return null;
      // `pnpm tsc` goes on working without a script that only ran the program of that name.
      const command = new Map((await changeIn(codebase, edit))?.before.scripts).get(name);
      if (claim.reference.mayBeProgram && command?.split(" ", 1)[0] === name) return null;
      const successor = await successorOf(codebase, edit, name, family);
      const doubt = await doubtAbout(codebase, claim, path, inCharge);
      return {
        kind: "script",
        name,
        change: successor ? "renamed" : "removed",
        commit: edit.commit,
        file: edit.path,
        successor,
        doubt,
      };
    }
    return null;
  },
};

/** The manifests that could run the script, nearest first, deleted ones too. */
async function manifestPaths(
  codebase: Codebase,
  { reference: { runner, place }, page }: ScriptClaim,
): Promise<string[]> {
  const { history, timeline } = codebase;
  const folders = place === null ? foldersAbove(page.path ?? "") : await foldersNamed(codebase, page.path, place);
  const paths = folders.flatMap((folder) => MANIFESTS[runner].map((name) => inFolder(folder, name)));
  return paths.filter((path) => history.files.has(path) || timeline.editsTo(path).length > 0);
}

/** `place` is a folder, or the name of a workspace package. */
async function foldersNamed(codebase: Codebase, home: string | null, place: string): Promise<string[]> {
  const folder = place === "/" ? "" : codebase.layout.locate(home, place);
  if (folder !== null) return [folder];
  const named = (await manifestsNow(codebase)).filter(({ declared }) => declared?.name === place);
  return named.map(({ path }) => folderOf(path));
}

function versionNow({ history }: Codebase, path: string): Version | undefined {
  const entry = history.files.get(path);
  return isRegular(entry) ? { path, id: entry.id } : undefined;
}

/** With the makefiles that they include, at any depth, and those by such a name that have been deleted. */
async function withIncluded(codebase: Codebase, paths: string[]): Promise<string[]> {
  const families = paths.map((root) =>
    codebase.once(["included", root], async () => {
      const family = new Set([root]);
      for (const path of family) {
        const file = versionNow(codebase, path);
        for (const written of (file && (await declarationsOf(codebase, file))?.includes) ?? []) {
          for (const included of filesIncluded(codebase, folderOf(root), written)) family.add(included);
        }
      }
      // A fragment may have gone together with the line that included it.
      const deleted = runnerOf(root) === "make" ? everDeleted(codebase) : [];
      const isFragment = (path: string) => /\.(?:mk|make)$/.test(path) && !codebase.history.files.has(path);
      for (const path of deleted.filter(isFragment)) if (await wasIncluded(codebase, root, path)) family.add(path);
      return [...family];
    }),
  );
  return unique((await Promise.all(families)).flat());
}

function everDeleted({ timeline }: Codebase): string[] {
  return unique(timeline.edits.filter(({ after }) => !after).map(({ path }) => path));
}

async function wasIncluded(codebase: Codebase, root: string, fragment: string): Promise<boolean> {
  const { commit = "" } = codebase.timeline.editsTo(fragment)[0] ?? {};
  const edit = codebase.timeline.editsIn(commit).find(({ path }) => path === root);
  const includes = edit && (await changeIn(codebase, edit))?.before.includes;
  return !!includes?.some((written) => baseName(written) === baseName(fragment));
}

/** A variable in the name could be any folder, so the rest of it decides. */
function filesIncluded(codebase: Codebase, folder: string, written: string): string[] {
  const bare = written.replace(/^\$\((?:sort \$\()?wildcard (.*?)\)+$/, "$1");
  const pattern = bare.includes("$") ? `**/${bare.replace(/^.*[)}]\/?/, "")}` : joinInside(folder, bare);
  if (!pattern || pattern === "**/") return [];
  if (!pattern.includes("*")) return [pattern];
  const matches = picomatch(pattern, { dot: true });
  return [...codebase.history.files.keys(), ...everDeleted(codebase)].filter((path) => matches(path));
}

async function scriptsNow(codebase: Codebase, paths: string[]): Promise<[name: string, command: string][]> {
  const files = paths.flatMap((path) => versionNow(codebase, path) ?? []);
  return (await Promise.all(files.map((file) => declarationsOf(codebase, file)))).flatMap(
    (declared) => declared?.scripts ?? [],
  );
}

async function commandOf(codebase: Codebase, paths: string[], name: string) {
  return (await scriptsNow(codebase, paths)).find(([script]) => script === name);
}

function scriptsDropped(codebase: Codebase, edit: Edit): Promise<string[]> {
  return codebase.once(["scripts dropped", edit.number], () =>
    droppedBy(codebase, edit, ({ scripts }) => scripts.map(([name]) => name)),
  );
}

/** The newest edit that took the script out of one of the files. */
function lossIn(codebase: Codebase, paths: string[], name: string): Promise<Edit | undefined> {
  return codebase.once(["script loss", name, ...paths], async () => {
    const losses = await Promise.all(paths.map((path) => lossOf(codebase, path, name)));
    return losses.flatMap((edit) => edit ?? []).sort((a, b) => a.age - b.age)[0];
  });
}

async function lossOf(codebase: Codebase, path: string, name: string): Promise<Edit | undefined> {
  const { names, timeline } = codebase;
  // A rename from `test` to `test:unit` loses no word, so every edit is looked at where there are few.
  const isIndexed = names.isProduct(path) && timeline.editsTo(path).length > FEW_EDITS;
  const suspects = new Set(isIndexed ? await editsLosing(codebase, name) : []);
  const edits = timeline.editsTo(path).filter((edit, index) => !isIndexed || index < FEW_EDITS || suspects.has(edit));
  const dropped = await Promise.all(edits.map((edit) => scriptsDropped(codebase, edit)));
  const edit = edits.find((_, index) => dropped[index]?.includes(name));
  const livesOnInAnother = async () =>
    (await scriptsNow(codebase, [path])).some(([other]) => other.split(":").includes(name));
  if (edit || !isIndexed || !(await livesOnInAnother())) return edit;
  const hasIt = async ({ id }: { id: string }) =>
    !!(await declarationsOf(codebase, { path, id }))?.scripts.some(([script]) => script === name);
  return (await timeline.lastLoss(path, hasIt)) ?? undefined;
}

/** Also true where the name could come from a dependency, a pattern rule or a list of targets in a variable. */
async function mayOffer(codebase: Codebase, paths: string[], { text: name, runner, mayBeProgram }: ScriptReference) {
  for (const file of paths.flatMap((path) => versionNow(codebase, path) ?? [])) {
    const declared = await declarationsOf(codebase, file);
    if (!declared || declared.scripts.some(([script]) => script === name || matchesRule(script, name))) return true;
    if (mayBeProgram && declared.dependencies.some((dependency) => hasWord(dependency, name))) return true;
    if (runner === "make" && isInVariable(await codebase.facts.text(file.id), name, declared.scripts)) return true;
  }
  return false;
}

/** `test-%`, or a target with a variable in it and some letters of its own, such as `test-$(SUITE)`. */
function matchesRule(target: string, name: string): boolean {
  const parts = target.split(/%|\$[({][^)}]*[)}]/);
  if (parts.length === 1 || (!target.includes("%") && parts.join("") === "")) return false;
  return new RegExp(`^${parts.map(escapeRegExp).join(".+")}$`).test(name);
}

function isInVariable(makefile: string, name: string, targets: [string, string][]): boolean {
  const isComputed = targets.some(([target]) => target.includes("$")) || makefile.includes("$(eval");
  const assignments = makefile.replaceAll("\\\n", " ").match(/^[^\t#.\n][^#:\n]*:*=.*/gm) ?? [];
  return isComputed && assignments.some((line) => hasWord(line, name));
}

function isGenerated({ history }: Codebase, makefile: string): boolean {
  return WRITES_A_MAKEFILE.some((name) => history.files.has(inFolder(folderOf(makefile), name)));
}

/** The one new script with the very same command, if it still stands. */
async function successorOf(codebase: Codebase, edit: Edit, name: string, family: string[]): Promise<Successor | null> {
  const change = await changeIn(codebase, edit);
  const before = new Map(change?.before.scripts);
  const command = before.get(name);
  const heirs = change?.after?.scripts.filter(([other, same]) => command && same === command && !before.has(other));
  const [heir] = only(heirs ?? []) ?? [];
  return heir && (await commandOf(codebase, family, heir)) ? { text: heir, certain: true } : null;
}

async function doubtAbout(codebase: Codebase, claim: ScriptClaim, manifest: string, inCharge: string[]) {
  const { reference, page } = claim;
  const { text: name, place, runner } = reference;
  const { text } = await page.contents();
  if (new RegExp(`"${escapeRegExp(name)}" *: *"|^${escapeRegExp(name)}:.*\\n\\t`, "m").test(text)) {
    return "the page defines a script of that name itself";
  }
  for (const file of inCharge.flatMap((path) => versionNow(codebase, path) ?? [])) {
    const unseen = (await declarationsOf(codebase, file))?.includes.find((written) => {
      const files = filesIncluded(codebase, folderOf(manifest), written);
      return !/\.(?:env|d)\b/.test(written) && !files.some((path) => codebase.history.files.has(path));
    });
    if (unseen) return `${file.path} includes ${unseen}, which is not in the repository`;
  }
  const isAboutCheckout = isForContributors(claim) || /\bgit clone\b/.test(text);
  const isBeside = isReadme(page.path) && folderOf(page.path ?? "") === folderOf(manifest);
  if (!isAboutCheckout && !isBeside && STARTS_A_PROJECT.test(text)) return "the page may mean the reader's own project";
  if (place !== null || isBeside) return undefined;
  const others = (await manifestsNow(codebase)).filter(
    ({ path, declared }) => runnerOf(path) === runner && declared?.scripts.some(([script]) => script === name),
  );
  const meant = others.find(({ path }) => folderOf(path) === "" || hasWord(text, baseName(folderOf(path))));
  return meant && `${meant.path} has a script of that name`;
}
