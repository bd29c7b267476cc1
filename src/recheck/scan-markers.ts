import { findCommit, isAncestor } from "../git/repository.ts";
import type { View } from "../git/view.ts";
import type { GitHub } from "../github/client.ts";
import { GitHubError } from "../github/errors.ts";
import { readScanMarker, type ScanMarker } from "../github/scan-marker.ts";
import { Trust } from "../github/trust.ts";
import { remember } from "../system/collections.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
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
