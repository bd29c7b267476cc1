import { appendFileSync, closeSync, existsSync, fdatasyncSync, openSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import type { Usage } from "../agents/agent.ts";
import { parseJson } from "../project/data-file.ts";
import { remember } from "../system/collections.ts";
import { redactedJson } from "../text/redact.ts";
import type { Changes } from "./checkout.ts";
import { FORMAT_VERSION, requireKnownVersion, writeAtomically } from "./stored.ts";

export type FailureReason = "invalid" | "transient" | "timeout" | "crashed" | "changed-checkout";

/** How asking an agent once ended. A stopped attempt was cut short by the run, and only its cost counts. */
export type AttemptResult =
  | { status: "answered"; answer: unknown; changes: Changes | null }
  | { status: FailureReason | "stopped"; problem: string };

export type Attempt = AttemptResult & { usage: Usage };

/** Raise it in a release that rewords a prompt, since a job's key holds its prompt. */
const WORDING = 2;

type Entry =
  | { type: "journal"; version: number; wording?: number }
  | { type: "job"; id: string; role: string }
  | ({ type: "attempt"; id: string } & Attempt)
  | { type: "forgive" }
  | { type: "unconfined" }
  | { type: "intent"; key: string }
  | { type: "step"; key: string; value?: unknown };

export interface JobHistory {
  role: string;
  attempts: Attempt[];
  /** How many of the attempts came before the run was last told to try its failed jobs again. */
  forgiven: number;
}

/** What a run has done: one line of JSON for each event. Only the process that holds the run's lock appends to it. */
export class Journal {
  readonly jobs = new Map<string, JobHistory>();
  readonly intents = new Set<string>();
  readonly steps = new Map<string, unknown>();
  /** Some command of the run had no sandbox. */
  unconfined = false;
  readonly #path: string;
  readonly #entries: Entry[] = [];
  /** Where the last whole line ends, while a torn one follows it. */
  #tornAt: number | null = null;

  constructor(runFolder: string) {
    this.#path = join(runFolder, "journal.jsonl");
    const bytes = existsSync(this.#path) ? readFileSync(this.#path) : Buffer.alloc(0);
    const end = bytes.lastIndexOf("\n") + 1;
    if (end < bytes.length) this.#tornAt = end;
    for (const line of bytes.toString("utf8", 0, end).split("\n")) {
      // A damaged line costs only the work that it recorded.
      const entry = parseJson(line) as Entry | undefined;
      if (entry) this.#apply(entry);
    }
  }

  /** The run was begun by a release whose prompts were not ours. */
  get hasOtherWording(): boolean {
    const [first] = this.#entries;
    return first?.type === "journal" && first.wording !== WORDING;
  }

  /** The entry is on disk when this returns. */
  append(entry: Entry): void {
    if (this.#entries.length === 0 && entry.type !== "journal")
      this.append({ type: "journal", version: FORMAT_VERSION, wording: WORDING });
    if (this.#tornAt !== null) truncateSync(this.#path, this.#tornAt);
    this.#tornAt = null;
    const line = JSON.stringify(entry);
    const file = openSync(this.#path, "a", 0o600);
    try {
      appendFileSync(file, `${line}\n`);
      fdatasyncSync(file);
    } finally {
      closeSync(file);
    }
    // Read back from the line, so that a first run sees exactly what a replay will.
    this.#apply(JSON.parse(line));
  }

  /** A replay needs quotes and fixes exactly as they were given. Once there will be none, secrets go. */
  async redact(): Promise<void> {
    await writeAtomically(this.#path, this.#entries.map((entry) => `${redactedJson(entry)}\n`).join(""));
  }

  #apply(entry: Entry): void {
    this.#entries.push(entry);
    const history = (id: string, role: string) => remember(this.jobs, id, () => ({ role, attempts: [], forgiven: 0 }));
    if (entry.type === "journal") requireKnownVersion(this.#path, entry.version);
    else if (entry.type === "job") history(entry.id, entry.role);
    else if (entry.type === "attempt") history(entry.id, "unknown").attempts.push(entry);
    else if (entry.type === "intent") this.intents.add(entry.key);
    else if (entry.type === "step") this.steps.set(entry.key, entry.value);
    else if (entry.type === "unconfined") this.unconfined = true;
    else if (entry.type === "forgive") for (const job of this.jobs.values()) job.forgiven = job.attempts.length;
  }
}
