import { inCommit } from "../drift/describe.ts";
import { findDrift } from "../drift/find-drift.ts";
import { readIssue } from "../drift/reading/issue.ts";
import type { Citation, Drift, Origin } from "../drift/reference.ts";
import type { View } from "../git/view.ts";
import type { GitHub } from "../github/client.ts";
import { groupBy, mapLimited } from "../system/collections.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { Blockers } from "./blockers.ts";
import { Fixes } from "./fixes.ts";
import { findGitDrift } from "./git-drift.ts";
import { classOf, type IssueResult, type Signal, signal } from "./result.ts";
import { readScanMarkers } from "./scan-markers.ts";
import { followScannedCode } from "./scanned-code.ts";
import type { Subject } from "./subject.ts";
import { findWrittenAt, type WrittenAt } from "./written-at.ts";

export interface RecheckProgress {
  phase: "listing issues" | "reading history" | "judging issues" | "commenting";
  done: number;
  /** Null while it is not known. */
  total: number | null;
}

export interface Judging {
  view: View;
  /** Null when there is to be no network. */
  github: GitHub | null;
  slug: string | null;
  /** The commit at which every issue was true, in place of its date. */
  since: string | null;
  options: { afterUpdate?: boolean | undefined };
  notes: OutcomeNotes;
  onProgress(progress: RecheckProgress): void;
}

export interface Judged {
  subject: Subject;
  result: IssueResult;
}

interface IssueCitation extends Citation {
  subject: Subject;
}

const NOUNS: Partial<Record<Drift["kind"], string>> = {
  flag: "flag",
  env: "variable",
  message: "message",
  path: "path",
};

/** The signals of each issue, in the order given. All issues share one search of the code and its history. */
export async function judgeIssues(
  subjects: Subject[],
  { view, github, slug, since, options, notes, onProgress }: Judging,
): Promise<Judged[]> {
  const { history } = view;
  const markers = await readScanMarkers(since ? [] : subjects, { view, github, notes });
  const writtenAt = findWrittenAt(view, subjects, (subject) => since ?? markers.get(subject)?.commit ?? null, notes);
  const thenOf = (subject: Subject) => (writtenAt.get(subject) as WrittenAt).commit;
  const citations = subjects.flatMap((subject) => {
    const definition = markers.get(subject)?.definition;
    const page = `${subject.title}\n${definition ? `\`${definition}\`\n` : ""}${subject.body}`;
    return readIssue(page, slug).map((reference): IssueCitation => ({ reference, home: null, page, subject }));
  });
  const date = async (suspects: IssueCitation[]) => {
    const dated = suspects.filter(({ subject }) => thenOf(subject) !== null);
    return new Map(
      dated.map((one): [IssueCitation, Origin] => [one, { commit: thenOf(one.subject) as string, home: null }]),
    );
  };
  const onRead = (done: number, total: number) => onProgress({ phase: "reading history", done, total });
  const snapshotOf = async (commit: string | null) => (commit ? history.snapshot(commit) : null);
  const thens = await Promise.all(subjects.map((subject) => snapshotOf(thenOf(subject))));
  const oldest = thens.reduce((a, b) => (a && b && (b.age > a.age ? b : a)) || null, history.now);
  const [{ drifts, context }, fixes] = await Promise.all([
    findDrift(history, citations, date, notes, { onRead }),
    Fixes.read(view, oldest?.commit ?? null, slug),
  ]);

  const blockers = new Blockers(github, slug, subjects, notes);
  const citationsOf = groupBy(citations, ({ subject }) => subject);
  let done = 0;
  return mapLimited([...subjects.entries()], 4, async ([index, subject]) => {
    const own = citationsOf.get(subject) ?? [];
    const [marker, written = null] = [markers.get(subject), thens[index]];
    const scanned = marker && written && (await followScannedCode(view, marker, written));
    const activity = {
      references: own.map(({ reference }) => reference),
      written,
      scannedCodeAt: scanned?.place ?? null,
      withDefinitions: subjects.length === 1,
    };
    const closed = await blockers.check(subject);
    const signals = [
      ...(await findGitDrift(view, context, activity)),
      ...(await missingSignals(
        view,
        own.flatMap((one) => drifts.get(one) ?? []),
      )),
      ...(scanned?.changed ? [scanned.changed] : []),
      ...(await fixes.signalsFor(subject.number, thenOf(subject))),
      ...closed.signals,
    ];
    onProgress({ phase: "judging issues", done: ++done, total: subjects.length });
    const result: IssueResult = {
      issue_number: subject.number,
      title: subject.title,
      class: classOf(signals),
      blocking: classOf(signals) === "ambiguous",
      complete: closed.complete && !writtenAt.get(subject)?.isCutOff,
      base_commit: thenOf(subject),
      signals,
      after_update: !!options.afterUpdate,
      options: [],
      decision: null,
      comment: null,
      closed: false,
    };
    return { subject, result };
  });
}

/** One signal for each name, however often and in however many forms the issue has it. */
function missingSignals(view: View, drifts: Drift[]): Promise<Signal[]> {
  const byName = [...groupBy(drifts, ({ kind, name }) => `${kind === "path"} ${name}`).values()];
  const chosen = byName.map((same) => same.find(({ successor }) => successor) ?? (same[0] as Drift));
  return Promise.all(
    chosen.map(async ({ kind, name, commit, successor, newName, file }) => {
      const note = await view.describe(commit);
      const renamed = newName ?? successor?.text ?? null;
      const gone = kind === "path" ? "deleted" : `removed from ${file}`;
      const fate = renamed ? `${kind === "path" ? "moved" : "renamed"} to '${renamed}'` : gone;
      return signal(
        kind === "path" ? "path-missing" : "symbol-missing",
        `${NOUNS[kind] ?? "symbol"} '${name}' not found in tree: ${fate} ${inCommit(note)}`,
        [name, ...(note.commit ? [note.commit.slice(0, 7)] : [])],
        { name, commit: note.commit, renamed_to: renamed },
      );
    }),
  );
}
