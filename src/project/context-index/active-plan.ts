import { stat } from "node:fs/promises";
import { basename, dirname, join, posix, resolve } from "node:path";
import { Git } from "../../git/git.ts";
import { fieldIn } from "../../text/outline.ts";
import { asRecord, isRecord, parseJson } from "../data-file.ts";
import { CONTEXT_INDEX, findProjectFile, listFiles, readText } from "./folder.ts";

export interface ExecutionState {
  plan: string | null;
  task: string | null;
}

/** The plan that `.active-plan` names, else the one in the execution state, else the newest. */
export async function findActivePlan(root: string, warn: (message: string) => void): Promise<string | null> {
  const marker = (await readText(root, `${CONTEXT_INDEX}/hygiene/.active-plan`))?.trim();
  const named = { ".active-plan": marker, "The execution state": (await readExecutionState(root)).plan };
  for (const [source, path] of Object.entries(named)) {
    const found = path && (await findProjectFile(root, join(root, CONTEXT_INDEX), path));
    if (found) return found;
    if (path) warn(`${source} names ${path}, which is not a file of this project.`);
  }
  return (await listPlans(root))[0] ?? null;
}

/** Newest first. */
export async function listPlans(root: string): Promise<string[]> {
  const paths = await listFiles(root, `${CONTEXT_INDEX}/specs`, ".plan.md", true);
  const dated = await Promise.all(paths.map(async (path) => ({ path, time: (await stat(join(root, path))).mtimeMs })));
  return dated.sort((a, b) => b.time - a.time).map(({ path }) => path);
}

/** A worktree has no state of its own: it shares that of the main checkout. */
export async function readExecutionState(root: string): Promise<ExecutionState> {
  const own = await stateIn(root);
  const [common = "", prefix = ""] =
    (own ? null : await new Git(root).ask(["rev-parse", "--git-common-dir", "--show-prefix"]))?.split("\n") ?? [];
  const shared = basename(common) === ".git" ? await stateIn(join(dirname(resolve(root, common)), prefix)) : null;
  return own ?? shared ?? { plan: null, task: null };
}

async function stateIn(root: string): Promise<ExecutionState | null> {
  const json = await readText(root, `${CONTEXT_INDEX}/.execution-state.json`);
  const state = parseJson(json ?? "");
  if (isRecord(state))
    return { plan: String(state.planRef ?? "") || null, task: String(state.currentTask ?? "") || null };
  const lines = (await readText(root, `${CONTEXT_INDEX}/.execution-state.md`))?.split("\n");
  const field = (name: string) => fieldIn(lines ?? [], name)?.replace(/^["']|["']$/g, "") || null;
  return lines ? { plan: field("planRef"), task: field("currentTask") } : null;
}

/** Once adev has logged a plan's tasks, it takes any edit to that plan for a violation. */
export async function isLifecycleTracked(root: string, plan: string): Promise<boolean> {
  for (const log of await listFiles(root, `${CONTEXT_INDEX}/lifecycle-state`, ".jsonl")) {
    const events = ((await readText(root, log)) ?? "").split("\n").map(parseJson).map(asRecord);
    const isAbout = (named: unknown) =>
      typeof named === "string"
        ? `/${named}`.endsWith(`/${plan}`) || `/${plan}`.endsWith(`/${posix.normalize(named)}`)
        : basename(log, ".jsonl") === basename(plan, ".plan.md");
    if (events.some((event) => event.event === "plan_task" && isAbout(event.plan))) return true;
  }
  return false;
}
