import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { type Agent, type AgentJob, type Reply, UNKNOWN_USAGE } from "../agents/agent.ts";
import { failure } from "../agents/failures.ts";
import { timerDelay } from "../system/process.ts";
import { withoutSecrets } from "../text/redact.ts";
import { toAgentJob } from "./agent-job.ts";
import type { Budget, RunStop } from "./budget.ts";
import { Checkout } from "./checkout.ts";
import type { Job } from "./job.ts";
import { CheckoutPool } from "./job-checkouts.ts";
import { JobFiles } from "./job-files.ts";
import type { AttemptResult, Journal } from "./journal.ts";
import { type CheckedReply, checkReply } from "./reply.ts";
import type { Settings } from "./settings.ts";
import type { StoredRun } from "./store.ts";
import { shellTool } from "./tool.ts";
import type { Workspace } from "./workspace.ts";

/** One attempt at one job. */
export interface Turn {
  id: string;
  job: Job<unknown>;
  commit: string;
  attempt: number;
  correction: string | null;
}

export interface RunParts {
  run: StoredRun;
  settings: Settings;
  journal: Journal;
  workspace: Workspace;
  budget: Budget;
  signal: AbortSignal;
  /** What starts the signalbox CLI, for helpers that run from a shell. */
  cli: string[];
}

const KEPT_TEXT = 200_000;

/** Carries out single attempts, with an agent or through the host, and journals how each ended. */
export class Exchange {
  readonly #parts: RunParts;
  readonly #pool: CheckoutPool;

  constructor(parts: RunParts) {
    this.#parts = parts;
    this.#pool = new CheckoutPool(parts.workspace);
  }

  /** Returns why the run has to stop, if it does. */
  async askAgent(agent: Agent, turn: Turn): Promise<RunStop | null> {
    const { workspace, budget, settings, signal } = this.#parts;
    const checkout = await this.#pool.take(turn.commit, turn.job.prepare);
    const agentJob = await this.#describe(turn, checkout.path, settings.backend === "command");
    // Making the checkout took time, in which the run may have stopped.
    const obstacle = budget.obstacle(turn.id);
    if (obstacle || signal.aborted) return obstacle;

    const started = performance.now();
    const { reply, timedOut } = await this.#askInTime(agent, turn.job, agentJob, checkout);
    const seconds = Math.round(performance.now() - started) / 1000;
    const { failure: fault } = reply;
    let stop: RunStop | null = null;
    let checked: CheckedReply;
    if (fault && timedOut) {
      checked = {
        result: { status: "timeout", problem: `it took longer than --job-timeout ${settings.jobTimeout}` },
      };
    } else if (fault && (signal.aborted || budget.refused.aborted)) {
      checked = { result: { status: "stopped", problem: "the run was stopped" } };
    } else if (fault?.kind === "fatal" || fault?.kind === "budget") {
      stop = fault.kind === "fatal" ? budget.refuse(fault.message) : budget.costReached();
      checked = { result: { status: "stopped", problem: fault.message } };
    } else {
      checked = await checkReply(turn.job, reply, checkout, workspace);
    }
    await this.#record(turn, agentJob, reply, checked.result, seconds);
    if (checked.pristine && !turn.job.prepare) this.#pool.giveBack(checkout);
    else workspace.discard(checkout);
    return stop;
  }

  /** The agent, and whatever its tools have started, end at the job's time limit or when the run stops. */
  async #askInTime(agent: Agent, job: Job<unknown>, agentJob: AgentJob, checkout: Checkout) {
    const { budget, settings } = this.#parts;
    const ending = new AbortController();
    const signal = AbortSignal.any([this.#parts.signal, budget.refused, ending.signal]);
    const workspace = this.#parts.workspace.until(signal);
    const tools = [
      ...(job.tools ?? []).map((tool) => ({ ...tool, call: (input: unknown) => tool.call(input, workspace) })),
      ...(job.shell ? [shellTool(workspace, checkout, agentJob.access === "read")] : []),
    ];
    const scratch = await mkdtemp(join(checkout.folder, "agent-"));
    const timer = setTimeout(() => ending.abort(), timerDelay(settings.jobTimeout));
    try {
      const reply = await agent.ask(agentJob, { signal, budgetUsd: budget.remainingUsd, scratch, tools });
      return { reply, timedOut: ending.signal.aborted };
    } finally {
      clearTimeout(timer);
      ending.abort();
    }
  }

  /** Leaves the job for the host. Its checkout is made when the host asks for the job, unless only we can prepare it. */
  async offerToHost(turn: Turn): Promise<void> {
    const folder = this.#files(turn).hostCheckout(turn.attempt);
    if (turn.job.prepare && !(await Checkout.open(folder))) {
      await new Checkout(folder, turn.commit).remove();
      await (await this.#parts.workspace.checkout(turn.commit, turn.job.prepare, folder)).seal();
    }
    await this.#describe(turn, join(folder, "tree"), true);
  }

  /** False when the host has not answered. */
  async takeSubmission(turn: Turn): Promise<boolean> {
    const files = this.#files(turn);
    const submission = await files.readSubmission(turn.attempt);
    const offer = submission && (await files.readOffer());
    if (!submission || !offer) return false;
    const reply: Reply =
      "text" in submission
        ? { text: submission.text, usage: UNKNOWN_USAGE }
        : { text: "", usage: UNKNOWN_USAGE, failure: failure("crashed", `the host gave up: ${submission.gave_up}`) };
    const checkout = await Checkout.open(files.hostCheckout(turn.attempt));
    const { result } = await checkReply(turn.job, reply, checkout, this.#parts.workspace);
    await this.#record(turn, offer.job, reply, result, null);
    await checkout?.remove();
    return true;
  }

  async #describe(turn: Turn, cwd: string, hasOwnShell: boolean): Promise<AgentJob> {
    const { run, cli, settings } = this.#parts;
    const { id, job, commit, attempt, correction } = turn;
    const toolCommand = hasOwnShell ? [...cli, "jobs", "call", run.id, id] : null;
    const agentJob = toAgentJob(job, { id, cwd, correction, toolCommand }, settings);
    const accepts = { ...z.toJSONSchema(job.role.answer, { io: "input" }) };
    const tool_contexts = Object.fromEntries((job.tools ?? []).map(({ name, context }) => [name, context ?? null]));
    await this.#files(turn).saveOffer({ attempt, commit, job: agentJob, accepts, tool_contexts });
    return agentJob;
  }

  async #record(turn: Turn, job: AgentJob, reply: Reply, result: AttemptResult, seconds: number | null): Promise<void> {
    const { usage } = reply;
    // Ctrl-C also ends a git that was inspecting the checkout, which is no fault of the job.
    if (result.status === "changed-checkout") this.#parts.signal.throwIfAborted();
    this.#parts.journal.append({ type: "attempt", id: turn.id, usage, ...result });
    await this.#files(turn).saveTranscript({
      job_id: turn.id,
      role: job.role,
      attempt: turn.attempt,
      model: job.model,
      effort: job.effort,
      status: result.status,
      problem: "problem" in result ? result.problem : null,
      seconds,
      usage,
      prompt: job.prompt,
      raw_answer: withoutSecrets(reply.text),
      log: withoutSecrets(reply.log ?? "").slice(-KEPT_TEXT),
    });
  }

  #files({ id }: Turn): JobFiles {
    return new JobFiles(this.#parts.run.folder, id);
  }
}
