import { setImmediate as nextTurn } from "node:timers/promises";
import type { Git } from "../git/git.ts";
import { remember } from "../system/collections.ts";
import { type Outcome, OutcomeNotes } from "../system/outcome.ts";
import type { Dispatcher } from "./dispatcher.ts";
import type { RunParts } from "./exchange.ts";
import { type Job, type JobResult, RunPaused } from "./job.ts";
import { identityOf, keyFor } from "./keys.ts";
import { type RunUsage, type Tracker, totalUsage } from "./progress.ts";
import { findReworded } from "./reworded.ts";
import { forRole } from "./settings.ts";
import { saveRun } from "./store.ts";
import type { Workspace } from "./workspace.ts";

export interface StepOptions<T> {
  /** The JSON facts that the result depends on. With other facts, it is another step. */
  input?: unknown;
  /**
   * For an effect that must not happen twice. Called when an earlier process began it and left no result: look for the
   * effect's marker, and return its result, or undefined if it never happened.
   */
  reconcile?(): Promise<T | undefined>;
}

interface Part {
  name: string;
  commit: string;
  calls: Map<string, Promise<unknown>>;
}

/**
 * What a workflow works with. Resuming runs the workflow's function again from the top, so whatever it reads from
 * outside, and whatever it does there, goes through `step` or `ask`.
 */
export class Run {
  readonly id: string;
  /** Which part of the run this is, or null for the whole. */
  readonly partName: string | null;
  /** The top of the user's working tree. */
  readonly root: string;
  /** What jobs check out unless they name another commit. */
  readonly commit: string;
  /** git in the user's repository. It also reads the run's own commits, and writes objects only into the run: never fetch or move a ref with it. */
  readonly git: Git;
  readonly workspace: Workspace;
  /** Fires when the run is interrupted. */
  readonly signal: AbortSignal;
  /** Already names each job that failed or was left. It is merged into the workflow's result. */
  readonly notes = new OutcomeNotes();
  /** A workflow that is interrupted may leave a report of how far it came. */
  resultSoFar: Outcome | null = null;
  readonly #parts: RunParts;
  readonly #dispatcher: Dispatcher;
  readonly #tracker: Tracker;
  readonly #calls: Part["calls"];

  constructor(parts: RunParts, dispatcher: Dispatcher, tracker: Tracker, part?: Part) {
    this.id = parts.run.id;
    this.root = parts.run.record.root;
    this.partName = part?.name ?? null;
    this.commit = part?.commit ?? parts.run.record.commit;
    this.#calls = part?.calls ?? new Map();
    this.git = parts.workspace.objects.git;
    this.workspace = parts.workspace;
    this.signal = parts.signal;
    this.#parts = parts;
    this.#dispatcher = dispatcher;
    this.#tracker = tracker;
  }

  /**
   * For running another workflow's function within this run. A part shares the journal and the limits. It has its own
   * commit, keys and notes, so the same job in two parts is asked twice, and the caller passes on what it notes.
   */
  part(name: string, commit: string): Run {
    return new Run(this.#parts, this.#dispatcher, this.#tracker, {
      name: this.#placed(name),
      commit,
      calls: this.#calls,
    });
  }

  /** Replaces the request's `identity`, for a run whose work moves on. */
  identify(identity: unknown): Promise<void> {
    const { run } = this.#parts;
    return saveRun(run, { identity: identityOf(run.record.workflow, this.root, identity) });
  }

  /** Starts the job as soon as a slot is free. Its failure is a value; only `RunPaused` and a missing backend throw. */
  ask<Answer>(job: Job<Answer>): Promise<JobResult<Answer>> {
    const { role, prompt, input, access = "read", commit = this.commit } = job;
    const id = keyFor(this.#placed(job.id), [role.name, role.schema, prompt, input, access, commit]);
    return this.#once(`job ${id}`, async () => {
      const earlier = this.#parts.journal.hasOtherWording && (await findReworded(this.#parts, id, job.input, commit));
      const result = await this.#dispatcher.dispatch(earlier || id, job, commit);
      if (result.status === "stopped") this.notes.notChecked(job.id, result.why);
      if (result.status === "failed" && !job.optional) {
        this.notes.notChecked(job.id, `${result.why}. Run \`signalbox resume ${this.id}\` to ask it again`);
      }
      return result as JobResult<Answer>;
    });
  }

  /** Does `effect` once in the life of the run. Its result is JSON data. If it throws, nothing is recorded. */
  step<T>(name: string, effect: () => Promise<T>, { input, reconcile }: StepOptions<T> = {}): Promise<T> {
    const key = keyFor(this.#placed(name), input);
    const { journal } = this.#parts;
    return this.#once(`step ${key}`, async () => {
      if (!journal.steps.has(key)) {
        this.signal.throwIfAborted();
        let value = journal.intents.has(key) ? await reconcile?.() : undefined;
        if (value === undefined) {
          if (reconcile) journal.append({ type: "intent", key });
          value = await effect();
        }
        // Ctrl-C reaches the programs that the effect ran too, so what it saw may be only that.
        this.signal.throwIfAborted();
        journal.append({ type: "step", key, value });
      }
      return journal.steps.get(key) as T;
    });
  }

  /**
   * `Promise.all` for branches that ask. It lets every branch go as far as it can before it rejects, so a run pauses for
   * its host only when nothing else can progress.
   */
  async all<T extends readonly unknown[] | []>(branches: T): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
    const reasons = (await Promise.allSettled(branches)).flatMap((end) =>
      end.status === "rejected" ? [end.reason] : [],
    );
    if (reasons.length > 0) throw reasons.find((reason) => !(reason instanceof RunPaused)) ?? reasons[0];
    return Promise.all(branches);
  }

  /** Names what the run is doing, for its progress. */
  phase(doing: string): void {
    const name = this.#placed(doing);
    if (this.#tracker.phase === name) return;
    this.#tracker.phase = name;
    this.#tracker.emit("phase", name);
  }

  /** Throws now, in place of at the first `ask`, if there is no backend to ask. */
  async requireAgent(): Promise<void> {
    await this.#dispatcher.agent();
  }

  /** Who answers a role's jobs, unless a job names its own model. For a report, or the key of a cache. */
  agentFor(role: string): {
    backend: string | null;
    command: string[] | null;
    model: string | null;
    effort: string | null;
  } {
    const { backend, command, models, efforts } = this.#parts.settings;
    const model = forRole(models, role);
    return { backend, command: backend === "command" ? command : null, model, effort: forRole(efforts, role) };
  }

  usage(): RunUsage {
    return totalUsage(this.#parts.journal);
  }

  /** Resolves when no job or step is under way. */
  async settled(): Promise<void> {
    for (let seen = -1; seen !== this.#calls.size; await nextTurn()) {
      seen = this.#calls.size;
      await Promise.allSettled(this.#calls.values());
    }
  }

  #placed(name: string): string {
    return this.partName === null ? name : `${this.partName}/${name}`;
  }

  /** Callers with the same key share one execution, and each gets a copy of its result to change at will. */
  #once<T>(key: string, work: () => Promise<T>): Promise<T> {
    const result = (remember(this.#calls, key, work) as Promise<T>).then((value) => structuredClone(value));
    // A caller may start a job now and await it later, by when a pause has rejected it.
    result.catch(() => {});
    return result;
  }
}
