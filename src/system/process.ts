import { randomUUID } from "node:crypto";
import spawn from "cross-spawn";
import { messageOf } from "./errors.ts";
import { programPath } from "./executables.ts";
import { guardGroup, killTree, TREE_MARK } from "./process-tree.ts";

export interface ProcessOptions {
  cwd: string;
  /** The whole environment; by default, ours. */
  env?: NodeJS.ProcessEnv;
  input?: string;
  timeoutSeconds?: number;
  signal?: AbortSignal;
  /** How much of each stream is kept: its start and its end. 1 MB by default. */
  maxOutputBytes?: number;
  /** Abort a program whose `stdout` no longer fits. */
  abortWhenTruncated?: boolean;
  /** Spares what the program leaves running when it exits by itself, such as a service that it was asked to start. */
  keepChildren?: boolean;
  /** On Windows, the words are joined with no quoting. */
  verbatim?: boolean;
}

export interface ProcessResult {
  /** With "unstartable", `stderr` says why. */
  status: "exited" | "timeout" | "aborted" | "unstartable";
  /** Null unless the program chose its own exit code. */
  code: number | null;
  stdout: string;
  stderr: string;
  /** The middle of `stdout` was left out. */
  truncated: boolean;
}

/** How long to wait for the last output when something that escaped the tree still holds a pipe open. */
const PIPE_GRACE_MS = 1000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A delay for `setTimeout`, which would fire at once if given more than it can count. */
export function timerDelay(seconds: number): number {
  return Math.min(Math.ceil(seconds * 1000), LONGEST_TIMER_MS);
}

/** How to run a shell line. cmd.exe does not read Node's quoting, so it gets the line as it is, in one pair of quotes. */
export function shellCommand(line: string, platform = process.platform): { words: string[]; verbatim: boolean } {
  const verbatim = platform === "win32";
  return { words: verbatim ? ["cmd.exe", "/d", "/s", "/c", `"${line}"`] : ["/bin/sh", "-c", line], verbatim };
}

/** Runs a program with no shell. Never throws, and nothing that the program started outlives the call. */
export async function runProcess(command: readonly string[], options: ProcessOptions): Promise<ProcessResult> {
  const nothing = { code: null, stdout: "", stderr: "", truncated: false };
  if (options.signal?.aborted) return { ...nothing, status: "aborted" };
  try {
    return await supervise(command, options);
  } catch (error) {
    return { ...nothing, status: "unstartable", stderr: messageOf(error) };
  }
}

function supervise([program = "", ...args]: readonly string[], options: ProcessOptions): Promise<ProcessResult> {
  const { cwd, signal, timeoutSeconds, maxOutputBytes = 1_000_000 } = options;
  return new Promise((resolve, reject) => {
    const mark = randomUUID();
    const env = { ...(options.env ?? process.env), PWD: cwd, [TREE_MARK]: mark };
    const onWindows = process.platform === "win32";
    const file = onWindows ? programPath(program, options.env?.PATH) : program;
    const windows = { windowsHide: true, windowsVerbatimArguments: options.verbatim };
    const child = spawn(file, args, { cwd, env, detached: !onWindows, ...windows });
    child.on("error", reject);
    const { pid } = child;
    if (pid === undefined) return;

    const dismissGuard = guardGroup(pid);
    const stdout = new Capture(maxOutputBytes);
    const stderr = new Capture(maxOutputBytes);
    child.stdout?.on("data", (chunk) => stdout.add(chunk));
    child.stderr?.on("data", (chunk) => stderr.add(chunk));
    child.stdin?.on("error", () => {}).end(options.input);

    let status: ProcessResult["status"] = "exited";
    const stop = (reason: typeof status) => {
      status = reason;
      killTree(pid, mark, true);
    };
    const abort = () => stop("aborted");
    signal?.addEventListener("abort", abort);
    child.stdout?.on("data", () => {
      if (options.abortWhenTruncated && stdout.dropped > 0 && status === "exited" && child.exitCode === null) abort();
    });
    let timer = timeoutSeconds === undefined ? undefined : setTimeout(stop, timerDelay(timeoutSeconds), "timeout");

    child.on("exit", () => {
      signal?.removeEventListener("abort", abort);
      clearTimeout(timer);
      if (!options.keepChildren) killTree(pid, mark, false);
      dismissGuard();
      timer = setTimeout(() => {
        child.stdout?.destroy();
        child.stderr?.destroy();
      }, PIPE_GRACE_MS);
    });
    child.on("close", (code) => {
      clearTimeout(timer);
      const output = { stdout: stdout.text(), stderr: stderr.text(), truncated: stdout.dropped > 0 };
      resolve({ status, code: status === "exited" ? code : null, ...output });
    });
  });
}

/** Keeps the first and last bytes of a stream, where a program says what it does and how it ended. */
class Capture {
  dropped = 0;
  readonly #half: number;
  readonly #head: Buffer[] = [];
  readonly #tail: Buffer[] = [];
  #headBytes = 0;
  #tailBytes = 0;

  constructor(limit: number) {
    this.#half = Math.ceil(limit / 2);
  }

  add(chunk: Buffer): void {
    const forHead = chunk.subarray(0, this.#half - this.#headBytes);
    if (forHead.length > 0) this.#head.push(forHead);
    this.#headBytes += forHead.length;
    this.#tail.push(chunk.subarray(forHead.length));
    this.#tailBytes += chunk.length - forHead.length;
    while (this.#tailBytes > this.#half) {
      const oldest = this.#tail.shift() as Buffer;
      const excess = Math.min(oldest.length, this.#tailBytes - this.#half);
      if (excess < oldest.length) this.#tail.unshift(oldest.subarray(excess));
      this.#tailBytes -= excess;
      this.dropped += excess;
    }
  }

  text(): string {
    const gap = this.dropped > 0 ? [Buffer.from(`\n[${this.dropped} bytes left out]\n`)] : [];
    return Buffer.concat([...this.#head, ...gap, ...this.#tail]).toString();
  }
}
