import { CATEGORIES, categoryIn } from "../project/context-index/categories.ts";
import { amended, flag, group, type OptionsOf } from "../system/options.ts";
import type { RecoverResult } from "./result.ts";

export const STUCK = "What is stuck (by default, a choice among recent blockers):";

export const preflightOptions = {
  infra: flag.on("--no-infra", "skip the preflight (the user's decision, never an agent's)"),
  timeout: flag.number("--timeout <seconds>", "for a probe whose system sets none (default: 10)", 0.001),
};

/** Every question has an option here. With none given, `recover` only diagnoses. */
export const recoverOptions = {
  ...group(STUCK, {
    task: flag.text("--task <id>", "a task of the active plan"),
    plan: flag.text("--plan <path>", "the plan, if not the active one"),
    blocker: flag.text("--blocker <path>", "a blocker file"),
    report: flag.text("--report <file>", "the subagent's last report, or - for stdin"),
    problem: flag.text("--problem <text>", "what went wrong, in your own words"),
    transcript: flag.text("--transcript <file>", "a Claude Code or Codex transcript"),
  }),
  ...group("Answers, for use without a terminal:", {
    yes: flag.on("--yes", "confirm the diagnosis, and let the spec's probes run"),
    category: amended(flag.choice("--category <category>", "confirm this cause instead", CATEGORIES), {
      fromText: (text) => (categoryIn(text)?.length === text.trim().length ? categoryIn(text) : text),
    }),
    answer: flag.text("--answer <text>", "the clarification, decision, guide or split"),
    applyEdit: flag.on("--apply-edit", "confirm the edit to the spec or plan"),
    runFix: flag.on("--run-fix", "confirm running the tool fix, and then the command that failed"),
    fixCommand: flag.text("--fix-command <command>", "the tool fix, in place of the suggested one"),
    verifyCommand: flag.text("--verify-command <command>", "the command that shows whether the fix worked"),
    createIndex: flag.on("--create-index", "create .context-index/ to keep the record and the lesson"),
  }),
  ...preflightOptions,
};

export interface RecoverOptions extends OptionsOf<typeof recoverOptions> {
  /** The subagent's report itself, in place of a file. */
  reportText?: string | undefined;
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
  const own = ["cwd", "reportText", ...Object.keys(recoverOptions)];
  return Object.fromEntries(Object.entries(all).filter(([key]) => own.includes(key)));
}
