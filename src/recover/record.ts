import { basename, join } from "node:path";
import { z } from "zod";
import {
  CATEGORIES,
  type Category,
  RECOVERY_OUTCOMES,
  type RecoveryOutcome,
} from "../project/context-index/categories.ts";
import { findProject, findProjectFile } from "../project/context-index/folder.ts";
import { taskIdIn } from "../project/context-index/plan.ts";
import {
  addRecord,
  amendRecord,
  type Progress,
  RECOVERIES,
  readRecords,
  type StoredRecord,
} from "../project/context-index/recovery-record.ts";
import { groupBy } from "../system/collections.ts";
import { SignalboxError } from "../system/errors.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { oneLine } from "../text/terminal.ts";
import type { Context } from "./context.ts";
import type { Proposal } from "./corrections/proposal.ts";
import { type Assessment, evidenceLines } from "./diagnosis/assessment.ts";
import type { Evidence } from "./evidence/gather.ts";
import { belowLevel } from "./evidence/packet.ts";
import type { RecoveryPattern } from "./result.ts";
import { likeness } from "./terms.ts";
import { forTrackedFile } from "./tracked-text.ts";

interface Recovery {
  evidence: Evidence;
  assessment: Assessment;
  category: Category;
  proposal: Proposal;
}

interface Standing {
  progress: Progress;
  outcome: RecoveryOutcome;
  done: string[];
}

/** The records of this cause on this task, oldest first. One that adev wrote has only its category to go by. */
export function earlierRecords(records: StoredRecord[], { evidence, category, proposal }: Recovery): StoredRecord[] {
  const { label, plan, task } = evidence;
  const isThisTask = ({ task: named }: StoredRecord) =>
    named === label || (!!task && !!named && taskIdIn(named) === task.id && likeness(named, task.title) > 0.5);
  return records.filter(
    (record) =>
      record.category === category &&
      (record.cause === null || record.progress === "pending" || record.cause === causeOf(proposal, evidence)) &&
      (record.plan === null || record.plan === plan?.path) &&
      isThisTask(record),
  );
}

function causeOf({ cause }: Proposal, evidence: Evidence): string {
  return oneLine(forTrackedFile(cause, evidence)).trim();
}

/** Each recovery gets a record of its own. A run that only supplies what the last one waited for completes that one's. */
export async function keepRecord(
  recovery: Recovery,
  standing: Standing,
  { started }: Context,
): Promise<{ path: string; patterns: RecoveryPattern[] }> {
  const { evidence, assessment, category, proposal } = recovery;
  const { root, slug, label, plan } = evidence;
  const { progress, outcome } = standing;
  const tracked = (text: string) => forTrackedFile(text, evidence);
  const cause = causeOf(proposal, evidence);
  const action = tracked(actionText(proposal, standing));
  const records = await readRecords(root);
  const last = earlierRecords(records, recovery).at(-1);
  const isWaiting = last?.progress === "pending" || (last?.progress === "suggested" && progress === "applied");
  if (last && isWaiting && last.outcome === "deferred") {
    if (progress !== "pending")
      await amendRecord(root, last.path, { Outcome: outcome, Cause: cause, Correction: progress }, action);
    return { path: last.path, patterns: patternsIn(records) };
  }

  const patterns = patternsIn([...records, { category, cause }]);
  const observations = evidenceLines(assessment, ({ text, distilled }) => distilled ?? text).map(
    (line) => `- ${oneLine(line)}`,
  );
  const path = await addRecord(root, {
    slug,
    date: started.toISOString().slice(0, 10),
    task: oneLine(tracked(label)),
    plan: plan?.path ?? null,
    category,
    cause,
    progress,
    minutes: Math.max(1, Math.round((Date.now() - started.getTime()) / 60_000)),
    outcome,
    diagnosis: tracked(`Confidence: ${assessment.confidence}.\n\n${observations.join("\n")}`),
    action,
    prevention: tracked(
      [proposal.prevention, ...patterns.map((pattern) => describePattern(pattern).join("\n"))].join("\n\n"),
    ),
  });
  return { path, patterns };
}

function actionText({ action, decision }: Proposal, { progress, done }: Standing): string {
  const lead = { applied: "", suggested: "Suggested, not run: ", pending: "Proposed, and waiting for an answer: " }[
    progress
  ];
  const parts = [lead + action, decision && `Decision: ${decision}`, done.map((line) => `- ${line}`).join("\n")];
  return belowLevel(2, parts.filter(Boolean).join("\n\n"));
}

export const outcomeResultSchema = outcomeSchema.extend({
  record: z.string(),
  outcome: z.enum(RECOVERY_OUTCOMES),
});
export type OutcomeResult = z.infer<typeof outcomeResultSchema>;

/** Says how a recovery turned out. `record` is its path, or its name in the recoveries folder. */
export async function setRecoveryOutcome(
  record: string,
  outcome: RecoveryOutcome,
  cwd = process.cwd(),
): Promise<OutcomeResult> {
  const { root } = await findProject(cwd);
  const path =
    (await findProjectFile(root, cwd, record)) ??
    (await findProjectFile(
      root,
      join(root, RECOVERIES),
      record === basename(record) ? record.replace(/(\.md)?$/, ".md") : record,
    ));
  if (!path?.startsWith(`${RECOVERIES}/`))
    throw new SignalboxError(`${record} is not a record in ${RECOVERIES}. Check the name.`);
  await amendRecord(root, path, { Outcome: outcome });
  return { record: path, outcome, ...new OutcomeNotes().outcome() };
}

const OFTEN = 3;

const RECOMMENDATIONS: Record<Category, string> = {
  MISSING_CONTEXT: "Make these files default context in the plan template.",
  AMBIGUOUS_SPEC: "Have spec review reject criteria that no test could check.",
  CONSTRAINT_CONFLICT: "Say in the constitution which rule wins, or how an exception is granted.",
  NOVEL_PROBLEM: "Add a golden sample before planning work in a new area.",
  TOOL_FAILURE: "Put the set-up in one script, and declare infra_requirements so that the preflight checks it.",
  BUDGET_EXHAUSTION: "Plan smaller tasks.",
};

function patternsIn(records: Pick<StoredRecord, "category" | "cause">[]): RecoveryPattern[] {
  return CATEGORIES.flatMap((category) => {
    const own = records.filter((record) => record.category === category);
    if (own.length < OFTEN) return [];
    const causes = [...groupBy(own, ({ cause }) => cause)]
      .flatMap(([cause, { length }]) => (cause ? [{ cause, count: length }] : []))
      .sort((a, b) => b.count - a.count);
    return [{ category, count: own.length, causes, recommendation: RECOMMENDATIONS[category] }];
  });
}

export function describePattern({ category, count, causes, recommendation }: RecoveryPattern): string[] {
  return [
    `Pattern detected: ${category} has occurred ${count} times.`,
    ...causes.slice(0, 5).map((one) => `- ${one.cause} (${one.count === 1 ? "once" : `${one.count} times`})`),
    `Recommendation: ${recommendation}`,
  ];
}
