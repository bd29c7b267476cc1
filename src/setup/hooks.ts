import { rm, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { asRecord, isRecord, parseJsonFile } from "../project/data-file.ts";
import { messageOf, SignalboxError } from "../system/errors.ts";
import { findExecutable } from "../system/executables.ts";
import { readInside, writeInside } from "../system/files.ts";
import { hookLogPath, readHookFaults } from "../system/hook-log.ts";
import { decodeExactly, detectEncoding, encode } from "../text/decode.ts";
import { count } from "../text/terminal.ts";
import { type Checkup, ok, skipped, warning } from "./checkup.ts";
import { createFile, exists, requireRoom } from "./new-file.ts";

interface HookHost {
  path: string;
  events: string[];
  /** How its shell names the top of the project, since a hook starts wherever the agent is. */
  top: string;
}

const EVENTS = ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"];

export const HOOK_HOSTS: HookHost[] = [
  { path: ".claude/settings.json", events: [...EVENTS, "PostToolUseFailure"], top: "$CLAUDE_PROJECT_DIR" },
  { path: ".codex/hooks.json", events: EVENTS, top: "$(git rev-parse --show-toplevel)" },
];

const INSTALLED = "node_modules/signalbox/dist/cli.js";
/** Also as a user may have respelled it, behind `npx` or by its path. A line that does more than this is the user's. */
const OURS = /^[^;&|]*\bsignalbox(@\S+|\.cmd|[/\\]dist[/\\]cli\.js)?["']? hook\s*$/;
const TIMEOUT_SECONDS = 60;
const SHOWN_DAYS = 7;
const REMEDY = "Correct the file, and run this again.";

type HookChange = "created" | "updated" | "removed" | "unchanged";

/** Adds the hook to an agent's project settings, or takes it out. Every other byte of the file's content stays. */
export async function setHook(root: string, host: HookHost, isWanted: boolean, dryRun: boolean): Promise<HookChange> {
  const bytes = await readInside(root, host.path);
  const encoding = (bytes && detectEncoding(bytes)) ?? "utf8";
  const saved = bytes ? decodeExactly(bytes, encoding) : "";
  const before = saved.trim() ? saved : "{}\n";
  await requireSettings(host.path, before);
  const after = isWanted ? await withHook(before, host, await commandFor(root, host)) : await withoutHook(before);
  if (after === before) return "unchanged";
  if (!bytes) {
    await requireRoom(root, host.path);
    if (!dryRun) await createFile(root, host.path, after);
    return "created";
  }
  const isEmpty = Object.keys(JSON.parse(after)).length === 0;
  if (!dryRun) await (isEmpty ? removeFile(root, host.path) : writeInside(root, host.path, encode(after, encoding)));
  return isEmpty ? "removed" : "updated";
}

/** Its folder goes too, unless that holds anything else. */
async function removeFile(root: string, path: string): Promise<void> {
  await rm(join(root, path)).catch((error) => {
    throw new SignalboxError(`it cannot be removed (${messageOf(error)}). Mend that, and run this again`);
  });
  await rmdir(join(root, dirname(path))).catch(() => {});
}

async function requireSettings(path: string, text: string): Promise<void> {
  const { value, errorAt } = await parseJsonFile(path, Buffer.from(text), REMEDY);
  if (!isRecord(value)) throw errorAt([], "expected an object");
  if (!isRecord(value.hooks ?? {})) throw errorAt(["hooks"], "hooks must be an object");
  const [wrong] = Object.entries(asRecord(value.hooks)).find(([, groups]) => !Array.isArray(groups)) ?? [];
  if (wrong) throw errorAt(["hooks", wrong], `hooks.${wrong} must be a list`);
}

/** npx would find the project's own copy too, but takes several times as long as the hook. */
async function commandFor(root: string, { top }: HookHost): Promise<string> {
  return (await exists(join(root, INSTALLED))) ? `node "${top}/${INSTALLED}" hook` : "signalbox hook";
}

/** What would keep the agents from running the hook that was just added. */
export async function hookWarnings(root: string): Promise<string[]> {
  const isFound = (await exists(join(root, INSTALLED))) || findExecutable("signalbox") !== null;
  return isFound
    ? []
    : ["The agents will not find signalbox, which is not on PATH. Install it there or in this project."];
}

type KeyPath = (string | number)[];

/** Where the settings name our command: hooks, the event, the group's number, hooks, and the handler's number. */
function ourHandlers(text: string): KeyPath[] {
  const listed = (value: unknown) => (Array.isArray(value) ? value.map(asRecord) : []);
  return Object.entries(asRecord(JSON.parse(text).hooks)).flatMap(([event, groups]) =>
    listed(groups).flatMap(({ hooks }, group) =>
      listed(hooks).flatMap(({ command }, handler) =>
        OURS.test(String(command)) ? [["hooks", event, group, "hooks", handler]] : [],
      ),
    ),
  );
}

async function withHook(text: string, { events }: HookHost, command: string): Promise<string> {
  const group = { hooks: [{ type: "command", command, timeout: TIMEOUT_SECONDS }] };
  const present = ourHandlers(text).map(([, event]) => event);
  let result = JSON.parse(text).hooks === null ? await withValue(text, ["hooks"], {}) : text;
  for (const event of events)
    if (!present.includes(event)) result = await withValue(result, ["hooks", event, -1], group);
  return result;
}

async function withoutHook(text: string): Promise<string> {
  const keys = ourHandlers(text).at(-1);
  if (!keys) return text;
  const { hooks } = JSON.parse(text);
  const [, event = "", group = 0] = keys;
  // A group, an event and the hooks key go with their last member.
  const emptied = [hooks[event][group].hooks, hooks[event], Object.keys(hooks)].findIndex(({ length }) => length > 1);
  return withoutHook(await withValue(text, keys.slice(0, [5, 3, 2][emptied] ?? 1), undefined));
}

/** An index of -1 appends, and an undefined value removes. */
async function withValue(text: string, keys: KeyPath, value: unknown): Promise<string> {
  const { applyEdits, modify } = await import("jsonc-parser");
  const indent = /^[ \t]+(?=\S)/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length };
  return applyEdits(text, modify(text, keys, value, { formattingOptions }));
}

/** The log is shown outside a repository too, since that is one of the faults in it. */
export async function checkHooks(root: string | null): Promise<Checkup> {
  const recent = new Date(Date.now() - SHOWN_DAYS * 86_400_000).toISOString();
  const faults = readHookFaults().filter(({ time }) => time >= recent);
  if (faults.length > 0) {
    const latest = faults
      .slice(-3)
      .map(({ time, folder, message }) => `${time.slice(0, 16)} UTC, in ${folder}: ${message}`);
    return warning(
      `${count(faults.length, "fault")} in the last ${SHOWN_DAYS} days. ${latest.reverse().join(" ")}`,
      `Read ${hookLogPath()}, and delete it once they are mended.`,
    );
  }
  const paths: string[] = [];
  for (const { path } of HOOK_HOSTS) if (root && (await hasHook(root, path))) paths.push(path);
  if (paths.length > 0) return ok(`in ${paths.join(" and ")}, with no fault logged`);
  return skipped("The hook is not in this repository's settings.", "To add it, run `signalbox init --hooks`.");
}

async function hasHook(root: string, path: string): Promise<boolean> {
  const bytes = await readInside(root, path);
  const settings = bytes && (await parseJsonFile(path, bytes, REMEDY).catch(() => null))?.value;
  return ourHandlers(JSON.stringify(asRecord(settings))).length > 0;
}
