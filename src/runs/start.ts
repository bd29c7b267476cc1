import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Repository } from "../git/repository.ts";
import type { Config } from "../project/config-schema.ts";
import { SignalboxError } from "../system/errors.ts";
import { removeFolder } from "../system/folders.ts";
import { tryLock } from "../system/lock.ts";
import type { Outcome } from "../system/outcome.ts";
import { clearAbandonedCheckouts } from "./clean.ts";
import { detach } from "./detach.ts";
import { openAgent } from "./dispatcher.ts";
import { drive, type RunControls } from "./drive.ts";
import { identityOf } from "./keys.ts";
import type { AgentOptions } from "./options.ts";
import { RunObjects } from "./run-objects.ts";
import { requireKnownRoles, resolveSettings, resumedSettings } from "./settings.ts";
import {
  createRunFolder,
  lockFolder,
  type RunRecord,
  readRecord,
  requireRun,
  type StoredRun,
  saveRun,
  storedRuns,
} from "./store.ts";
import { readStored } from "./stored.ts";
import { type RunEnd, type RunResult, unfinished, type Workflow } from "./workflow.ts";

/** What the library's functions take from their callers and pass on. */
export interface RunOptions extends AgentOptions, RunControls {}

/** What a workflow's own code works out before it starts. */
export interface RunRequest<Options> {
  repository: Repository;
  /** For someone else's change, the one from the base commit. */
  config: Config;
  options: Options;
  /** The full id of the commit that jobs check out; by default, HEAD. */
  commit?: string;
  /** An object directory outside the repository that `commit` needs. The run keeps its own copy. */
  extraObjects?: string;
  /** JSON facts that make two requests the same work. An unfinished run of the same work is then resumed. */
  identity?: unknown;
  /** When another process is running the same work, start a second run in place of failing. */
  mayOverlap?: boolean;
  /** Added to the result's own. */
  warnings?: string[];
}

class RunBusyError extends SignalboxError {}

/** Runs a workflow until it finishes, waits for its host or is interrupted. */
export async function startRun<Options, Result extends Outcome>(
  workflow: Workflow<Options, Result>,
  request: RunRequest<Options>,
  options: RunOptions & { presentation?: unknown } = {},
): Promise<RunEnd<Result>> {
  try {
    return await prepareAndDrive(workflow, request, options);
  } catch (error) {
    if (!(error instanceof RunBusyError && request.mayOverlap)) throw error;
    return prepareAndDrive(workflow, { ...request, identity: undefined }, options);
  }
}

async function prepareAndDrive<Options, Result extends Outcome>(
  workflow: Workflow<Options, Result>,
  request: RunRequest<Options>,
  options: RunOptions & { presentation?: unknown },
): Promise<RunEnd<Result>> {
  const { run, warnings } = await prepareRun(workflow, request, options);
  if (options.detach) return runInBackground(run, warnings);
  try {
    return await driveLocked(workflow, run, options, warnings);
  } catch (error) {
    // A run that failed its preconditions holds nothing to resume or to read.
    if (!existsSync(join(run.folder, "journal.jsonl")) && run.record.status === "failed")
      await removeFolder(run.folder);
    throw error;
  }
}

