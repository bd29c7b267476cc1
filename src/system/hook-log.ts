import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withoutSecrets } from "../text/redact.ts";
import { oneLine, truncate } from "../text/terminal.ts";
import { attempt, messageOf, SignalboxError } from "./errors.ts";
import { stateFolder } from "./state-folder.ts";

/** Something that kept `signalbox hook` from guarding. An agent would not show it, so `doctor` does. */
export interface HookFault {
  time: string;
  folder: string;
  message: string;
}

const KEPT = 100;

export function hookLogPath(): string {
  return join(stateFolder(), "hook.log");
}

/** Oldest first. */
export function readHookFaults(): HookFault[] {
  const log = attempt(() => readFileSync(hookLogPath(), "utf8")) ?? "";
  const rows = [...log.matchAll(/^(.*?)\t(.*?)\t(.*)$/gm)];
  return rows.map(([, time = "", folder = "", message = ""]) => ({ time, folder, message }));
}

/** Never throws. A fault that comes back at every tool call keeps one line, with its latest time. */
export function logHookFault(folder: string, error: unknown): void {
  const cause = error instanceof Error && !(error instanceof SignalboxError) ? (error.stack ?? error) : error;
  const message = truncate(oneLine(withoutSecrets(messageOf(cause))), 500);
  try {
    const others = readHookFaults().filter((fault) => fault.folder !== folder || fault.message !== message);
    const faults = [...others, { time: new Date().toISOString(), folder: oneLine(folder), message }].slice(-KEPT);
    const draft = `${hookLogPath()}.${process.pid}`;
    writeFileSync(draft, faults.map((fault) => `${fault.time}\t${fault.folder}\t${fault.message}\n`).join(""));
    renameSync(draft, hookLogPath());
  } catch {
    // With no state folder, the agent's debug output is the only place left.
    process.stderr.write(`signalbox: ${message}\n`);
  }
}
