import type { Plan, PlanTask } from "../../project/context-index/plan.ts";
import { contentEnd } from "../../text/outline.ts";
import { count } from "../../text/terminal.ts";
import { MANY_CRITERIA, MANY_FILES } from "../diagnosis/rules.ts";
import type { Evidence } from "../evidence/gather.ts";
import type { Edit, Proposal, Situation } from "./proposal.ts";
import { divide, parseSplit, SPLIT_FORM, type Subtask } from "./subtasks.ts";

const KNOWN = {
  cause: "the task is too large for one dispatch",
  prevention: `When planning, split any task with ${MANY_FILES} files or ${MANY_CRITERIA} acceptance criteria.`,
};
const SUMMARY = "the task did not fit one dispatch";

/** Splits a plan's task into two to four. Work outside a plan is handed to a fresh session. */
export function splitTask({ evidence, answer, planIsFrozen }: Situation): Proposal {
  const { plan, task, criteria, spec } = evidence;
  if (!plan || !task) return handOver(answer);
  const size = `${count(task.files.length, "file")} and ${count(criteria.length, "criterion", "criteria")}`;
  const first = `${task.id}a`;
  const known = {
    ...KNOWN,
    lesson: {
      summary: SUMMARY,
      pattern: `Split a task into parts that can each be tested alone before it reaches ${MANY_FILES} files or ${MANY_CRITERIA} criteria`,
      antiPattern: `Dispatching a task of ${size} in one piece`,
    },
  };
  if (plan.tasks.some(({ id }) => id === first)) {
    const guidance = `Task ${task.id} has been split. Do task ${first} of ${plan.path}, and no more.`;
    return {
      ...known,
      action: `Task ${task.id} is split already. Dispatch task ${first}.`,
      guidance,
      next: { plan: plan.path, task: first },
    };
  }
  const whole = { title: task.title, criteria, files: task.files };
  const parts = answer ? parseSplit(answer, whole, spec?.criteria ?? []) : divide(whole);
  if (!parts)
    return { ...KNOWN, action: `Split task ${task.id}.`, question: `How should the task be split? ${SPLIT_FORM}` };

  const entries = parts.map((part, index) => entryOf(part, index, task));
  const edit = planIsFrozen ? besidePlan(evidence, plan, task, entries) : withinPlan(plan, task, entries);
  return {
    ...known,
    action: `Split task ${task.id} (${size}) into ${parts.length} subtasks, and dispatch the first.`,
    details: planIsFrozen
      ? ["adev tracks this plan's lifecycle and forbids edits to it, so the split goes beside it."]
      : [],
    edit,
    next: { plan: edit.path, task: first },
    guidance: `Task ${task.id} was too large, and has been split. Do only this part of it:\n\n${entries[0]?.join("\n")}`,
  };
}

function handOver(remark: string | null): Proposal {
  const guidance =
    "The last session ran out of context. Read its changes before anything else, and finish one part at a time.";
  return {
    ...KNOWN,
    action: "Start a fresh session with a summary of where the work stands.",
    prevention: "Give each part of a large request its own session.",
    guidance: remark ? `${guidance}\n\n${remark}` : guidance,
    lesson: {
      summary: SUMMARY,
      pattern: "Divide a large request into parts that can each be finished and committed in one session",
      antiPattern: "Carrying on in one session until its context is full",
    },
  };
}

function entryOf({ title, criteria, files }: Subtask, index: number, task: PlanTask): string[] {
  const idOf = (position: number) => `${task.id}${"abcd"[position]}`;
  const after = index === 0 ? task.dependsOn : [idOf(index - 1)];
  const level = "#".repeat(task.text.startsWith("#") ? task.section.level : 3);
  return [
    `${level} Task ${idOf(index)}: ${title} [specialist: ${task.specialist ?? "none"}]`,
    "",
    `**Split from:** Task ${task.id}, whose steps apply`,
    ...(after.length > 0 ? [`**Depends on:** ${after.map((id) => `Task ${id}`).join(", ")}`] : []),
    ...(files.length > 0
      ? ["**Files:**", ...files.map(({ path, isNew }) => `- ${isNew ? "Create" : "Modify"}: \`${path}\``)]
      : []),
    ...(criteria.length > 0
      ? ["", "**Acceptance criteria:**", ...criteria.map(({ id, text }) => `- [ ] ${id}: ${text}`)]
      : []),
  ];
}

function withinPlan({ path, outline: { lines } }: Plan, task: PlanTask, entries: string[][]): Edit {
  const start = contentEnd(lines, task.section);
  return { path, original: lines.join("\n"), start, end: start, lines: entries.flatMap((entry) => ["", ...entry]) };
}

/** A small plan of its own. Its name does not end in `.plan.md`, so it is never taken for the newest plan. */
function besidePlan({ spec }: Evidence, plan: Plan, task: PlanTask, entries: string[][]): Edit {
  const header = [
    `# Implementation Plan: ${task.title} (split)`,
    "",
    `> **Split from:** ${plan.path}, Task ${task.id}`,
  ];
  const context = task.context
    ? ["", "## Context Packets", "", `### Task ${task.id} Context`, ...task.context.split("\n")]
    : [];
  const tasks = ["", "## Tasks", ...entries.flatMap((entry) => ["", ...entry])];
  return {
    path: `${plan.path.replace(/(\.plan)?\.md$/, "")}.task-${task.id}.split.md`,
    original: null,
    start: 0,
    end: 0,
    lines: [...header, ...(spec ? [`> **Spec:** ${spec.path}`] : []), ...context, ...tasks],
  };
}
