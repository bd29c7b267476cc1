import { accessSync, constants, lstatSync, mkdirSync, realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { attempt, messageOf, SignalboxError } from "./errors.ts";

/** The real path of the folder for runs, checkouts and caches. It is created if need be. */
export function stateFolder(): string {
  const chosen = process.env.SIGNALBOX_HOME;
  try {
    return prepare(chosen ? resolve(chosen) : platformFolder());
  } catch (error) {
    if (!chosen) return prepareFallback();
    throw new SignalboxError(`Cannot write to SIGNALBOX_HOME (${messageOf(error)}). Set it to a writable folder.`, {
      cause: error,
    });
  }
}

/** A folder for what can be made again. It may not exist yet. */
export function cacheFolder(...names: string[]): string {
  return join(stateFolder(), "cache", ...names);
}

/** Every folder that may hold state, since a run that began inside an agent's sandbox is read outside it too. */
export function knownStateFolders(): string[] {
  const chosen = process.env.SIGNALBOX_HOME;
  const candidates = chosen
    ? [resolve(chosen)]
    : [platformFolder(), formerFolder(), ...[fallbackFolder()].filter(isPrivate)];
  return candidates.flatMap((folder) => realPathOrNull(folder) ?? []);
}

/** The folder of the user's own config, which no repository can change. */
export function userConfigFolder(): string {
  const base = process.platform === "win32" ? process.env.APPDATA : undefined;
  return join(absolute(process.env.XDG_CONFIG_HOME) ?? base ?? join(homedir(), ".config"), "signalbox");
}

export function realPathOrNull(path: string): string | null {
  return attempt(() => realpathSync.native(path)) ?? null;
}

function platformFolder(): string {
  const { XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  const chosen = absolute(XDG_STATE_HOME) ?? (process.platform === "win32" ? LOCALAPPDATA : undefined);
  // Not "Application Support" on macOS: checkouts lie here, and many builds fail on a path with a space.
  return join(chosen ?? join(homedir(), ".local/state"), "signalbox");
}

/** Where release 0.1 kept its runs on macOS. */
function formerFolder(): string {
  return join(homedir(), "Library/Application Support/signalbox");
}

function absolute(path: string | undefined): string | undefined {
  return path && isAbsolute(path) ? path : undefined;
}

function fallbackFolder(): string {
  return join(tmpdir(), `signalbox-state-${process.getuid?.() ?? "user"}`);
}

function prepare(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  accessSync(folder, constants.W_OK);
  return realpathSync.native(folder);
}

function prepareFallback(): string {
  const folder = fallbackFolder();
  const path = attempt(() => prepare(folder));
  if (path && attempt(() => isPrivate(folder))) return path;
  throw new SignalboxError(
    `${platformFolder()} is not writable, and ${folder} cannot be kept private. Set SIGNALBOX_HOME to a writable folder.`,
  );
}

/** The name in the shared temporary folder is predictable, so another user may have taken it first. */
function isPrivate(folder: string): boolean {
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return false;
  return !process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o077) === 0);
}
