import { z } from "zod";
import type { Snapshot } from "../../git/history.ts";
import { isRegular } from "../../git/tree.ts";
import { MAX_SOURCE_BYTES, needsCoverage } from "../../project/shadowrepo/discovery.ts";
import { mapLimited } from "../../system/collections.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";
import type { Context } from "../context.ts";
import { fateSince } from "../history/fate.ts";

export const changedFilesSchema = z.object({
  modified: z.array(z.string()),
  added: z.array(z.string()).describe("New, and under no spec."),
  deleted: z.array(z.string()).describe("Gone, and still anchored."),
  renamed: z.array(z.object({ from: z.string(), to: z.string() })),
});
export type ChangedFiles = z.infer<typeof changedFilesSchema>;

/** The source files and anchored files that differ between `start` and the tip. */
export async function findChangedFiles(
  context: Context,
  start: Snapshot,
  anchored: Set<string>,
  isWanted: (path: string) => boolean,
  notes: OutcomeNotes,
): Promise<ChangedFiles> {
  const { history } = context;
  const hasGitignore = history.files.has(".gitignore");
  const diffs = (await history.diffs.between(start.commit, history.tip)).filter(
    ({ path }) => isWanted(path) && (anchored.has(path) || needsCoverage(path, hasGitignore)),
  );
  const gone = diffs.filter(({ after }) => !after).map(({ path }) => path);
  const fates = await mapLimited(gone, 16, async (from) => ({
    from,
    to: (await fateSince(context, from, start))?.now?.path,
  }));
  const renamed = fates.flatMap(({ from, to }) => (to ? [{ from, to }] : []));
  const arrived = new Set(renamed.map(({ to }) => to));
  const added = await mapLimited(diffs, 16, async ({ path, before, after }) => {
    if (before || !isRegular(after) || arrived.has(path) || anchored.has(path)) return [];
    if (await history.objects.bytes(after.id, MAX_SOURCE_BYTES)) return [path];
    notes.skipped(path, "larger than 100 KB, so no spec is expected for it");
    return [];
  });
  return {
    modified: diffs.filter(({ before, after }) => before && after && before.id !== after.id).map(({ path }) => path),
    added: added.flat(),
    deleted: fates.filter(({ from, to }) => !to && anchored.has(from)).map(({ from }) => from),
    renamed,
  };
}
