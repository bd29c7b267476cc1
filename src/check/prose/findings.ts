import type { Codebase } from "../../drift/codebase.ts";
import { inCommit } from "../../drift/describe.ts";
import type { QuotedCode } from "../../drift/grounds.ts";
import { Contents, OUTLINE } from "../../drift/page.ts";
import { isIgnoredAt } from "../../drift/rules/ignore-comment.ts";
import { revisionsSince } from "../../drift/sections/written.ts";
import { findQuote } from "../../findings/citation.ts";
import type { CommitNote, View } from "../../git/view.ts";
import { only, unique } from "../../system/collections.ts";
import { oneLine, truncate } from "../../text/terminal.ts";
import type { CheckResult, DocFinding } from "../result.ts";
import { findSentence, textOf } from "./brief.ts";
import type { Question } from "./questions.ts";
import type { Readings } from "./read-all.ts";
import type { Fault } from "./readers.ts";

type Lists = Pick<CheckResult, "docs" | "possible" | "suppressed">;

const UNTOLD: CommitNote = { commit: null, date: null, subject: null };
const UNCONFIRMED = { rule: "second-reader", why: "no second reader has looked at it yet", fixable: false };
const IGNORED = { rule: "ignore-comment", why: "a signalbox-ignore comment covers it", fixable: false };

/** The check's lists, with the sentences that were found wrong, and with the possible findings that were settled moved. */
export async function withReadings(view: View, codebase: Codebase, checked: Lists, readings: Readings): Promise<Lists> {
  const [docs, suppressed] = [[...checked.docs], [...checked.suppressed]];
  const open = new Map(checked.possible.entries());
  const unconfirmed: Lists["possible"] = [];
  for (const read of [...readings.settled, ...readings.unconfirmed]) {
    const { question, reading } = read;
    const isSettled = !readings.unconfirmed.includes(read);
    const doubted = question.doubt && checked.possible[question.doubt.index];
    if (question.doubt && !isSettled) continue;
    if (question.doubt && (reading.faults.length > 0 || !reading.isUnclear)) open.delete(question.doubt.index);
    if (doubted && reading.faults.length === 0 && !reading.isUnclear) {
      suppressed.push({ ...doubted, rule: "judged", why: reading.reason });
    }
    for (const fault of reading.faults) {
      const { facts } = codebase;
      const contents = new Contents(await facts.text(question.page.id), await facts.of(OUTLINE, question.page));
      const note = doubted ?? (await blame(view, codebase, question, fault.evidence));
      const finding = toFinding(contents, question, await textOf(codebase, question), fault, note);
      // A line that the check has already reported, or that the user has had it drop, is not brought up again.
      if (!finding || [...docs, ...checked.suppressed].some((known) => isWithin(known, finding))) continue;
      if (isIgnoredAt(contents, finding.line, "prose", [finding.name])) suppressed.push({ ...finding, ...IGNORED });
      else if (isSettled) docs.push(finding);
      else unconfirmed.push({ ...finding, ...UNCONFIRMED });
    }
  }
  docs.sort((a, b) => (a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1));
  return { docs, possible: [...open.values(), ...unconfirmed], suppressed };
}

function isWithin(known: DocFinding, { file, line, reference }: DocFinding): boolean {
  const isOnItsLines = known.file === file && known.line >= line && known.line < line + reference.split("\n").length;
  return isOnItsLines && reference.includes(known.reference);
}

function toFinding(contents: Contents, question: Question, text: string, fault: Fault, note: CommitNote | null) {
  const [span] = findSentence(text, fault.sentence);
  if (!span) return null;
  const { reason, replacement, evidence } = fault;
  const { commit, date, subject } = note ?? UNTOLD;
  const reference = text.slice(span.start, span.end);
  const offset = question.start + span.start;
  return {
    file: question.page.path,
    line: contents.lineAt(offset),
    column: contents.columnAt(offset),
    kind: "prose",
    reference,
    name: question.changes.find(({ file }) => file === evidence.file)?.definition ?? evidence.file,
    change: "changed",
    source_file: evidence.file,
    commit,
    date,
    subject,
    renamed_to: null,
    replacement: replacement.trim(),
    moved_to: null,
    value: null,
    // The reader saw the diff with its secrets taken out.
    fixable: !replacement.includes("[redacted]"),
    message: `"${truncate(oneLine(reference), 72)}" ${note ? `became wrong ${inCommit(note)}` : "is wrong"}: ${oneLine(reason)}`,
    evidence,
  } satisfies DocFinding;
}

/** The commit that wrote the quoted code, or took it away. Failing that, the only one that changed the section's code. */
async function blame(
  view: View,
  codebase: Codebase,
  question: Question,
  evidence: QuotedCode,
): Promise<CommitNote | null> {
  const { base, changes } = question;
  if (base === null) return null;
  const isAsNow = (text: string) => (findQuote(text, evidence.quote, null) === null) === (evidence.line === null);
  for (const { commit, texts } of await revisionsSince(codebase, evidence.file, base)) {
    const [before, after] = await texts();
    if (isAsNow(after) && !isAsNow(before)) return view.describe(commit);
  }
  const revisions = await Promise.all(changes.map(({ file }) => revisionsSince(codebase, file, base)));
  const commit = only(unique(revisions.flat().map(({ commit }) => commit)));
  return commit ? view.describe(commit) : null;
}
