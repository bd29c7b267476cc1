import { FETCH_HISTORY } from "../git/repository.ts";
import type { View } from "../git/view.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { count } from "../text/terminal.ts";
import { labelOf, type Subject, timeOf } from "./subject.ts";

const YEAR_SECONDS = 365 * 24 * 60 * 60;

export interface WrittenAt {
  /** Null for an issue that is older than the first commit. */
  commit: string | null;
  /** The issue is older than a shallow clone reaches, so `commit` is only the clone's edge. */
  isCutOff: boolean;
  /** The issue gives no date that can be read, so `commit` is a guess. */
  isGuessed: boolean;
}

/** The last mainline commit before each issue, by committer date, unless `knownAt` gives its commit. */
export async function findWrittenAt(
  view: View,
  subjects: Subject[],
  knownAt: (subject: Subject) => string | null,
  notes: OutcomeNotes,
): Promise<Map<Subject, WrittenAt>> {
  const commits = (await view.history.mainline()).filter(({ id }) => id === view.head || id !== view.history.tip);
  const oldest = commits.at(-1)?.id as string;
  const isShallow = view.repository.shallowEdge.has(oldest);
  const place = (subject: Subject): WrittenAt => {
    const known = knownAt(subject);
    if (known) return { commit: known, isCutOff: false, isGuessed: false };
    let time = timeOf(subject.createdAt);
    const isGuessed = time === null;
    if (time === null) {
      notes.warn("could not parse issue creation date; using 1-year fallback.");
      notes.notChecked(
        `what ${labelOf(subject)} lost more than a year ago`,
        "it has no date. Give it one, or name its commit with --since",
      );
      time = Date.now() / 1000 - YEAR_SECONDS;
    }
    const commit = commits.find((one) => one.time <= time)?.id;
    return { commit: commit ?? (isShallow ? oldest : null), isCutOff: !commit && isShallow, isGuessed };
  };
  const placed = new Map(subjects.map((subject) => [subject, place(subject)]));
  const [first, ...others] = subjects.filter((subject) => placed.get(subject)?.isCutOff);
  const what = others.length > 0 ? count(others.length + 1, "issue") : first && labelOf(first);
  if (what) notes.notChecked(`the history of ${what}`, `it is missing because ${FETCH_HISTORY}`);
  return placed;
}
