import { stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { findActivePlan, listPlans, readExecutionState } from "../../project/context-index/active-plan.ts";
import {
  type Account,
  type Blocker,
  parseAccount,
  parseBlocker,
  readBlockers,
  slugOf,
} from "../../project/context-index/blocker.ts";
import {
  CONTEXT_INDEX,
  findProject,
  findProjectFile,
  type Project,
  projectPath,
  readText,
  textOf,
} from "../../project/context-index/folder.ts";
import { type Plan, type PlanTask, parsePlan, pathsIn, taskIdIn } from "../../project/context-index/plan.ts";
import { readSpecOf, type TaskSpec } from "../../project/context-index/spec.ts";
import { SignalboxError } from "../../system/errors.ts";
import { readNamedFile } from "../../system/files.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";
import type { RecoverOptions } from "../options.ts";
import { bestOf, likeness, termsOf } from "../terms.ts";
import { readTranscript } from "../transcript/read-transcript.ts";
import type { Transcript } from "../transcript/session.ts";

/** Who is stuck, and on what. Each part is null where the user's project has no such thing. */
export interface Subject extends Project {
  plan: Plan | null;
  task: PlanTask | null;
  spec: TaskSpec | null;
  accounts: Account[];
  transcript: Transcript | null;
  /** Names the packet and the record. */
  slug: string;
  /** The task as the record refers to it. */
  label: string;
}

export class NoPlanError extends SignalboxError {}

/** The source of an account that the user typed. */
export const FROM_USER = "the user's description";

const SAME_TITLE = 0.6;

export async function detect(options: RecoverOptions, notes: OutcomeNotes, signal?: AbortSignal): Promise<Subject> {
  const cwd = resolve(options.cwd ?? ".");
  const project = await findProject(cwd);
  const { root } = project;
  const { warn } = notes;
  const transcript = options.transcript ? await readTranscript(resolve(cwd, options.transcript), signal) : null;
  const named = options.blocker ? await openBlocker(root, cwd, options.blocker) : null;
  const pasted = options.reportText ? parseAccount("the pasted report", options.reportText) : null;
  const report = options.report ? await openReport(root, cwd, options.report) : pasted;

  const { plan, task } =
    options.task !== undefined
      ? await namedTask(root, cwd, options.task, options.plan, warn)
      : await impliedTask(root, cwd, named ?? report, options.plan, warn);
  const blocker = named ?? (task && (await readBlockers(root, warn)).find((one) => isAbout(one, task, plan)));
  const spec = plan && (await readSpecOf(root, plan));
  if (plan?.spec && !spec)
    notes.notChecked(plan.spec, `${plan.path} names this spec, which is missing. Correct its Spec line`);

  const described = options.problem ? parseAccount(FROM_USER, options.problem) : null;
  // A transcript's own words may hold anything, and the record is tracked.
  const session = transcript && `session ${slugOf(transcript.summary.session_id ?? "").slice(-12) || "without an id"}`;
  const label = task ? `Task ${task.id}: ${task.title}` : (session ?? blocker?.slug ?? "work outside any plan");
  const slug = blocker?.slug || slugOf(task?.title ?? label) || `task-${task?.id}`;
  const accounts = [blocker, report, described].filter((account) => !!account);
  return { ...project, plan, task, spec, accounts, transcript, slug, label };
}

type Located = Pick<Subject, "plan" | "task">;
type Warn = (message: string) => void;

async function namedTask(
  root: string,
  cwd: string,
  id: string,
  typed: string | undefined,
  warn: Warn,
): Promise<Located> {
  const path = typed ? await requirePlan(root, cwd, typed) : await findActivePlan(root, warn);
  if (!path)
    throw new NoPlanError(`There is no plan in ${CONTEXT_INDEX}/specs. Name one with --plan, or use --transcript.`);
  const plan = await openPlan(root, path);
  const task = plan.tasks.find((one) => one.id === taskIdIn(id));
  if (task) return { plan, task };
  const ids = plan.tasks.map((one) => one.id).join(", ");
  const remedy = ids ? `Its tasks are ${ids}.` : `It has no "### Task 1: …" heading. Name another with --plan.`;
  throw new SignalboxError(`${path} has no task ${id}. ${remedy}`);
}

/** A blocker names no plan. Its task is sought by title in every plan, and by number in the active one. */
async function impliedTask(
  root: string,
  cwd: string,
  account: Account | Blocker | null,
  typed: string | undefined,
  warn: Warn,
): Promise<Located> {
  const given = typed ? await requirePlan(root, cwd, typed) : null;
  if (!account) return { plan: given ? await openPlan(root, given) : null, task: null };
  const all = await listPlans(root);
  const chosen = given ?? all.find((path) => plansNamedBy(account).some((name) => `/${path}`.endsWith(`/${name}`)));
  const first = chosen ?? (await findActivePlan(root, warn));
  const plans: Plan[] = [];
  for (const path of first ? new Set([first, ...(chosen ? [] : all)]) : []) plans.push(await openPlan(root, path));

  const tasks = plans.flatMap((plan) => plan.tasks.map((task) => ({ plan, task })));
  const state = await readExecutionState(root);
  const current = "slug" in account || !state.plan || !first?.endsWith(state.plan) ? null : state.task;
  const id = taskIdIn(account.task ?? current ?? "");
  const fit = ({ task }: { task: PlanTask }) => {
    const alike = titleLikeness(account, task);
    // Tasks of one plan share words, so only a whole title outweighs the number that the account gives.
    const least = account.task && id !== null && task.id !== id ? 1 : SAME_TITLE;
    return alike >= least ? alike + Number(task.id === id) : 0;
  };
  const found = bestOf(tasks, fit, SAME_TITLE) ?? tasks.find(({ plan, task }) => plan === plans[0] && task.id === id);
  if (!found && first) warn(`${account.source} matches no task of a plan. Name the task with --task.`);
  return found ?? { plan: chosen ? (plans[0] ?? null) : null, task: null };
}

function plansNamedBy({ text }: Account): string[] {
  return pathsIn(text.replace(/[`()]/g, " ")).filter((path) => path.endsWith(".plan.md"));
}

function titleLikeness(account: Account | Blocker, task: PlanTask): number {
  const names = [account.task ?? "", "slug" in account ? account.slug : ""];
  return Math.max(...names.map((name) => likeness(name.replace(/\S+\.md\b/g, ""), task.title)));
}

/** Every plan has a task 3, so a number counts only where nothing else in the blocker speaks of another task. */
function isAbout(blocker: Blocker, task: PlanTask, plan: Plan | null): boolean {
  const plans = plansNamedBy(blocker);
  if (plans.length > 0 && !plans.some((name) => plan?.path.endsWith(name))) return false;
  const id = taskIdIn(blocker.task ?? "") ?? taskIdIn(blocker.slug);
  if (id === null) return titleLikeness(blocker, task) >= SAME_TITLE;
  const hasTitle = termsOf(blocker.task ?? "").length > 0 && plans.length === 0;
  return id === task.id && (!hasTitle || titleLikeness(blocker, task) > 0.3);
}

async function requirePlan(root: string, cwd: string, typed: string): Promise<string> {
  const path = await findProjectFile(root, cwd, typed);
  if (!path) throw new SignalboxError(`--plan ${typed} is not a file inside ${root}. Check the path.`);
  return path;
}

async function openPlan(root: string, path: string): Promise<Plan> {
  return parsePlan(path, (await readText(root, path)) ?? "");
}

async function openBlocker(root: string, cwd: string, typed: string): Promise<Blocker> {
  const folder = join(root, CONTEXT_INDEX, "hygiene/blockers");
  const found = (await findProjectFile(root, cwd, typed)) ?? (await findProjectFile(root, folder, typed));
  const file = found ? join(root, found) : resolve(cwd, typed);
  return parseBlocker(found ?? typed, await readAccount(file, `--blocker ${typed}`), (await stat(file)).mtime);
}

async function openReport(root: string, cwd: string, typed: string): Promise<Account> {
  const file = resolve(cwd, typed);
  return parseAccount(projectPath(root, file) ?? typed, await readAccount(file, `--report ${typed}`));
}

/** The user named this file, so it may lie anywhere. */
async function readAccount(file: string, flag: string): Promise<string> {
  const bytes = await readNamedFile(file);
  if (!bytes) throw new SignalboxError(`Cannot read ${flag}: there is no such file. Check the path.`);
  const text = textOf(flag, bytes);
  if (!text.trim()) throw new SignalboxError(`${flag} is empty. Save what the agent said in it.`);
  return text;
}
