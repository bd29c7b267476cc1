import { inCommit } from "../drift/describe.ts";
import { findQuote } from "../findings/citation.ts";
import { outlineOf, unformatted } from "../findings/fingerprint.ts";
import type { Snapshot } from "../git/history.ts";
import { findCommit, isAncestor } from "../git/repository.ts";
import { type Entry, isRegular } from "../git/tree.ts";
import type { View } from "../git/view.ts";
import type { GitHub } from "../github/client.ts";
import { GitHubError } from "../github/errors.ts";
import { readScanMarker, type ScanMarker } from "../github/scan-marker.ts";
import { Trust } from "../github/trust.ts";
import { remember } from "../system/collections.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { type Signal, signal } from "./result.ts";
import { labelOf, type Subject } from "./subject.ts";

/**
 * The markers of the issues that `scan` filed, where their commit is behind the code at hand. On GitHub anyone can write
 * one, so its author must be trusted. A file is the user's own word.
 */
export async function readScanMarkers(
  subjects: Subject[],
  { view, github, notes }: { view: View; github: GitHub | null; notes: OutcomeNotes },
): Promise<Map<Subject, ScanMarker>> {
  const { git } = view.repository;
  const markers = new Map<Subject, ScanMarker>();
  const behind = new Map<string, Promise<boolean>>();
  const isBehind = async (commit: string) =>
    (await findCommit(git, commit)) !== null && isAncestor(git, commit, view.head);
  let trust: Promise<Trust> | undefined;
  const isTrusted = async (subject: Subject) => {
    if (!github || !subject.remote) return true;
    trust ??= Trust.of(github);
    try {
      return await (await trust).trustsAuthor(subject.remote);
    } catch (error) {
      if (!(error instanceof GitHubError)) throw error;
      notes.notChecked(`the scanned code of ${labelOf(subject)}`, error.message);
      return false;
    }
  };
  for (const subject of subjects) {
    const marker = readScanMarker(subject.body);
    if (!marker || !(await isTrusted(subject))) continue;
    const { commit } = marker;
    if (await remember(behind, commit, () => isBehind(commit))) markers.set(subject, marker);
    else
      notes.warn(
        `This checkout lacks ${commit.slice(0, 12)}, at which a scan filed issues. They are placed by their dates.`,
      );
  }
  return markers;
}

/** What became of the lines that a scan cited. Both are null when it cited none, or their file is gone. */
interface ScannedCode {
  /** `path:line`, where they stand now. */
  place: string | null;
  changed: Signal | null;
}

/** Follows the lines through moves, reformatting and a rename of their file. `then` is the scanned commit. */
export async function followScannedCode(view: View, marker: ScanMarker, then: Snapshot): Promise<ScannedCode> {
  const { history } = view;
  const { file, line, end_line, definition } = marker;
  const textOf = async (entry: Entry | undefined) => (isRegular(entry) && (await history.objects.text(entry.id))) || "";
  const code = line === null ? "" : linesOf(await textOf(then.file(file)), line, end_line ?? line);
  const renames = history.files.has(file) ? [] : await history.diffs.renames(then.commit, history.tip);
  const path = renames.find(({ from }) => from === file)?.path ?? file;
  if (!unformatted(code) || !history.files.has(path)) return { place: null, changed: null };

  const placeIn = async (entry: Entry | undefined) => {
    const text = await textOf(entry);
    // The same line in another function is not the defect. A renamed function is another signal's to report.
    const holders = (await outlineOf(path, text)).filter(({ name }) => name === definition);
    for (const holder of holders.length > 0 ? holders : [{ line: 1, end_line: undefined }]) {
      const part = linesOf(text, holder.line, holder.end_line);
      if (!unformatted(part).includes(unformatted(code))) continue;
      const found = findQuote(part, code, (line ?? 1) - holder.line + 1);
      return found ? `${path}:${found.line + holder.line - 1}` : path;
    }
    return null;
  };
  const place = await placeIn(history.files.get(path));
  if (place) return { place, changed: null };

  const name = `${file}:${line}`;
  for (const { commit, before } of [path, file].flatMap((one) => history.changesSince(then, one))) {
    if (!(await placeIn(before))) continue;
    const note = await view.describe(commit);
    const description = `the code that the scan cited at ${name} was changed ${inCommit(note)}`;
    const evidence = [name, ...(note.commit ? [note.commit.slice(0, 7)] : [])];
    return { place, changed: signal("code-changed", description, evidence, { name, commit: note.commit }) };
  }
  return {
    place,
    changed: signal("code-changed", `the code that the scan cited at ${name} is gone`, [name], { name }),
  };
}

function linesOf(text: string, first: number, last: number | undefined): string {
  return text
    .split("\n")
    .slice(first - 1, last)
    .join("\n");
}
