import { join } from "node:path";
import { z } from "zod";
import { type Agent, type AgentJob, type Reply, UNKNOWN_USAGE } from "../agents/agent.ts";
import { failure } from "../agents/failures.ts";
import { GitError } from "../git/git.ts";
import { timerDelay } from "../system/process.ts";
import { toAgentJob } from "./agent-job.ts";
import { readAnswer } from "./answer.ts";
import type { Budget, Stop } from "./budget.ts";
import { Checkout } from "./checkout.ts";
import type { Job } from "./job.ts";
import { CheckoutPool } from "./job-checkouts.ts";
import { JobFiles } from "./job-files.ts";
import type { Journal, Verdict } from "./journal.ts";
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
  async askAgent(agent: Agent, turn: Turn): Promise<Stop | null> {
    const { workspace, budget, settings, signal } = this.#parts;
    const { job } = turn;
    const checkout = await this.#pool.take(turn.commit, job.prepare);
    const agentJob = await this.#describe(turn, checkout.path, settings.backend === "command");
    const tools = (job.tools ?? []).map((tool) => ({ ...tool, call: (input: unknown) => tool.call(input, workspace) }));
    const ending = new AbortController();
    const cutShort = AbortSignal.any([signal, budget.refused, ending.signal]);
    const shell = job.shell ? [shellTool(workspace, checkout, agentJob.access === "read", cutShort)] : [];
    const obstacle = budget.obstacle(turn.id);
    if (obstacle || signal.aborted) return obstacle;

    const started = performance.now();
    const timer = setTimeout(() => ending.abort(), timerDelay(settings.jobTimeout));
    const options = { signal: cutShort, budgetUsd: budget.remainingUsd, tools: [...tools, ...shell] };
    const reply = await agent.ask(agentJob, options).finally(() => clearTimeout(timer));
    const seconds = Math.round(performance.now() - started) / 1000;
    const timedOut = ending.signal.aborted;
    ending.abort();

    let stop: Stop | null = null;
    let outcome: { verdict: Verdict; reusable?: boolean };
    if (reply.failure && timedOut) {
      const problem = `it took longer than --job-timeout ${settings.jobTimeout}`;
      outcome = { verdict: { status: "timeout", problem } };
    } else if (reply.failure && (signal.aborted || budget.refused.aborted)) {
      outcome = { verdict: { status: "stopped", problem: "the run was stopped" } };
    } else if (reply.failure?.kind === "fatal" || reply.failure?.kind === "budget") {
      stop = reply.failure.kind === "fatal" ? budget.refuse(reply.failure.message) : budget.costReached();
      outcome = { verdict: { status: "stopped", problem: reply.failure.message } };
    } else {
      outcome = await this.#judge(job, reply, checkout);
    }
    await this.#record(turn, agentJob, reply, outcome.verdict, seconds);
    if (outcome.reusable && !job.prepare) this.#pool.giveBack(checkout);
    else await checkout.remove();
    return stop;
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
    const { verdict } = await this.#judge(turn.job, reply, checkout);
    await this.#record(turn, offer.job, reply, verdict, null);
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

  async #judge(
    job: Job<unknown>,
    reply: Reply,
    checkout: Checkout | null,
  ): Promise<{ verdict: Verdict; reusable?: boolean }> {
    if (reply.failure) {
      const status = reply.failure.kind === "transient" ? "transient" : "crashed";
      return { verdict: { status, problem: reply.failure.message } };
    }
    try {
      const { changed = [], pristine: reusable = false } = (await checkout?.inspect()) ?? {};
      if (job.access !== "write" && changed.length > 0) {
        const files = changed.slice(0, 3).join(", ") + (changed.length > 3 ? ", …" : "");
        return {
          verdict: { status: "changed-checkout", problem: `it was to read only, and changed its checkout (${files})` },
        };
      }
      const reading = readAnswer(reply.text, job.role.answer);
      const problem = "problem" in reading ? reading.problem : await job.check?.(reading.answer);
      if (problem || "problem" in reading) return { verdict: { status: "invalid", problem: problem ?? "" }, reusable };
      const changes = checkout && changed.length > 0 ? await this.#parts.workspace.saveChanges(checkout) : null;
      return { verdict: { status: "answered", answer: reading.answer, changes }, reusable };
    } catch (error) {
      if (!(error instanceof GitError) || this.#parts.signal.aborted) throw error;
      return { verdict: { status: "changed-checkout", problem: `it left its checkout unreadable (${error.message})` } };
    }
  }

  async #record(turn: Turn, job: AgentJob, reply: Reply, verdict: Verdict, seconds: number | null): Promise<void> {
    const { usage } = reply;
    this.#parts.journal.append({ type: "attempt", id: turn.id, usage, ...verdict });
    await this.#files(turn).saveTranscript({
      job_id: turn.id,
      role: job.role,
      attempt: turn.attempt,
      model: job.model,
      effort: job.effort,
      status: verdict.status,
      problem: "problem" in verdict ? verdict.problem : null,
      seconds,
      usage,
      prompt: job.prompt,
      raw_answer: reply.text,
      log: (reply.log ?? "").slice(-KEPT_TEXT),
    });
  }

  #files({ id }: Turn): JobFiles {
    return new JobFiles(this.#parts.run.folder, id);
  }
}
