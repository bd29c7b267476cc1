import { findChangedDefinitions } from "../drift/changed-definitions.ts";
import type { Context } from "../drift/context.ts";
import type { Reference } from "../drift/reference.ts";
import type { Snapshot } from "../git/history.ts";
import type { View } from "../git/view.ts";
import { unique } from "../system/collections.ts";
import { count } from "../text/terminal.ts";
import { type Signal, signal } from "./result.ts";

const MOST_EVIDENCE = 20;

export interface Activity {
  references: Reference[];
  /** The code when the issue was written. Null for an issue that is older than the first commit. */
  written: Snapshot | null;
  /** Whether to compare the cited definitions too, which takes parsing. */
  withDefinitions: boolean;
  /** For an issue that `scan` filed: where the lines that it cited still stand. */
  scannedCodeAt: string | null;
}

/** The mainline commits since the issue that touched what it cites, or any commit when it cites no path. */
export async function findGitDrift(
  view: View,
  context: Context,
  { references, written: then, withDefinitions, scannedCodeAt }: Activity,
): Promise<Signal[]> {
  const { history, layout } = context;
  const first = then ?? (await history.snapshot(history.mainline.at(-1)?.id as string));
  const cited = references.filter(({ kind }) => kind === "path").map(({ text }) => text);
  const paths = unique(
    cited.flatMap((text) => layout.locate(first, null, text) ?? layout.locate(history.now, null, text) ?? []),
  );
  const citesPaths = paths.length > 0 || references.some((one) => one.kind === "path" && one.isExact);

  const files = paths.flatMap((path) => [path, ...history.paths.under(path)]);
  const touching = new Set(files.flatMap((path) => history.changesSince(first, path).map(({ commit }) => commit)));
  if (!then && files.some((path) => first.file(path))) touching.add(first.commit);
  const commits = history.mainline
    .slice(0, then?.age)
    .map(({ id }) => id)
    .filter((id) => (id === view.head || id !== history.tip) && (!citesPaths || touching.has(id)));
  const changed = then && withDefinitions ? await findChangedDefinitions(context, references, then) : [];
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
