import type { AgentOptions } from "../runs/options.ts";
import type { RunEvent } from "../runs/progress.ts";
import type { RunOptions } from "../runs/start.ts";
import { type RunEnd, unfinished } from "../runs/workflow.ts";
import type { Outcome } from "../system/outcome.ts";

type End = RunEnd<Outcome>;
type Listener = (event: RunEvent) => void;

interface LiveRun {
  /** Never settles for a run that fails before it has an id. */
  id: Promise<string>;
  end: Promise<End>;
  interruption: AbortController;
  listeners: Set<Listener>;
}

export interface Waiting {
  seconds: number;
  /** Interrupts the run. */
  signal: AbortSignal;
  onProgress: Listener;
}

/** Stored with each run that a server starts. No other run is resumed, since it might write to GitHub. */
export const STARTED_BY_MCP = { started_by: "mcp" };

/** The runs that this server is driving. They outlive the calls that start them, since clients limit a call's time. */
export class LiveRuns {
  readonly #options: AgentOptions;
  readonly #byId = new Map<string, LiveRun>();
  readonly #all = new Set<LiveRun>();

  constructor(options: AgentOptions) {
    this.#options = options;
  }

  /** Begins the work, and tells how it stands when it ends or the wait is over. */
  drive(work: (options: RunOptions) => Promise<End>, waiting: Waiting): Promise<End> {
    const interruption = new AbortController();
    const listeners = new Set<Listener>();
    let named: (id: string) => void;
    const id = new Promise<string>((resolve) => (named = resolve));
    const onProgress = (event: RunEvent) => {
      if (event.type === "started") this.#byId.set(event.progress.run_id, run);
      named(event.progress.run_id);
      for (const listener of listeners) listener(event);
    };
    const options = { ...this.#options, presentation: STARTED_BY_MCP, signal: interruption.signal, onProgress };
    const run: LiveRun = { id, end: work(options), interruption, listeners };
    this.#all.add(run);
    // A result or an error is kept until a call has seen it. A run that only paused is resumed afresh, with the latest answers.
    run.end
      .then((end) => end.status === "finished" || this.#forget(run))
      .catch(() => {})
      .then(() => this.#all.delete(run));
    return this.#wait(run, waiting);
  }

  /** Waits again for a run that an earlier call left running. Null when there is none. */
  rejoin(runId: string, waiting: Waiting): Promise<End> | null {
    const run = this.#byId.get(runId);
    return run ? this.#wait(run, waiting) : null;
  }

  /** Interrupts every run, and returns when each has stored that. */
  async close(): Promise<void> {
    for (const { interruption } of this.#all) interruption.abort();
    await Promise.allSettled([...this.#all].map(({ end }) => end));
  }

  async #wait(run: LiveRun, { seconds, signal, onProgress }: Waiting): Promise<End> {
    const interrupt = () => run.interruption.abort();
    let timer: NodeJS.Timeout | undefined;
    let isCollected = true;
    const timeUp = new Promise((resolve) => (timer = setTimeout(resolve, seconds * 1000)));
    const stillRunning = timeUp.then(() => run.id).then((id) => unfinished(id, "running"));
    if (signal.aborted) interrupt();
    signal.addEventListener("abort", interrupt);
    run.listeners.add(onProgress);
    try {
      const end = await Promise.race([run.end, stillRunning]);
      isCollected = end.status !== "running";
      return end;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", interrupt);
      run.listeners.delete(onProgress);
      if (isCollected) this.#forget(run);
    }
  }

  #forget(run: LiveRun): void {
    for (const [id, known] of this.#byId) if (known === run) this.#byId.delete(id);
  }
}