/** Stores a run that is ready to be resumed: a new one, or the unfinished one of the same identity. */
async function prepareRun(
  { name: workflow, roles }: Pick<Workflow<never, Outcome>, "name" | "roles">,
  request: RunRequest<unknown>,
  options: AgentOptions & { presentation?: unknown },
): Promise<{ run: StoredRun; warnings: string[] }> {
  const { repository, extraObjects } = request;
  const warnings = [...(request.warnings ?? [])];
  requireKnownRoles(options, roles);
  const here = join(repository.root, repository.prefix);
  const settings = await resolveSettings(options, request.config, here, (warning) => warnings.push(warning));
  const identity = request.identity === undefined ? null : identityOf(workflow, repository.root, request.identity);
  const earlier = identity ? (await storedRuns()).find(({ record }) => record.identity === identity) : undefined;
  const latest = {
    settings,
    options: JSON.parse(JSON.stringify(request.options ?? null)),
    presentation: options.presentation ?? null,
  };
  if (earlier && isUnfinished(earlier.record)) {
    await new RunObjects(repository.root, earlier.folder).prepare(extraObjects);
    await locked(earlier, () => saveRun(earlier, latest));
    return { run: earlier, warnings };
  }

  const now = new Date();
  const folder = await createRunFolder(workflow, now);
  await new RunObjects(repository.root, folder).prepare(extraObjects);
  const place = { workflow, identity, root: repository.root, commit: request.commit ?? repository.head };
  const times = { created_at: now.toISOString(), updated_at: now.toISOString() };
  const record: RunRecord = {
    ...place,
    ...latest,
    ...times,
    status: "interrupted",
    pending: [],
    stopped: null,
    error: null,
  };
  const run = { id: basename(folder), folder, record };
  await saveRun(run, {});
  return { run, warnings };
}

function isUnfinished({ status, stopped }: RunRecord): boolean {
  return status === "incomplete" ? stopped !== null : status !== "complete";
}

/** Goes on with a run. Options replace those that it was started with. A complete run gives its result again. */
export async function resumeRun<Options, Result extends Outcome>(
  workflow: Workflow<Options, Result>,
  runId: string,
  options: RunOptions = {},
): Promise<RunEnd<Result>> {
  const run = await requireRun(runId);
  if (run.record.workflow !== workflow.name) {
    throw new SignalboxError(`${runId} is a run of ${run.record.workflow}, not of ${workflow.name}.`);
  }
  requireKnownRoles(options, workflow.roles);
  if (!options.detach || run.record.status === "complete") return driveLocked(workflow, run, options, [], options);
  const settings = await resumedSettings(run.record.settings, options, run.record.root);
  await locked(run, () => saveRun(run, { settings }));
  return runInBackground(run, []);
}

async function runInBackground(run: StoredRun, warnings: string[]): Promise<RunEnd<never>> {
  // Nobody would be there to read that there is no agent.
  await openAgent(run.record.settings);
  await detach(run);
  return { ...unfinished(run.id, "running"), warnings };
}

async function driveLocked<Options, Result extends Outcome>(
  workflow: Workflow<Options, Result>,
  run: StoredRun,
  controls: RunControls,
  warnings: string[],
  overrides: AgentOptions = {},
): Promise<RunEnd<Result>> {
  await clearAbandonedCheckouts();
  return locked(run, async () => {
    const { record } = run;
    if (record.status === "complete") return { status: "finished", result: await readResult<Result>(run) };
    if (!existsSync(record.root)) {
      throw new SignalboxError(
        `${record.root}, the repository of ${run.id}, is gone. Put it back, or start a new run.`,
      );
    }
    record.settings = await resumedSettings(record.settings, overrides, record.root);
    return drive(workflow, run, controls, warnings);
  });
}

/** Holds the run's lock for the length of `work`, with its record read afresh. */
async function locked<T>(run: StoredRun, work: () => Promise<T>): Promise<T> {
  const lock = tryLock(lockFolder(run.folder));
  if (!lock) {
    throw new RunBusyError(
      `Another process is running ${run.id}. Run \`signalbox runs wait ${run.id}\` for its result.`,
    );
  }
  try {
    run.record = (await readRecord(run.folder)) ?? run.record;
    return await work();
  } finally {
    lock.release();
  }
}

export async function readResult<Result>({ id, folder }: StoredRun): Promise<RunResult<Result>> {
  const stored = await readStored<{ result: RunResult<Result> }>(join(folder, "result.json"));
  if (!stored) throw new SignalboxError(`The result of ${id} was removed. Start a new run.`);
  return stored.result;
}
