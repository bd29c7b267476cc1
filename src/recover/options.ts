import type { Category } from "../project/context-index/categories.ts";
import type { RecoverResult } from "./result.ts";

/** Every question has an option here. With none given, `recover` only diagnoses. */
export interface RecoverOptions {
  /** A folder of the project. The default is the current one. */
  cwd?: string | undefined;
  /** The stuck task's id in the plan. */
  task?: string | undefined;
  plan?: string | undefined;
  blocker?: string | undefined;
  /** A file with the subagent's last report. */
  report?: string | undefined;
  /** The report itself, in place of a file. */
  reportText?: string | undefined;
  /** What went wrong, where no file says it. */
  problem?: string | undefined;
  transcript?: string | undefined;
  /** Confirms the diagnosis, and lets the spec's probes run. */
  yes?: boolean | undefined;
  /** Confirms this category, whatever the diagnosis. */
  category?: Category | undefined;
  /** The text that needs judgement: a clarification, a decision, a guide or a split. */
  answer?: string | undefined;
  /** Confirms the edit to the spec or plan. */
  applyEdit?: boolean | undefined;
  /** Confirms running the tool fix, and then the command that failed. */
  runFix?: boolean | undefined;
  fixCommand?: string | undefined;
  verifyCommand?: string | undefined;
  /** Creates `.context-index/` where there is none, to keep the record and the lesson. */
  createIndex?: boolean | undefined;
  /** False skips the preflight. Only the user may ask for that. */
  infra?: boolean | undefined;
  /** Seconds for a probe. */
  timeout?: number | undefined;
}

/** The user at a terminal, who is asked what the options leave open. */
export interface Dialogue {
  /** `details` is what the user must see before answering. */
  confirm(question: string, details?: string): Promise<boolean>;
  /** Null when the user gives no text. */
  ask(question: string, details?: string): Promise<string | null>;
  choose<Value extends string>(question: string, choices: { value: Value; label: string }[]): Promise<Value>;
  /** Shows the evidence and the diagnosis, and asks whether it is correct. */
  review(result: RecoverResult): Promise<"yes" | "no" | "adjust">;
}

/** The options alone, out of an object that also has others. They are stored with a run. */
export function ownOptions(all: RecoverOptions): RecoverOptions {
  const { cwd, task, plan, blocker, report, reportText, problem, transcript, yes, category, answer } = all;
  const { applyEdit, runFix, fixCommand, verifyCommand, createIndex, infra, timeout } = all;
  const subject = { cwd, task, plan, blocker, report, reportText, problem, transcript };
  return {
    ...subject,
    yes,
    category,
    answer,
    applyEdit,
    runFix,
    fixCommand,
    verifyCommand,
    createIndex,
    infra,
    timeout,
  };
}
