import type { Category } from "../project/context-index/categories.ts";
import { CONTEXT_INDEX } from "../project/context-index/folder.ts";
import { readHeuristics } from "../project/context-index/heuristic-store.ts";
import { type Progress, readRecords } from "../project/context-index/recovery-record.ts";
import { lessonsFor } from "../project/lessons.ts";
import { messageOf, SignalboxError } from "../system/errors.ts";
import { readerOf } from "../system/files.ts";
import type { Outcome } from "../system/outcome.ts";
import { joinWords } from "../text/words.ts";
import type { Context } from "./context.ts";
import { applyEdit, runFix } from "./corrections/apply.ts";
import type { Proposal } from "./corrections/proposal.ts";
import { type Decision, withAnswer } from "./decide.ts";
import { describeDiagnosis, describeEvidence, describeProposal, openQuestions } from "./describe.ts";
import type { Evidence } from "./evidence/gather.ts";
import { addToPacket } from "./evidence/packet.ts";
import type { Infrastructure } from "./infrastructure.ts";
import { keepLesson, lessonEntry, type PreparedLesson, skippedLesson } from "./lesson.ts";
import { earlierRecords, keepRecord } from "./record.ts";
import type { Correction, RecoverResult } from "./result.ts";
import { resumeWith } from "./resume.ts";
import { forTrackedFile } from "./tracked-text.ts";

export interface Confirmed extends Decision {
  category: Category;
  proposal: Proposal;
}

/** What the user has agreed to, beyond the diagnosis. */
interface Consent {
  applyEdit: boolean;
  runFix: boolean;
  /** There is a `.context-index/`, or one may be made. */
  keepRecords: boolean;
}

/** Asks what is still open, and only then makes the changes: the correction, the record and the lesson. */
export async function carryOut(
  given: Confirmed,
  infrastructure: Infrastructure,
  context: Context,
): Promise<RecoverResult> {
  const decision = { ...given, proposal: await withAnswer(given, given.category, given.proposal, context) };
  if (!(await mayRepeat(decision, context))) {
    const shown = { diagnosis: describeDiagnosis(decision), correction: describeProposal(decision.proposal) };
    return { ...describeEvidence(decision.evidence), ...shown, status: "unconfirmed", ...context.notes.outcome() };
  }
  const consent = await consentTo(decision, context);
  const isPending = !!decision.proposal.question || (!!decision.proposal.edit && !consent.applyEdit);
  const lesson = consent.keepRecords && !isPending ? await prepareLesson(decision, context) : null;
  const change = () => makeChanges(decision, { ...consent, isPending, lesson }, infrastructure, context);
  return {
    ...(await (context.advisor?.once({ category: decision.category, isPending }, change) ?? change())),
    ...context.notes.outcome(),
  };
}

/** The same fix twice means that the first diagnosis may have been wrong. */
async function mayRepeat(decision: Confirmed, { options, notes, dialogue }: Context): Promise<boolean> {
  const tried = earlierRecords(await readRecords(decision.evidence.root), decision).findLast(
    ({ progress }) => progress !== "pending",
  );
  // A fix that was only suggested has not been tried yet.
  if (!tried || (tried.progress === "suggested" && (options.runFix || dialogue))) return true;
  const verb = tried.progress === "suggested" ? "suggested for" : "applied to";
  const warning = `The same fix was already ${verb} this task (${tried.path}). If it did not help, the cause may be another.`;
  if (dialogue) return dialogue.confirm("Apply it again?", warning);
  notes.warn(warning);
  return true;
}

async function consentTo({ evidence, proposal }: Confirmed, { options, dialogue, notes }: Context): Promise<Consent> {
  const open = openQuestions(proposal, options);
  const confirm = async (flag: string, details?: string) => {
    const question = open.find((need) => need.flag === flag)?.question;
    return !!question && !!(await dialogue?.confirm(question, details));
  };
  const applyEdit = !!options.applyEdit || (await confirm("--apply-edit", proposal.edit?.lines.join("\n").trim()));
  const runFix = !!options.runFix || (await confirm("--run-fix"));
  const keepRecords = evidence.hasIndex || !!options.createIndex || !!(await dialogue?.confirm(CREATE_INDEX));
  if (!keepRecords) notes.skipped("record and lesson", `this project has no ${CONTEXT_INDEX}/`);
  return { applyEdit, runFix, keepRecords };
}

const CREATE_INDEX = `Create ${CONTEXT_INDEX}/, to keep the record and the lesson?`;

