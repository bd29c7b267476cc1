import type { Drift } from "../drift/claim.ts";
import { inCommit } from "../drift/describe.ts";
import { type Engine, withEngine } from "../drift/engine.ts";
import { Page } from "../drift/page.ts";
import { readIssue } from "../drift/reading/issue.ts";
import type { Reference } from "../drift/reference.ts";
import { readSince } from "../drift/since.ts";
import type { View } from "../git/view.ts";
import type { GitHub } from "../github/client.ts";
import { groupBy, mapLimited, unique } from "../system/collections.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { Blockers } from "./blockers.ts";
import { Fixes } from "./fixes.ts";
import { findGitDrift } from "./git-drift.ts";
import { classOf, type IssueResult, type Signal, signal } from "./result.ts";
import { followScannedCode, readScanMarkers } from "./scanned-code.ts";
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
  options: { afterUpdate?: boolean | undefined; cache?: boolean | undefined };
  notes: OutcomeNotes;
  onProgress(progress: RecheckProgress): void;
}

export interface Judged {
  subject: Subject;
  result: IssueResult;
}

const NOUNS: Partial<Record<Drift["kind"], string>> = {
  flag: "flag",
  env: "variable",
  output: "message",
  key: "key",
  parameter: "parameter",
  command: "command",
  path: "path",
};

/** The signals of each issue, in the order given. All issues share one search of the code and its history. */
export async function judgeIssues(
  subjects: Subject[],
  { view, github, slug, since, options, notes, onProgress }: Judging,
): Promise<Judged[]> {
  const { history } = view;
  const markers = await readScanMarkers(since ? [] : subjects, { view, github, notes });
  const writtenAt = await findWrittenAt(
    view,
    subjects,
    (subject) => since ?? markers.get(subject)?.commit ?? null,
    notes,
  );
  const bases = unique([...writtenAt.values()].map(({ commit }) => commit));
  const oldest = await commonBase(view, bases);
  const blockers = new Blockers(github, slug, subjects, notes);
  const onRead = (_: string, done: number, total: number) => onProgress({ phase: "reading history", done, total });
  const fixes = Fixes.read(view, oldest, slug, new Set(subjects.map(({ number }) => number)));
  // git reads the messages beside all that follows. A fault in that is met by the first issue to ask.
  fixes.catch(() => {});
  const range = oldest ? await readSince(history, oldest) : null;

  return withEngine(view, { notes, since: range, cache: options.cache, onRead }, (engine) => {
    let done = 0;
    return mapLimited(subjects, 8, async (subject) => {
      const { commit: then, isCutOff, isGuessed } = writtenAt.get(subject) as WrittenAt;
      const marker = markers.get(subject);
      const text = `${subject.title}\n${marker?.definition ? `\`${marker.definition}\`\n` : ""}${subject.body}`;
      const references = readIssue(text, slug);
      const { drifts, unresolved } = await resolve(engine, text, references, then);
      const scanned = marker && then ? await followScannedCode(view, marker, await history.snapshot(then)) : null;
      const activity = {
        references,
        written: then,
        scannedCodeAt: scanned?.place ?? null,
        withDefinitions: subjects.length === 1,
      };
      const closed = await blockers.check(subject);
      const signals = [
        ...(await findGitDrift(view, engine.codebase, activity)),
        ...(await missingSignals(view, drifts)),
        ...(scanned?.changed ? [scanned.changed] : []),
        ...(await (await fixes).signalsFor(subject.number, then)),
        ...closed.signals,
      ];
      onProgress({ phase: "judging issues", done: ++done, total: subjects.length });
      const result: IssueResult = {
        issue_number: subject.number,
        title: subject.title,
        class: classOf(signals),
        blocking: classOf(signals) === "ambiguous",
        complete: closed.complete && !isCutOff && !isGuessed,
        base_commit: then,
        signals,
        unresolved,
        after_update: !!options.afterUpdate,
        options: [],
        decision: null,
        comment: null,
        closed: false,
      };
      return { subject, result };
    });
  });
}

/** The newest commit that all of them have. Null when an issue is older than the repository. */
async function commonBase({ history }: View, commits: (string | null)[]): Promise<string | null> {
  const known = commits.filter((commit) => commit !== null);
  if (known.length < commits.length) return null;
  const aged = await Promise.all(known.map(async (commit) => history.ageOf(commit)));
  return (await history.mainline())[aged.reduce((a, b) => Math.max(a, b), 0)]?.id ?? null;
}

/** What the issue names that has gone, and what it singles out that is not there and did not go. */
async function resolve(engine: Engine, text: string, references: Reference[], then: string | null) {
  const pageOf = (some: Reference[]) =>
    Page.fromText(
      text,
      some.map((reference) => ({ reference, offset: 0 })),
      then ?? "",
    );
  const found = then ? await engine.judge([pageOf(references)]) : [];
  const isSingledOut = (one: Reference) =>
    one.kind === "flag" || (one.kind === "symbol" ? one.setting === "prose" : one.kind === "path" && one.isExact);
  const open = references.filter((one) => isSingledOut(one) && !found.some(({ claim }) => claim.reference === one));
  return {
    // What is deprecated is still there, and an issue about it still true.
    drifts: found
      .filter(({ outcome, drift }) => outcome === "stale" && drift.kind !== "deprecated")
      .map(({ drift }) => drift),
    unresolved: unique((await engine.unresolved(pageOf(open))).map(({ reference }) => reference.text)),
  };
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
