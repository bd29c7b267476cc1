import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { type Git, GitError } from "./git.ts";

/** One long-lived git process that answers requests in order. Starting git for each of thousands costs too much. */
export class GitBatch {
  readonly #args: string[];
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #chunks: AsyncIterator<Buffer>;
  readonly #ended: Promise<unknown>;
  #unread: Buffer = Buffer.alloc(0);
  #stderr = "";
  #turn: Promise<unknown> = Promise.resolve();

  constructor(git: Git, args: string[]) {
    this.#args = args;
    this.#child = git.start(args);
    this.#chunks = this.#child.stdout[Symbol.asyncIterator]();
    this.#child.stderr.on("data", (chunk) => {
      this.#stderr = (this.#stderr + chunk).slice(-2000);
    });
    this.#ended = new Promise((resolve) => this.#child.on("close", resolve).on("error", resolve));
  }

  /** Sends at once. `readAnswer` runs after those of all earlier requests, and must consume its whole answer. */
  request<T>(lines: string, readAnswer: () => Promise<T>): Promise<T> {
    const { stdin } = this.#child;
    if (!stdin.writableCorked) {
      stdin.cork();
      setImmediate(() => stdin.uncork());
    }
    stdin.write(lines);
    const answer = this.#turn.then(readAnswer);
    this.#turn = answer.catch(() => {});
    return answer;
  }

  /** The bytes before `end`, which is consumed too. */
  async readUntil(end: string): Promise<Buffer> {
    const parts: Buffer[] = [];
    let index = this.#unread.indexOf(end);
    while (index < 0) {
      parts.push(this.#take(Math.max(0, this.#unread.length - end.length)));
      this.#unread = Buffer.concat([this.#unread, await this.#nextChunk()]);
      index = this.#unread.indexOf(end);
    }
    const last = this.#take(index + end.length).subarray(0, index);
    return parts.length > 0 ? Buffer.concat([...parts, last]) : last;
  }

  /** The next `length` bytes. With `keep` false they are passed over, and the result is empty. */
  async read(length: number, keep = true): Promise<Buffer> {
    if (length <= this.#unread.length) return this.#take(length).subarray(0, keep ? length : 0);
    const bytes = Buffer.allocUnsafe(keep ? length : 0);
    for (let done = 0; done < length; ) {
      if (this.#unread.length === 0) this.#unread = await this.#nextChunk();
      const part = this.#take(Math.min(length - done, this.#unread.length));
      if (keep) part.copy(bytes, done);
      done += part.length;
    }
    return bytes;
  }

  async close(): Promise<void> {
    this.#child.stdin.destroy();
    this.#child.stdout.destroy();
    this.#child.kill();
    await this.#ended;
  }

  #take(length: number): Buffer {
    const taken = this.#unread.subarray(0, length);
    this.#unread = this.#unread.subarray(length);
    return taken;
  }

  async #nextChunk(): Promise<Buffer> {
    const next = await this.#chunks.next();
    if (!next.done) return next.value;
    await this.#ended;
    throw new GitError(this.#args, this.#stderr || "it stopped without an answer");
  }
}
