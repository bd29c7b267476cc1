import { randomBytes } from "node:crypto";
import { constants } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import pLimit, { type LimitFunction } from "p-limit";
import { Git } from "../git/git.ts";
import { remember } from "../system/collections.ts";
import { SignalboxError } from "../system/errors.ts";
import { type ProcessResult, shellCommand } from "../system/process.ts";
import { UnsafePathError } from "../system/safe-path.ts";
import { canFixPath, grantedBy, runSandboxed, runUnsandboxed, sandboxProblem } from "../system/sandbox.ts";
import type { Changes, Checkout, Provisions } from "./checkout.ts";
import { hostFolder } from "./job-files.ts";
import { DEFAULT_PROBE_TIMEOUT } from "./limits.ts";
import { RunObjects } from "./run-objects.ts";
import type { Settings } from "./settings.ts";

/** The part of a stored run that a workspace needs. */
interface Home {
  folder: string;
  record: { root: string; settings: Settings };
}

/** Makes a new checkout ready for commands, by linking, copying or installing dependencies. */
// biome-ignore lint/suspicious/noConfusingVoidType: a hook that provides nothing need not return
export type Prepare = (checkout: Checkout) => Promise<Provisions | void>;

export interface ExecOptions {
  /** By default, the run's `jobTimeout`. */
  timeoutSeconds?: number;
  /** The folder to start in, from the top of the checkout. */
  cwd?: string;
  /** For a set-up that has to download. */
  network?: boolean;
  readOnly?: boolean;
  env?: Record<string, string>;
  input?: string;
}

interface WorkspaceOptions {
  signal?: AbortSignal;
  /** Where checkouts are made. */
  folder?: string;
  /** Limits the commands that run at one time. */
  commands?: LimitFunction;
  /** The checkouts that are being made ahead or discarded. */
  background?: Promise<unknown>[];
  onUnconfined?(): void;
}

/** The checkouts of one run, and the commands that run in them. Nothing here is journalled: wrap it in `run.step`. */
export class Workspace {
  /** The top of the user's working tree. Commands cannot see it. */
  readonly root: string;
  readonly objects: RunObjects;
  readonly sandboxed: boolean;
  readonly #run: Home;
  readonly #folder: string;
  readonly #settings: Settings;
  readonly #signal: AbortSignal;
  readonly #commands: LimitFunction;
  readonly #onUnconfined?: () => void;
  readonly #spares = new Map<string, Promise<Checkout>[]>();
  readonly #background: Promise<unknown>[];
  #sandboxProblem?: Promise<string | null>;
  #ignoredFiles?: Promise<string[]>;

  constructor(run: Home, options: WorkspaceOptions = {}) {
    const { root, settings } = run.record;
    this.#run = run;
    this.#onUnconfined = options.onUnconfined;
    this.root = root;
    this.objects = new RunObjects(root, run.folder);
    this.sandboxed = settings.sandbox;
    this.#folder = options.folder ?? join(run.folder, "checkouts");
    this.#settings = settings;
    this.#signal = options.signal ?? new AbortController().signal;
    this.#commands = options.commands ?? pLimit(settings.concurrency);
    this.#background = options.background ?? [];
  }

