import { SignalboxError } from "../system/errors.ts";
import type { Command } from "./command.ts";

/** A top-level command. Only the one that is run is loaded. */
export interface Entry {
  summary: string;
  /** Its heading in the help, if it is no guard. */
  group?: string;
  /** Its rows, a parent before its subcommands. Rows of other names may share the file. */
  load(): Promise<{ commands: Command[] }>;
}

const AROUND_RECOVER = "Around recover:";
const MODEL_WORK = "Work that asks a model:";
export const SETTING_UP = "Setting up:";

export const table: Record<string, Entry> = {
  check: { summary: "find the docs and specs that the code has left behind", load: () => import("./check.ts") },
  recheck: { summary: "tell whether an issue is still true of the code", load: () => import("./recheck.ts") },
  specs: { summary: "work with the specs in .shadowrepo/", load: () => import("./specs.ts") },
  review: { summary: "find what a change breaks, and prove it by running it", load: () => import("./review.ts") },
  scan: { summary: "find what is broken on the base branch, and file each bug once", load: () => import("./scan.ts") },
  recover: {
    summary: "find out why an agent is stuck, unblock it, and keep the lesson",
    load: () => import("./recover.ts"),
  },
  preflight: {
    summary: "check the infrastructure that a spec declares",
    group: AROUND_RECOVER,
    load: () => import("./context-index.ts"),
  },
  heuristics: {
    summary: "read and write the lessons that recoveries leave",
    group: AROUND_RECOVER,
    load: () => import("./context-index.ts"),
  },
  "skill-ext": {
    summary: "read the project's standing instructions for a skill",
    group: AROUND_RECOVER,
    load: () => import("./context-index.ts"),
  },
  runs: {
    summary: "list, read, wait for and remove the runs that ask a model",
    group: MODEL_WORK,
    load: () => import("./runs.ts"),
  },
  resume: {
    summary: "go on with a run; flags replace those that it was started with",
    group: MODEL_WORK,
    load: () => import("./runs.ts"),
  },
  jobs: { summary: "answer the jobs of a run with --agent host", group: MODEL_WORK, load: () => import("./runs.ts") },
  init: {
    summary: "write a short config, and install the skills; replaces nothing",
    group: SETTING_UP,
    load: () => import("./setup.ts"),
  },
  doctor: {
    summary: "check git, config, agent, sandbox and GitHub, with remedies",
    group: SETTING_UP,
    load: () => import("./setup.ts"),
  },
};

/** The rows of one top-level command. */
export async function commandsOf(word: string, entries = table): Promise<Command[]> {
  const { commands = [] } = Object.hasOwn(entries, word) ? ((await entries[word]?.load()) ?? {}) : {};
  return commands.filter(({ name }) => name.split(" ")[0] === word);
}

/** The row that starts runs of this workflow, with the workflow. */
export async function commandOfWorkflow(name: string) {
  for (const command of await commandsOf(name.split("-")[0] ?? "")) {
    const workflow = await command.workflow?.();
    if (workflow?.name === name) return { command, workflow };
  }
  throw new SignalboxError(`This release of signalbox has no ${name} to resume. Use the one that started it.`);
}
