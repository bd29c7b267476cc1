import { homedir, tmpdir, userInfo } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { unique } from "./collections.ts";
import { attempt } from "./errors.ts";
import { findExecutable, pathFolders } from "./executables.ts";
import { isInside } from "./files.ts";
import { withScratchFolder } from "./folders.ts";
import type { ProcessResult } from "./process.ts";
import { runProcess } from "./process.ts";
import type { Confinement } from "./sandbox-platforms.ts";
import { bubblewrapArguments, seatbeltArguments } from "./sandbox-platforms.ts";
import { knownStateFolders, realPathOrNull, userConfigFolder } from "./state-folder.ts";
import { toolchainPaths, toolchainRoots } from "./toolchains.ts";

export interface SandboxOptions {
  /** The one folder that the command can write. It must be a real path. */
  root: string;
  /** Where the command starts, if not in `root`. */
  cwd?: string;
  timeoutSeconds: number;
  readOnly?: boolean;
  /** For a set-up that has to download. */
  network?: boolean;
  /** Folders to hide, beside HOME, `/run`, the temporary folders and our state. */
  hidden?: string[];
  /** Paths inside hidden folders that the command may read. */
  readable?: string[];
  /** Folders outside `root` that it may write. They must be real paths. */
  writable?: string[];
  /** Shows `root` at one path, whichever checkout it is. Needs `canFixPath`. */
  fixedPath?: boolean;
  verbatim?: boolean;
  /** Added to the cleared environment. */
  env?: Record<string, string>;
  input?: string;
  signal?: AbortSignal;
}

const KEPT_VARIABLES = /^(LANG|LC_\w+|TZ|SYSTEMROOT|COMSPEC|PATHEXT)$/i;
const NETWORK_VARIABLES =
  /^((https?|all|no)_proxy|npm_config_registry|(PIP|UV)_INDEX_URL|GOPROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|REQUESTS_CA_BUNDLE)$/i;
const SHARED_FOLDERS = ["/run", "/var/run", "/tmp", "/var/tmp"];

/** Compilers' caches go by a file's path, and many builds fail on a path with a space. */
const FIXED_PATH = "/run/signalbox/tree";

export function canFixPath(): boolean {
  return process.platform === "linux" && realPathOrNull("/run") === "/run";
}

/** Runs code that the user did not write. Call `sandboxProblem` first: a sandbox that cannot start exits 1. */
export function runSandboxed(command: readonly string[], options: SandboxOptions): Promise<ProcessResult> {
  const { root } = options;
  const onLinux = process.platform === "linux";
  const seenAs = options.fixedPath ? FIXED_PATH : root;
  const inside = (text: string) => text.replaceAll(root, seenAs);
  const run = async (scratch: string) => {
    const confinement = { ...confine(options, scratch), alias: options.fixedPath ? FIXED_PATH : undefined };
    const sandbox = onLinux
      ? [findExecutable("bwrap")?.path ?? "bwrap", ...bubblewrapArguments(confinement)]
      : ["/usr/bin/sandbox-exec", ...seatbeltArguments(confinement)];
    // On Linux the hidden HOME and /tmp are empty private mounts, which go with the command.
    const home = confinement.hidden.find((folder) => folder === realPathOrNull(homedir())) ?? "/tmp";
    const variables = onLinux ? environment(options, home, "/tmp") : environment(options, scratch, scratch);
    const env = Object.fromEntries(Object.entries(variables).map(([name, value = ""]) => [name, inside(value)]));
    // The shell changes folder inside the sandbox, and exits 127 for a missing program on every platform.
    const start = ["/bin/sh", "-c", 'cd "$1" && shift && exec "$@"', "sh", options.cwd ?? root];
    const result = await runProcess([...sandbox, ...[...start, ...command].map(inside)], {
      ...options,
      cwd: root,
      env,
    });
    return {
      ...result,
      stdout: result.stdout.replaceAll(seenAs, () => root),
      stderr: result.stderr.replaceAll(seenAs, () => root),
    };
  };
  // A socket's path has at most 104 bytes on macOS, and the usual temporary folder there takes over half of them.
  return withScratchFolder(run, onLinux ? undefined : "/tmp");
}

/** For `--no-sandbox`: only the cleared environment, the empty HOME and the time limit are left. */
export function runUnsandboxed(command: readonly string[], options: SandboxOptions): Promise<ProcessResult> {
  return withScratchFolder((scratch) => {
    const words =
      process.env.CODEX_SANDBOX_NETWORK_DISABLED && process.platform === "linux"
        ? throughPipes(command, scratch)
        : command;
    return runProcess(words, {
      ...options,
      cwd: options.cwd ?? options.root,
      env: environment(options, scratch, scratch),
    });
  });
}

