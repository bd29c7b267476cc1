import { findChangedDefinitions } from "../drift/changed-definitions.ts";
import type { Codebase } from "../drift/codebase.ts";
import type { Reference } from "../drift/reference.ts";
import type { View } from "../git/view.ts";
import { unique } from "../system/collections.ts";
import { count } from "../text/terminal.ts";
import { type Signal, signal } from "./result.ts";

const MOST_EVIDENCE = 20;

export interface Activity {
  references: Reference[];
  /** The commit at which the issue was written. Null for an issue that is older than the first commit. */
  written: string | null;
  /** Whether to compare the cited definitions too, which takes parsing. */
  withDefinitions: boolean;
  /** For an issue that `scan` filed: where the lines that it cited still stand. */
  scannedCodeAt: string | null;
}

/** The mainline commits since the issue that touched what it cites, or any commit when it cites no path. */
export async function findGitDrift(
  view: View,
  codebase: Codebase,
  { references, written: then, withDefinitions, scannedCodeAt }: Activity,
): Promise<Signal[]> {
  const { history, layout, timeline } = codebase;
  const cited = references.filter(({ kind }) => kind === "path").map(({ text }) => text);
  const located = cited.map(
    async (text) => (then && (await layout.locateAt(then, null, text))) || layout.locate(null, text),
  );
  const paths = unique(await Promise.all(located)).filter((path) => path !== null);
  const citesPaths = paths.length > 0 || references.some((one) => one.kind === "path" && one.isExact);

  const files = paths.flatMap((path) => [path, ...history.paths.under(path), ...timeline.deleted.under(path)]);
  const touching = new Set(
    files.flatMap((path) => timeline.editsTo(path).map(({ commit }) => timeline.landingOf(commit))),
  );
  const mainline = await history.mainline();
  const commits = mainline
    .slice(0, then ? await history.ageOf(then) : undefined)
    .map(({ id }) => id)
    .filter((id) => (id === view.head || id !== history.tip) && (!citesPaths || touching.has(id)));
  const changed = then && withDefinitions ? await findChangedDefinitions(codebase, references, then) : [];
  if (commits.length === 0 && changed.length === 0) return [];

  const where = citesPaths ? "on cited paths" : "in the repository";
  const definitions = changed.length > 0 ? `; changed: ${changed.join(", ")}` : "";
  const intact = scannedCodeAt ? `; the cited code is unchanged, at ${scannedCodeAt}` : "";
  const evidence = commits.slice(0, MOST_EVIDENCE).map((id) => id.slice(0, 7));
  return [
    signal(
      "git-drift",
      `${count(commits.length, "commit")} ${where} since issue created${definitions}${intact}`,
      evidence,
    ),
  ];
}
