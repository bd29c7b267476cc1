import { folderOf, relativePath } from "../../text/paths.ts";
import type { Context, Resolver, Then } from "../context.ts";
import type { Citation, Drift, PathReference } from "../reference.ts";

export const pathResolver: Resolver<PathReference> = {
  phrases: () => [],

  async isSuspect({ history, layout }, { reference: { text }, home }) {
    const [nearest] = layout.readings(home, text);
    if (nearest !== undefined && layout.has(history.now, nearest)) return false;
    if (layout.locate(history.now, home, text) === null) return true;
    // It resolves from further away, which is wrong if a nearer file of that name has gone.
    await history.indexAll();
    const suffix = text.replace(/^[./]*\/|\/$/g, "");
    return history.paths.endingWith(suffix).some((path) => !layout.has(history.now, path));
  },

  async explain(context, citation, then) {
    const { history, layout } = context;
    const { reference, home } = citation;
    const target = layout.locate(then.snapshot, then.home, reference.text);
    if (target === null) return null;
    const found = layout.locate(history.now, home, reference.text);
    if (layout.has(history.now, target)) {
      const wasRelative = /^\.\.?\//.test(reference.text);
      return found === null && wasRelative ? leftBehind(context, citation, then, target) : null;
    }
    if (await layout.isOutOfSight(target)) return null;
    // Something newer answers to the same words.
    if (found !== null && !layout.has(then.snapshot, found)) return null;
    const fate = await context.once(["fate", target, then.snapshot.commit], () =>
      context.renames.fateOf(target, then.snapshot),
    );
    if (!fate || (fate.now && `/${fate.now.path}/`.endsWith(`/${reference.text.replace(/\/?$/, "/")}`))) return null;
    return {
      kind: "path",
      name: target,
      change: fate.now ? "renamed" : "removed",
      commit: fate.commit,
      file: target,
      successor: fate.now && { text: respell(citation, target, fate.now.path), certain: fate.now.certain },
    };
  },
};

/** The target stayed, but the text moved away and its relative path no longer leads there. */
export async function leftBehind(
  { history, renames }: Context,
  { reference, home }: Citation,
  then: Then,
  target: string,
): Promise<Drift | null> {
  if (!home || !then.home || home === then.home) return null;
  const fate = history.files.has(then.home) ? null : await renames.fateOf(then.home, then.snapshot);
  const commit = fate?.commit ?? history.changesSince(then.snapshot, home).at(-1)?.commit;
  if (!commit) return null;
  const successor = { text: relativeTo(home, target, reference.text), certain: true };
  return { kind: reference.kind, name: target, change: "moved", commit, file: target, successor };
}

/** The path from a text's folder, in the manner of the one it replaces. */
export function relativeTo(home: string | null, path: string, written: string): string {
  const slash = written.endsWith("/") ? "/" : "";
  if (written.startsWith("/")) return `/${path}${slash}`;
  const relative = relativePath(folderOf(home ?? ""), path);
  return (written.startsWith("./") && !relative.startsWith(".") ? "./" : "") + relative + slash;
}

/** The new path, counted from the folder that the old one was counted from, or else from the root. */
function respell({ reference: { text }, home }: Citation<PathReference>, oldPath: string, newPath: string): string {
  if (!home) return newPath;
  if (/^(?:\.\.)?\//.test(text)) return relativeTo(home, newPath, text);
  const [, dot = "", core = "", slash = ""] = /^(\.\/)?(.*?)(\/?)$/.exec(text) ?? [];
  const start = oldPath.slice(0, -core.length);
  return newPath.startsWith(start) ? dot + newPath.slice(start.length) + slash : newPath + slash;
}