/** Node gives a child sockets for its streams. Codex's sandbox forbids asking what they are, so a Node child prints nothing. */
function throughPipes(command: readonly string[], scratch: string): string[] {
  const script = '{ { cat | "$@"; echo $? >"$CODE"; } 2>&1 >&3 | cat >&2; } 3>&1 | cat; exit "$(cat "$CODE")"';
  return ["/bin/sh", "-c", `CODE=$1; shift; ${script}`, "sh", join(scratch, "exit-code"), ...command];
}

/** Tries the sandbox. Null when it works, else the cause and what would mend it. */
export async function sandboxProblem(): Promise<string | null> {
  const onLinux = process.platform === "linux";
  if (!onLinux && process.platform !== "darwin") return `There is none for ${process.platform}. Use WSL 2`;
  if (onLinux && !findExecutable("bwrap")) return "bubblewrap was not found. Install it (apt install bubblewrap)";
  const trial = await withScratchFolder((root) => runSandboxed(["/bin/sh", "-c", ":"], { root, timeoutSeconds: 30 }));
  if (trial.code === 0) return null;
  const remedy = onLinux ? "Allow unprivileged user namespaces, or leave" : "Leave";
  return `It does not start (${trial.stderr.trim() || trial.status}). ${remedy} the sandbox or container that this runs in`;
}

function confine(options: SandboxOptions, scratch: string): Confinement {
  const personal = [...homeFolders(), userConfigFolder(), ...knownStateFolders(), ...(options.hidden ?? [])];
  const hidden = realPaths([...SHARED_FOLDERS, tmpdir(), ...personal]).filter((folder) => folder !== dirname(folder));
  // The user's working tree may be on PATH, through node_modules/.bin or a virtual environment.
  const callerHides = (path: string) => options.hidden?.some((folder) => isInside(folder, path));
  const toolchains = toolchainPaths(homedir()).filter((path) => !callerHides(path) || isInside(path, process.execPath));
  const resolver = options.network ? realPaths(["/etc/resolv.conf"]) : [];
  const wanted = [...toolchains, ...resolver, ...(options.readable ?? [])].flatMap((path) => {
    const real = realPathOrNull(path);
    return real && !hidden.includes(real) ? [path, real] : [];
  });
  const nearestHider = (path: string) =>
    hidden.filter((folder) => isInside(folder, path)).sort((a, b) => b.length - a.length)[0];
  const needed = unique(wanted).filter(nearestHider);
  const shownByParent = (path: string) =>
    needed.some((other) => other !== path && isInside(other, path) && nearestHider(other) === nearestHider(path));
  const readable = needed.filter((path) => !shownByParent(path));
  const { root: cwd, readOnly, network = false, writable: alsoWritable } = options;
  return { cwd, writable: !readOnly, network, hidden, readable, alsoWritable, scratch };
}

/** HOME may point somewhere else than the account's own folder, and both hold credentials. */
function homeFolders(): string[] {
  return [homedir(), attempt(() => userInfo())?.homedir ?? homedir()];
}

function realPaths(paths: string[]): string[] {
  return unique(paths.flatMap((path) => realPathOrNull(path) ?? []));
}

function environment(options: SandboxOptions, home: string, temporary: string): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(
    ([name, value = ""]) =>
      KEPT_VARIABLES.test(name) || (options.network && NETWORK_VARIABLES.test(name) && !value.includes("@")),
  );
  return {
    ...Object.fromEntries(kept),
    ...toolchainRoots(homedir()),
    PATH: pathFolders().join(delimiter),
    HOME: home,
    TMPDIR: temporary,
    CI: "true",
    NO_COLOR: "1",
    ...options.env,
  };
}

/** What the user's own config adds to the sandbox. */
export interface SandboxAccess {
  /** `NAME` passes our own value on, and `NAME=value` sets one. */
  variables?: string[] | null | undefined;
  /** Absolute, or from `~`. */
  readable?: string[] | null | undefined;
}

/** The values are read as each command starts, so that no run stores them. */
export function grantedBy({ variables, readable }: SandboxAccess): { env: Record<string, string>; readable: string[] } {
  const pairs = (variables ?? []).flatMap((variable) => {
    const [, name = "", value = process.env[name]] = /^([^=]*)(?:=(.*))?$/s.exec(variable) ?? [];
    return value === undefined ? [] : [[name, value]];
  });
  return {
    env: Object.fromEntries(pairs),
    readable: (readable ?? []).map((path) => (path.startsWith("~") ? join(homedir(), path.slice(1)) : path)),
  };
}
