import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { hasCode, SignalboxError } from "../system/errors.ts";
import { replaceFile } from "../system/files.ts";
import { redactedJson } from "../text/redact.ts";

/** The version of every file in a run's folder. */
export const FORMAT_VERSION = 1;

export function requireKnownVersion(path: string, version: unknown): void {
  if (version === FORMAT_VERSION) return;
  throw new SignalboxError(
    `${path} has format version ${version}, and this signalbox reads version ${FORMAT_VERSION}. Use the release that wrote it, or start a new run.`,
  );
}

export async function writeAtomically(path: string, content: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await replaceFile(path, content, 0o600);
}

/** Secrets are redacted unless the value is `exact`: one that a resumed run computes with. */
export function writeStored(path: string, value: object, { exact = false } = {}): Promise<void> {
  const versioned = { version: FORMAT_VERSION, ...value };
  return writeAtomically(path, `${exact ? JSON.stringify(versioned, null, 2) : redactedJson(versioned, 2)}\n`);
}

/** Null when there is no such file. */
export async function readStored<T>(path: string): Promise<T | null> {
  try {
    const { version, ...value } = JSON.parse(await readFile(path, "utf8"));
    requireKnownVersion(path, version);
    return value;
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return null;
    if (error instanceof SyntaxError) throw new SignalboxError(`${path} is damaged. Start a new run.`);
    throw error;
  }
}
