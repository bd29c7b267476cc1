import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { hasCode, SignalboxError } from "../system/errors.ts";
import { programPath } from "../system/executables.ts";

/** Set by git for its hooks and aliases. They would point our calls at another repository, or change their output. */
const INHERITED_SETTINGS =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|OBJECT_DIRECTORY|EXTERNAL_DIFF|DIFF_OPTS|FLUSH|\w+_PATHSPECS)$/;

const FIXED_ENVIRONMENT = {
  GIT_OPTIONAL_LOCKS: "0",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_TERMINAL_PROMPT: "0",
  LC_ALL: "C",
};

const FIXED_CONFIG = [
  "core.fsmonitor=false",
  "core.hooksPath=/dev/null",
  "core.quotePath=false",
  "color.ui=false",
  "log.showSignature=false",
  "i18n.logOutputEncoding=UTF-8",
].flatMap((setting) => ["-c", setting]);

export class GitError extends SignalboxError {
  override name = "GitError";
  readonly stderr: string;

  constructor(args: readonly string[], stderr: string) {
    const lines = stderr.trim().split("\n");
    super(`git ${args[0]} failed: ${lines.find((line) => line.startsWith("fatal:")) ?? lines.at(-1)}`);
    this.stderr = stderr;
  }
}

/** Runs git in one folder with no shell, no hooks, and none of the user's settings that change its output. */
export class Git {
  readonly cwd: string;
  readonly #environment: Record<string, string>;

  constructor(cwd: string, environment: Record<string, string> = {}) {
    this.cwd = cwd;
    this.#environment = environment;
  }

  with(environment: Record<string, string>): Git {
    return new Git(this.cwd, { ...this.#environment, ...environment });
  }

  start(args: readonly string[]): ChildProcessWithoutNullStreams {
    const child = spawn(programPath("git"), [...FIXED_CONFIG, ...args], this.#options());
    // A git that stops early closes its input; its exit code and message tell why.
    child.stdin.on("error", () => {});
    return child;
  }

  /** Standard output, untrimmed. Throws `GitError` unless git exits 0. */
  run(args: readonly string[], input?: string | Buffer): Promise<string> {
    return new Promise((resolve, reject) => {
      const child = this.start(args);
      const stdout: Buffer[] = [];
      const stderr: Buffer[] = [];
      child.stdout.on("data", (chunk) => stdout.push(chunk));
      child.stderr.on("data", (chunk) => stderr.push(chunk));
      child.on("error", (error) => reject(hasCode(error, "ENOENT") ? gitMissing(error) : error));
      child.on("close", (code) => {
        if (code === 0) resolve(Buffer.concat(stdout).toString());
        else reject(new GitError(args, Buffer.concat(stderr).toString()));
      });
      child.stdin.end(input);
    });
  }

  /** Trimmed output, or null when git says no. For questions whose "no" is an exit code. */
  async ask(args: readonly string[]): Promise<string | null> {
    try {
      return (await this.run(args)).trim();
    } catch (error) {
      if (error instanceof GitError) return null;
      throw error;
    }
  }

  /** The records of a command that was given `-z`. */
  async records(args: readonly string[], input?: string): Promise<string[]> {
    return (await this.run(args, input)).split("\0").slice(0, -1);
  }

  #options() {
    const inherited = Object.entries(process.env).filter(([name]) => !INHERITED_SETTINGS.test(name));
    const env = { ...Object.fromEntries(inherited), ...FIXED_ENVIRONMENT, ...this.#environment };
    return { cwd: this.cwd, env, windowsHide: true };
  }
}

function gitMissing(cause: Error): SignalboxError {
  return new SignalboxError("git was not found. Install git and put it on PATH.", { cause });
}
