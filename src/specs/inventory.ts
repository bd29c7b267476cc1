import type { History } from "../git/history.ts";
import { isRegular } from "../git/tree.ts";
import { isMarkdown, roleOf } from "../project/file-roles.ts";
import { MAX_SOURCE_BYTES, needsCoverage } from "../project/shadowrepo/discovery.ts";
import { mapLimited } from "../system/collections.ts";
import type { OutcomeNotes } from "../system/outcome.ts";

const MOST_DOCUMENTS = 40;

/** The size in bytes of each file that ShadowRepo expects a spec for, by path. */
export async function sourceFiles(history: History, notes?: OutcomeNotes): Promise<Map<string, number>> {
  const hasGitignore = history.files.has(".gitignore");
  const candidates = [...history.files].filter(
    ([path, entry]) => isRegular(entry) && needsCoverage(path, hasGitignore),
  );
  const sized = await mapLimited(candidates, 16, async ([path, { id }]): Promise<[string, number][]> => {
    const bytes = await history.objects.bytes(id, MAX_SOURCE_BYTES);
    if (!bytes) notes?.skipped(path, "larger than 100 KB, so no spec is expected for it");
    // An empty file, such as most __init__.py, has nothing for a spec to stand on.
    return bytes?.toString().trim() ? [[path, bytes.length]] : [];
  });
  return new Map(sized.flat());
}

/** The project's documents, those nearest to the root first. */
export function documents(history: History): string[] {
  const depth = (path: string) => path.split("/").length;
  return [...history.files.keys()]
    .filter((path) => roleOf(path) === "doc" && (isMarkdown(path) || /\.(?:rst|adoc)$/.test(path)))
    .sort((a, b) => depth(a) - depth(b))
    .slice(0, MOST_DOCUMENTS);
}

/** For a prompt. */
export function bulleted(lines: string[]): string {
  return lines.map((line) => `- ${line}`).join("\n") || "None.";
}