  /** What decides how a command ends, apart from the command and the commit, as far as that can be known. */
  get circumstances(): unknown {
    return [this.root, this.sandboxed, this.#settings.copy, grantedBy(this.#settings.access ?? {})];
  }

  /** Seconds after which a probe's command is ended. */
  get probeTimeout(): number {
    return this.#settings.probeTimeout ?? DEFAULT_PROBE_TIMEOUT;
  }

  /** Commands see every prepared checkout at the same path. */
  get hasFixedPath(): boolean {
    return this.sandboxed && canFixPath();
  }

  /** A place that all the run's processes share. It outlives a pause, and goes when the run ends. */
  keptFolder(key: string): string {
    return join(hostFolder(this.#run.folder), key);
  }

  /** The same workspace, whose commands end with `signal`. */
  until(signal: AbortSignal): Workspace {
    const shared = {
      folder: this.#folder,
      commands: this.#commands,
      background: this.#background,
      onUnconfined: this.#onUnconfined,
    };
    return new Workspace(this.#run, { ...shared, signal: AbortSignal.any([this.#signal, signal]) });
  }

  /** A fresh checkout. It goes when the run ends or pauses, unless it is removed before. */
  async checkout(commit: string, prepare?: Prepare, folder?: string): Promise<Checkout> {
    this.#signal.throwIfAborted();
    const spare = folder ? undefined : this.#spares.get(commit)?.shift();
    const checkout = await (spare ?? this.objects.checkOut(commit, folder ?? this.#newFolder()));
    await this.#copyIgnoredFiles(checkout);
    checkout.provide((await prepare?.(checkout)) ?? {});
    return checkout;
  }

  /** Has `count` checkouts of the commit made ahead, while an agent works, so that the next callers need not wait. */
  reserve(commit: string, count: number): void {
    const spares = remember(this.#spares, commit, () => []);
    while (spares.length < count) {
      // One at a time, so as not to hold up the job that is starting.
      const spare = this.idle().then(() => this.objects.checkOut(commit, this.#newFolder()));
      // Whoever takes it hears of a failure.
      this.#background.push(spare.catch(() => {}));
      spares.push(spare);
    }
  }

  /** Removes a checkout while the run goes on. What that leaves goes when the run ends. */
  discard(checkout: Checkout): void {
    this.#background.push(checkout.remove().catch(() => {}));
  }

  /** Resolves when no checkout is being made ahead or discarded. */
  async idle(): Promise<void> {
    await Promise.all(this.#background);
  }

  /** Lends a fresh checkout for the length of `use`. */
  async withCheckout<T>(commit: string, use: (checkout: Checkout) => Promise<T>, prepare?: Prepare): Promise<T> {
    const checkout = await this.checkout(commit, prepare);
    try {
      return await use(checkout);
    } finally {
      await checkout.remove();
    }
  }

  /** What was edited in the checkout since it was made or sealed, as a commit. Null when nothing was. */
  saveChanges(checkout: Checkout): Promise<Changes | null> {
    return checkout.saveChanges(this.objects.directory);
  }

  /** Null when commands can run: the sandbox works, or the user turned it off. Else the cause and the remedy. */
  async sandboxProblem(): Promise<string | null> {
    if (!this.sandboxed) return null;
    this.#sandboxProblem ??= sandboxProblem();
    const problem = await this.#sandboxProblem;
    return (
      problem &&
      `This runs code that you did not write, which needs a sandbox. ${problem}, or pass --no-sandbox to run it unconfined.`
    );
  }

  /** Call this before paying for a job whose answer will have to be run. */
  async requireSandbox(): Promise<void> {
    const problem = await this.sandboxProblem();
    if (problem) throw new SignalboxError(problem);
  }

  /** Runs a program in the sandbox. A string is a shell line from config. Throws if the run is interrupted meanwhile. */
  async exec(
    checkout: Checkout,
    command: string | readonly string[],
    options: ExecOptions = {},
  ): Promise<ProcessResult> {
    await this.requireSandbox();
    if (!this.sandboxed) this.#onUnconfined?.();
    const { words, verbatim } =
      typeof command === "string" ? shellCommand(command) : { words: command, verbatim: false };
    const { readable = [], writable, env, movable } = checkout.provisions;
    const granted = grantedBy(this.#settings.access ?? {});
    const sandbox = {
      ...options,
      root: checkout.path,
      cwd: await checkout.resolve(options.cwd ?? "."),
      timeoutSeconds: options.timeoutSeconds ?? this.#settings.jobTimeout,
      hidden: [this.root],
      readable: [join(checkout.folder, "git"), ...(await this.objects.directories()), ...readable, ...granted.readable],
      writable,
      fixedPath: movable && this.hasFixedPath,
      verbatim,
      env: { ...env, ...granted.env, ...options.env },
      signal: this.#signal,
    };
    const result = await this.#commands(this.sandboxed ? runSandboxed : runUnsandboxed, words, sandbox);
    // Otherwise a step would record an interrupted test as a failed one.
    this.#signal.throwIfAborted();
    return result;
  }

  #newFolder(): string {
    return join(this.#folder, randomBytes(6).toString("hex"));
  }

  async #copyIgnoredFiles(checkout: Checkout): Promise<void> {
    if (this.#settings.copy.length === 0) return;
    this.#ignoredFiles ??= this.#listIgnoredFiles();
    for (const path of await this.#ignoredFiles) {
      try {
        const options = { recursive: true, force: false, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
        await cp(join(this.root, path), await checkout.resolve(path), options);
      } catch (error) {
        // The commit has a link where the working tree has a folder. Following it would write outside.
        if (!(error instanceof UnsafePathError)) throw error;
      }
    }
  }

  #listIgnoredFiles(): Promise<string[]> {
    const globs = this.#settings.copy.map((glob) => glob.replace(/^\.?\/|\/$/g, ""));
    const pathspecs = globs.flatMap((glob) => [`:(glob)${glob}`, `:(glob)${glob}/**`]);
    const git = new Git(this.root, { GIT_LITERAL_PATHSPECS: "0" });
    return git.records(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", ...pathspecs]);
  }
}
