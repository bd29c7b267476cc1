import { setTimeout as sleep } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import type { Agent } from "../agents/agent.ts";
import { backends, noBackendError } from "../agents/backends.ts";
import { timerDelay } from "../system/process.ts";
import { backoffSeconds, nextAttempt } from "./attempts.ts";
import type { RunStop } from "./budget.ts";
import { Exchange, type RunParts, type Turn } from "./exchange.ts";
import { type Job, type JobResult, RunPaused } from "./job.ts";
import { Pace } from "./pace.ts";
import type { Tracker } from "./progress.ts";
import type { Settings } from "./settings.ts";
import type { PendingJob } from "./store.ts";

/** After this many jobs in a row are lost to passing errors, the server is down and the rest would be lost too. */
const OUTAGE_JOBS = 3;

/** The chosen backend's agent, or null for the host. Throws when there is none, or it cannot work here. */
export async function openAgent(settings: Settings): Promise<Agent | null> {
  if (!settings.backend) throw noBackendError();
  return backends[settings.backend](settings);
}

/** Takes each job to its result: from the journal if it is there, else by asking, within the run's limits. */
export class Dispatcher {
  /** The jobs that wait for the host. */
  readonly pending: PendingJob[] = [];
  readonly #parts: RunParts;
  readonly #tracker: Tracker;
  readonly #exchange: Exchange;
  readonly #slots: LimitFunction;
  readonly #pace: Pace;
  #lostInARow = 0;
  #agent?: Promise<Agent | null>;
  #warnedOfCost = false;

  constructor(parts: RunParts, tracker: Tracker) {
    this.#parts = parts;
    this.#tracker = tracker;
    this.#exchange = new Exchange(parts);
    this.#slots = pLimit(parts.settings.concurrency);
    this.#pace = new Pace(parts.settings.concurrency, parts.budget);
  }

  agent(): Promise<Agent | null> {
    this.#agent ??= openAgent(this.#parts.settings);
    return this.#agent;
  }

  async dispatch(id: string, job: Job<unknown>, commit: string): Promise<JobResult<unknown>> {
    const tracker = this.#tracker;
    const replayed = this.#nextAttempt(id, job);
    if ("result" in replayed) return this.#count(replayed.result);
    tracker.queued++;
    return this.#slots(async () => {
      tracker.queued--;
      const stoppedBefore = this.#parts.budget.stop;
      const result = this.#count(await this.#work(id, job, commit).finally(() => tracker.running.delete(job.id)));
      this.#watchForOutage(result);
      if (result.status === "done") tracker.emit("job_done", `${job.id} is done`);
      else if (result.status === "failed") tracker.emit("job_failed", `${job.id} failed: ${result.why}`);
      else if (!stoppedBefore) tracker.emit("stopped", `${job.id} is left: ${result.why}`);
      return result;
    });
  }

  async #work(id: string, job: Job<unknown>, commit: string): Promise<JobResult<unknown>> {
    const { journal, budget, signal } = this.#parts;
    for (;;) {
      signal.throwIfAborted();
      const move = this.#nextAttempt(id, job);
      if ("result" in move) return move.result;
      const earlier = journal.jobs.get(id)?.attempts ?? [];
      const turn = { id, job, commit, attempt: earlier.length + 1, correction: move.correction };
      if (journal.jobs.has(id) && (await this.#exchange.takeSubmission(turn))) continue;

      const agent = await this.agent();
      const obstacle = budget.obstacle(id);
      if (obstacle) return { status: "stopped", ...obstacle };
      if (!agent) {
        this.#enrol(turn);
        await this.#exchange.offerToHost(turn);
        this.pending.push({ id, role: job.role.name });
        throw new RunPaused(`${job.id} waits for the host.`);
      }

      const last = earlier.at(-1);
      if (this.#tracker.running.has(job.id) && last && "problem" in last) {
        this.#tracker.emit("job_retried", `${job.id} is asked again: ${last.problem}`);
        await this.#backOff(move.passingErrors);
      }
      const ended = () => journal.jobs.get(id)?.attempts[turn.attempt - 1];
      const stop = await this.#pace.admit(job.role.name, () => this.#ask(agent, turn), ended);
      if (stop) return { status: "stopped", ...stop };
    }
  }

  async #ask(agent: Agent, turn: Turn): Promise<RunStop | null> {
    const { budget, signal } = this.#parts;
    // The run may have stopped while the job waited for room.
    const obstacle = budget.obstacle(turn.id);
    if (obstacle || signal.aborted) return obstacle;
    this.#enrol(turn);
    if (!this.#tracker.running.has(turn.job.id)) {
      this.#tracker.running.add(turn.job.id);
      this.#tracker.emit("job_started", `${turn.job.id} started`);
    }
    const stop = await this.#exchange.askAgent(agent, turn);
    this.#warnOfUnknownCost();
    return stop;
  }

  /** From here on the job counts against `--max-jobs`. */
  #enrol({ id, job }: Turn): void {
    const { journal } = this.#parts;
    if (!journal.jobs.has(id)) journal.append({ type: "job", id, role: job.role.name });
  }

  #watchForOutage(result: JobResult<unknown>): void {
    if (result.status === "done") this.#lostInARow = 0;
    if (result.status !== "failed" || result.reason !== "transient") return;
    if (++this.#lostInARow >= OUTAGE_JOBS) this.#parts.budget.giveUp(result.why);
  }

  /** The job keeps its slot meanwhile, which eases the load on a server that asked for less. */
  async #backOff(passingErrors: number): Promise<void> {
    const { settings, signal, budget } = this.#parts;
    const delay = timerDelay(backoffSeconds(passingErrors, settings.retryDelay));
    await sleep(delay, null, { signal: AbortSignal.any([signal, budget.refused]) }).catch(() => {});
  }

  /** The result says so too, but by then the money is spent. */
  #warnOfUnknownCost(): void {
    const warning = this.#warnedOfCost ? null : this.#parts.budget.costWarning;
    if (!warning) return;
    this.#warnedOfCost = true;
    this.#tracker.emit("notice", warning);
  }

  #nextAttempt(id: string, job: Job<unknown>): ReturnType<typeof nextAttempt> {
    const { attempts = [], forgiven = 0 } = this.#parts.journal.jobs.get(id) ?? {};
    const counted = attempts.filter((attempt, index) => index >= forgiven || attempt.status === "answered");
    return nextAttempt(counted, job.retries ?? 0);
  }

  #count(result: JobResult<unknown>): JobResult<unknown> {
    if (result.status === "done") this.#tracker.done++;
    if (result.status === "failed") this.#tracker.failed++;
    return result;
  }
}
