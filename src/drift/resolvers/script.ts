import type { Snapshot } from "../../git/history.ts";
import { isRecord } from "../../project/data-file.ts";
import { only } from "../../system/collections.ts";
import { hasWord } from "../../text/names.ts";
import { baseName, folderOf, foldersAbove, isUnder } from "../../text/paths.ts";
import type { Context, Resolver, Then } from "../context.ts";
import { findLoss } from "../history/loss.ts";
import { inFolder } from "../layout.ts";
import type { ScriptReference } from "../reference.ts";
import type { Version } from "../sources.ts";

/** Each script's or target's command, by name. */
type Scripts = Map<string, string>;

const MANIFESTS = { package: ["package.json"], make: ["GNUmakefile", "Makefile", "makefile"] };

export const scriptResolver: Resolver<ScriptReference> = {
  phrases: () => [],

  async isSuspect(context, { reference, home }) {
    const [nearest] = await manifestsFor(context, reference, { snapshot: context.history.now, home });
    return !nearest || !(await scriptsOf(context, nearest)).has(reference.text);
  },

  async explain(context, { reference, home }, then) {
    const { history } = context;
    const name = reference.text;
    const offers = async (file: Version) => (await scriptsOf(context, file)).has(name);
    const source = await first(await manifestsFor(context, reference, then), offers);
    if (!source) return null;
    const { path } = source;
    const standing = await manifestsFor(context, reference, { snapshot: history.now, home });
    // A manifest further up does not make up for the nearest one, unless that has gone altogether.
    const inCharge = history.files.has(path) ? standing.filter((file) => isUnder(folderOf(path), file.path)) : standing;
    const entry = history.files.get(path);
    if (entry) inCharge.push({ path, id: entry.id });
    if (await first(inCharge, (file) => mayOffer(context, file, reference))) return null;

    const loss = await findLoss(history, path, then.snapshot, ({ id }) => offers({ path, id }));
    if (!loss?.before) return null;
    const before = await scriptsOf(context, { path, id: loss.before.id });
    const after = loss.after ? await scriptsOf(context, { path, id: loss.after.id }) : new Map<string, string>();
    const command = before.get(name);
    const [heir] = only([...after].filter(([other, same]) => command && same === command && !before.has(other))) ?? [];
    const stands = heir && entry && (await scriptsOf(context, { path, id: entry.id })).has(heir);
    const successor = stands ? { text: heir, certain: true } : null;
    return {
      kind: "script",
      name,
      change: successor ? "renamed" : "removed",
      commit: loss.commit,
      file: path,
      successor,
    };
  },
};

async function first<T>(items: T[], passes: (item: T) => Promise<boolean>): Promise<T | undefined> {
  for (const item of items) if (await passes(item)) return item;
  return undefined;
}

/** The manifests that could run the script, nearest first. */
async function manifestsFor(context: Context, { runner, place }: ScriptReference, { snapshot, home }: Then) {
  const folders = place === null ? foldersAbove(home ?? "") : await foldersNamed(context, snapshot, home, place);
  const paths = folders.flatMap((folder) => MANIFESTS[runner].map((name) => inFolder(folder, name)));
  return paths.flatMap((path): Version[] => {
    const entry = snapshot.file(path);
    return entry ? [{ path, id: entry.id }] : [];
  });
}

/** `place` is a folder, or the name of a workspace package. */
async function foldersNamed(
  context: Context,
  snapshot: Snapshot,
  home: string | null,
  place: string,
): Promise<string[]> {
  const folder = place === "/" ? "" : context.layout.locate(snapshot, home, place);
  if (folder !== null) return [folder];
  const named = await first(context.history.paths.endingWith("package.json"), async (path) => {
    const entry = snapshot.file(path);
    return !!entry && (await packageOf(context, entry.id)).name === place;
  });
  return named ? [folderOf(named)] : [];
}

function packageOf(context: Context, id: string): Promise<Record<string, unknown>> {
  return context.once(["package", id], async () => {
    try {
      const manifest: unknown = JSON.parse(await context.sources.text(id));
      return isRecord(manifest) ? manifest : {};
    } catch {
      return { unreadable: true };
    }
  });
}

function scriptsOf(context: Context, { path, id }: Version): Promise<Scripts> {
  return context.once(["scripts", id, path], async () => {
    if (baseName(path) !== "package.json") return makeTargets(await context.sources.text(id));
    const { scripts } = await packageOf(context, id);
    return new Map(Object.entries(isRecord(scripts) ? scripts : {}).map(([name, command]) => [name, String(command)]));
  });
}

function makeTargets(makefile: string): Scripts {
  const rules = makefile.replaceAll("\\\n", " ").matchAll(/^([^\s#:=][^#:=\n]*)::?(?![:=])([^#\n]*).*((?:\n\t.*)*)/gm);
  return new Map(
    [...rules].flatMap(([, targets = "", needs = "", recipe = ""]) =>
      targets
        .trim()
        .split(/\s+/)
        .map((target): [string, string] => [target, (needs + recipe).trim()]),
    ),
  );
}

/** Also true where the name could come from a dependency, a pattern rule or an included file. */
async function mayOffer(context: Context, file: Version, { text: name, runner, mayBeProgram }: ScriptReference) {
  const scripts = await scriptsOf(context, file);
  if (scripts.has(name)) return true;
  const text = await context.sources.text(file.id);
  if (runner === "package") {
    return (await packageOf(context, file.id)).unreadable === true || (mayBeProgram && text.includes(`${name}":`));
  }
  const matches = (target: string) => {
    const [prefix = "", suffix] = target.split("%");
    return suffix !== undefined && name.startsWith(prefix) && name.endsWith(suffix);
  };
  if ([...scripts.keys()].some(matches) || new RegExp(`^[^\\t#.\\n]*=.*\\b${name}\\b`, "m").test(text)) return true;
  if (!/^-?include\s/m.test(text)) return false;
  const fragments = [...context.history.files].filter(([path]) => /\.(?:mk|make)$|Makefile\.\w+$/.test(path));
  return !!(await first(fragments, async ([, { id }]) => hasWord(await context.sources.text(id), name)));
}
