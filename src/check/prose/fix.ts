import { emptyOutline } from "../../drift/formats/outline.ts";
import { Contents } from "../../drift/page.ts";
import { groupBy } from "../../system/collections.ts";
import { readInside } from "../../system/files.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";
import { decode } from "../../text/decode.ts";
import { diffOf, planFixes, writeFixes } from "../fix.ts";
import type { CheckResult, DocFinding } from "../result.ts";

/**
 * Writes the renames and the replacements together, so that neither moves the other's place. A run takes time and may
 * be resumed, so a page may have been edited since it was read, by its author or by this very function.
 */
export async function fixDocs(
  root: string,
  docs: DocFinding[],
  dryRun: boolean,
  notes: OutcomeNotes,
): Promise<Partial<CheckResult>> {
  const placed = new Map<DocFinding, DocFinding>();
  const done = new Set<DocFinding>();
  for (const [file, findings] of groupBy(
    docs.filter(({ fixable }) => fixable),
    ({ file }) => file,
  )) {
    const bytes = await readInside(root, file);
    const text = bytes && decode(bytes);
    for (const finding of findings) {
      const { reference, replacement } = finding;
      if (text !== null && !text.includes(reference) && text.includes(replacement ?? "")) done.add(finding);
      else placed.set(text === null ? finding : placedIn(text, finding), finding);
    }
  }
  const rewrites = await planFixes(root, [...placed.keys()], notes);
  if (dryRun) return { diff: await diffOf(rewrites) };
  for (const written of await writeFixes(root, rewrites)) done.add(placed.get(written) ?? written);
  return { docs: docs.filter((finding) => !done.has(finding)), fixed: docs.filter((finding) => done.has(finding)) };
}

/** A text that the page has just once is found wherever it has moved to. */
function placedIn(text: string, finding: DocFinding): DocFinding {
  const offset = text.indexOf(finding.reference);
  if (offset < 0 || offset !== text.lastIndexOf(finding.reference)) return finding;
  const contents = new Contents(text, emptyOutline());
  return { ...finding, line: contents.lineAt(offset), column: contents.columnAt(offset) };
}