async function prepareLesson(
  { evidence, category, proposal }: Confirmed,
  { advisor, notes }: Context,
): Promise<PreparedLesson | null> {
  if (!proposal.lesson) return null;
  try {
    const entry = await lessonEntry(evidence, category, proposal.cause, proposal.lesson);
    const stored = advisor ? await readHeuristics(evidence.root) : [];
    const others = stored.filter(({ id, scope }) => scope === entry.scope && id !== entry.id);
    return {
      entry,
      contradicts: (others.length > 0 && (await advisor?.contradictions(evidence, entry, others))) || [],
    };
  } catch (error) {
    if (!(error instanceof SignalboxError)) throw error;
    notes.warn(skippedLesson(error));
    return null;
  }
}

type Orders = Consent & { isPending: boolean; lesson: PreparedLesson | null };

async function makeChanges(
  decision: Confirmed,
  orders: Orders,
  infrastructure: Infrastructure,
  context: Context,
): Promise<Omit<RecoverResult, keyof Outcome>> {
  const { proposal, situation } = decision;
  const { notes } = context;
  const correction = orders.isPending ? describeProposal(proposal) : await correct(decision, orders, context);
  const { fix } = correction;
  const preflight = fix?.ran ? await infrastructure.recheck() : infrastructure.report;
  // Where the preflight was the failure, it is also the proof of the fix.
  if (fix?.ran && fix.verified === null && infrastructure.report?.passed === false) fix.verified = !!preflight?.passed;
  const evidence = { ...decision.evidence, preflight };
  const isBlocked = preflight?.passed === false || infrastructure.unknown !== null || fix?.verified === false;
  const status = orders.isPending ? "pending" : isBlocked ? "blocked" : "ready";
  const progress: Progress = orders.isPending ? "pending" : fix && !fix.ran ? "suggested" : "applied";
  const outcome = fix?.verified && !isBlocked ? "resolved" : "deferred";

  const diagnosis = describeDiagnosis(decision);
  const resume =
    status === "ready"
      ? resumeWith(evidence, diagnosis, proposal, correction.done, await lessonsOf(evidence, context))
      : null;
  const kept = orders.keepRecords
    ? await keepRecord(decision, { progress, outcome, done: correction.done }, context)
    : null;
  const record = kept && { path: kept.path, date: situation.today };
  const { warn } = notes;
  const heuristic = orders.lesson && record && (await keepLesson(evidence.root, orders.lesson, record, warn));
  return {
    ...describeEvidence(evidence),
    status,
    diagnosis,
    correction,
    needs: [
      ...openQuestions(proposal, orders),
      ...(orders.keepRecords ? [] : [{ flag: "--create-index", question: CREATE_INDEX }]),
    ],
    resume,
    record: kept?.path ?? null,
    outcome,
    patterns: kept?.patterns ?? [],
    heuristic,
  };
}

async function correct(
  { evidence, proposal }: Confirmed,
  orders: Orders,
  { signal, inform }: Context,
): Promise<Correction> {
  const { root, packet } = evidence;
  const { edit, fix, packetTitle, guidance } = proposal;
  const correction = describeProposal(proposal);
  if (edit && correction.edit) {
    correction.done.push(await applyEdit(root, edit));
    correction.files.push(edit.path);
    correction.edit.applied = true;
  }
  if (packetTitle && guidance && orders.keepRecords) {
    const added = await addToPacket(evidence, packet, packetTitle, forTrackedFile(guidance, evidence));
    correction.done.push(
      added ? `Added to ${packet.path}: ${packetTitle}.` : `${packet.path} has this already: ${packetTitle}.`,
    );
    if (added) correction.files.push(packet.path);
  }
  if (correction.fix && orders.runFix && (fix?.command || fix?.verify)) {
    for (const words of [fix.command, fix.verify]) if (words) inform?.(`The fix runs: ${joinWords(words)}`);
    const { verified, done, failure } = await runFix(root, fix, signal);
    Object.assign(correction.fix, { ran: true, verified });
    correction.done.push(...done);
    if (failure) correction.details.push(`It said: ${failure}`);
  }
  return correction;
}

async function lessonsOf({ root, task, plan, changes }: Evidence, { notes }: Context) {
  const paths = [...(plan ? [plan.path] : []), ...(task?.files.map(({ path }) => path) ?? changes?.files ?? [])];
  return lessonsFor(readerOf(root), paths, notes.warn).catch((error) => {
    notes.warn(`The prompt has no lessons: ${messageOf(error)}`);
    return [];
  });
}
