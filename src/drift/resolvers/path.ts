import { baseName, folderOf, relativePath } from "../../text/paths.ts";
import type { Context, Resolver, Then } from "../context.ts";
import type { Citation, Drift, PathReference } from "../reference.ts";
import { isForeignModule } from "./relevance.ts";

const CONVENTIONAL =
  /^(?:\.[^/]+|(?:CLAUDE|AGENTS|README|SKILL)\.md|setup\.(?:py|cfg)|requirements\.txt|pyproject\.toml|tox\.ini|(?:package(?:-lock)?|tsconfig|settings|config)\.(?:json|ya?ml|toml)|\w+\.lock|[\w-]+\.config\.\w+|(?:index|main|app|server)\.\w+|[A-Z]\w+file|docker-compose\.ya?ml)$/;
const FOR_CONTRIBUTORS = /(?:^|\/)(?:AGENTS|CLAUDE|CONTRIBUTING|DEVELOP\w*|HACKING|ARCHITECTURE)\.md$/i;

export const pathResolver: Resolver<PathReference> = {
  phrases: () => [],

  async isSuspect({ history, layout }, { reference: { text }, home }) {
    const [nearest] = layout.readings(home, text);
    if (nearest !== undefined && layout.has(history.now, nearest)) return false;
    if (home === null) return true;
    // Deleted paths cannot show that the text itself moved, nor what a shallow clone lacks.
    const mayBeAdrift = /^\.\.?\//.test(text) || history.isShallow;
    if (mayBeAdrift && layout.locate(history.now, home, text) === null) return true;
    // Even one that resolves from further away is wrong if a nearer file of that name has gone.
    const suffix = text.replace(/^(?:.*\/)?\.{1,2}\/|^\/|\/$/g, "");
    return (await history.deletedPaths()).endingWith(suffix).some((path) => !layout.has(history.now, path));
  },

  async explain(context, citation, then) {
    const { history, layout } = context;
    const { reference, home } = citation;
    const target = layout.locate(then.snapshot, then.home, reference.text);
    if (target === null) return null;
    const found = layout.locate(history.now, home, reference.text);
    if (layout.has(history.now, target)) {
      const wasRelative = /^\.\.?\//.test(reference.text);
      return found === null && wasRelative ? leftBehind(citation, then, target) : null;
    }
    if ((await layout.isOutOfSight(target)) || (await isReadersFile(context, citation))) return null;
    if (reference.module && (await isForeignModule(context, then.snapshot, reference.module))) return null;
    // A doc only has to lead its reader to a file, so there a newer one that answers to the same words will do.
    const stillAnswers = (path: string) =>
      home !== null && `/${path}/`.endsWith(`/${reference.text.replace(/\/?$/, "/")}`);
    if (home !== null && found !== null && !layout.has(then.snapshot, found)) return null;
    const fate = await context.once(["fate", target, then.snapshot.commit], () =>
      context.renames.fateOf(target, then.snapshot),
    );
    if (!fate || (fate.now && stillAnswers(fate.now.path))) return null;
    // A move after which the same words still led to it did no harm.
    const lastAnswering = fate.through.findLastIndex(stillAnswers);
    return {
      kind: "path",
      name: target,
      change: fate.now ? "renamed" : "removed",
      commit: fate.endings[lastAnswering] ?? fate.commit,
      file: target,
      successor: fate.now && { ...fate.now, text: respell(citation, target, fate.now.path) },
    };
  },
};

/** The target stayed, but the text moved away and its relative path no longer leads there. */
export function leftBehind({ reference, home }: Citation, { movedIn }: Then, target: string): Drift | null {
  if (!movedIn) return null;
  const successor = { text: relativeTo(home, target, reference.text), path: target, certain: true };
  return { kind: reference.kind, name: target, change: "moved", commit: movedIn, file: target, successor };
}

/** A file of the reader's own project: one that many projects have, or that this product looks for. */
async function isReadersFile({ code }: Context, { reference: { text }, home }: Citation): Promise<boolean> {
  if (text.includes("/") && !/^\.\w/.test(text)) return false;
  if (CONVENTIONAL.test(text) && !FOR_CONTRIBUTORS.test(home ?? "")) return true;
  await code.learn([text]);
  return code.holdersNow(text).some(({ role }) => role === "source");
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
  const besideIt = folderOf(home) === folderOf(newPath) && !core.includes("/");
  const start = besideIt ? newPath.slice(0, -baseName(newPath).length) : oldPath.slice(0, -core.length);
  return newPath.startsWith(start) ? dot + newPath.slice(start.length) + slash : newPath + slash;
}
