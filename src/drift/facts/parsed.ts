import { availableParallelism } from "node:os";
import type { Worker } from "node:worker_threads";
import { nextTurn } from "../../system/turns.ts";
import type { Fact } from "./facts.ts";
import { type Job, PARSERS } from "./parsers.ts";

/** In characters. A run that parses less is over before a thread has paid for its start. */
const WORTH_A_THREAD = 400_000;
/** In characters: enough to keep the thread busy while this one parses a file of its own. */
const MOST_WAITING = 250_000;
/** Little outlives a job, so a small young generation costs no time and saves memory. */
const THREAD_OPTIONS = { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 8 } };
const IDLE_MS = 5000;

/** A thread that parses, and ends when it has had nothing to do for a while. */
class Helper {
  /** The characters that it has been given and not yet parsed. */
  waiting = 0;
  hasEnded = false;
  readonly #thread: Promise<Worker>;
  readonly #answers = new Map<number, (json: string | null) => void>();
  #jobs = 0;
  #idle: NodeJS.Timeout | undefined;

  constructor() {
    this.#thread = import("node:worker_threads").then(({ Worker }) =>
      new Worker(new URL("./parsing-thread.js", import.meta.url), THREAD_OPTIONS)
        .on("message", ({ number, json }) => this.#answers.get(number)?.(json))
        .on("error", () => this.#end())
        .on("exit", () => this.#end()),
    );
  }

  /** The result as JSON, or null when the thread ended without one. */
  async run(job: Omit<Job, "number">): Promise<string | null> {
    const number = this.#jobs++;
    const answer = new Promise<string | null>((resolve) => this.#answers.set(number, resolve));
    this.waiting += job.text.length;
    clearTimeout(this.#idle);
    const thread = await this.#thread.catch(() => this.#end());
    thread?.ref();
    thread?.postMessage({ ...job, number });
    const json = await answer;
    this.#answers.delete(number);
    this.waiting -= job.text.length;
    if (this.#answers.size === 0) {
      thread?.unref();
      this.#idle = setTimeout(() => retire(thread), IDLE_MS).unref();
    }
    return json;
  }

  #end(): undefined {
    this.hasEnded = true;
    for (const resolve of this.#answers.values()) resolve(null);
  }
}

let helper: Helper | undefined;
let characters = 0;

/** Frees its memory, for a process that lives on. */
function retire(thread: Worker | undefined): void {
  [helper, characters] = [undefined, 0];
  thread?.terminate();
}

/** Starts the thread ahead of need, and has it load the grammar of such a file. */
export function expectParsing(path: string): void {
  if (helper || availableParallelism() === 1) return;
  helper = new Helper();
  helper.run({ parser: "offers", text: "", path });
}

/** A fact that is made on a second thread while that has room, and else on this one. */
function onEitherThread<T>(parser: Job["parser"], make: (text: string, path: string) => Promise<T>): Fact<T> {
  return {
    name: parser,
    async make(text, path) {
      characters += text.length;
      if (characters > WORTH_A_THREAD && availableParallelism() > 1) helper ??= new Helper();
      // Its answers come in between the turns.
      if (helper && helper.waiting > MOST_WAITING) await nextTurn();
      const hasRoom = helper && !helper.hasEnded && helper.waiting <= MOST_WAITING;
      const json = hasRoom && (await helper?.run({ parser, text, path }));
      return json ? JSON.parse(json) : make(text, path);
    },
  };
}

export const OFFERS = onEitherThread("offers", PARSERS.offers);
export const DEFINITIONS = onEitherThread("definitions", PARSERS.definitions);
