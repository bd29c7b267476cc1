import { createHash } from "node:crypto";
import { withoutSecrets } from "../../text/redact.ts";
import { oneLine, truncate } from "../../text/terminal.ts";
import type { Place, Stall } from "./summary.ts";

/** One replacement in a file. A file that is written whole has no `before`. */
export interface Change {
  path: string;
  before: string | null;
  after: string;
}

/** What a tool call does, whichever agent made it. */
export type Action =
  | { kind: "command"; command: string }
  | { kind: "edit"; changes: Change[] }
  | { kind: "search"; pattern: string }
  | { kind: "read"; path: string }
  | { kind: "question"; text: string }
  /** A look at a command that is still running. Its result may be that command's. */
  | { kind: "poll"; process: string }
  /** Work that another agent is given, and whose steps this transcript does not show. */
  | { kind: "delegation" }
  /** `input` is a digest. */
  | { kind: "other"; tool: string; input: string };

export type Result =
  | { status: "ok" | "failed"; output: string }
  /** The call was refused, cancelled or interrupted, so it says nothing about the work. */
  | { status: "not-run"; output: string }
  | { status: "running"; output: string; process: string };

export type TranscriptEvent =
  | { type: "session"; id: string | undefined; cwd: string | undefined; started: string | undefined; subagent: boolean }
  | { type: "prompt"; text: string }
  | { type: "reply"; text: string }
  | { type: "call"; id: string; action: Action }
  | { type: "result"; id: string; result: Result }
  | { type: "compaction" }
  | { type: "limit"; text: string }
  /** A line that could not be read, and so may have been anything. */
  | { type: "damage" };

/** A tool call together with its result. */
export interface Step extends Place {
  /** How many steps came before it. */
  index: number;
  /** How many results the agent had seen when it made the call. Calls made together have seen the same. */
  seen: number;
  action: Action;
  failed: boolean;
  output: string;
}

/** Watches a transcript go by in bounded memory, and says at any point whether the agent is stalled. */
export interface Detector {
  step?(step: Step): void;
  event?(event: TranscriptEvent, place: Place): void;
  stall?(progress: Progress): Stall | null;
}

/** How far the transcript has come. */
export interface Progress {
  turn: number;
  steps: number;
}

/** The search or read itself broke down, which says nothing of whether its target exists. */
export function isBrokenLookup({ failed, output }: Step): boolean {
  return failed && /spawn\b.* ENOENT|ENOENT.*spawn|command not found/.test(output.slice(0, 300));
}

const CITED = 8;

/** Adds a place. Past a few, each new one takes the last one's seat. */
export function cite(places: readonly Place[], { turn, line }: Place): Place[] {
  return [...places.slice(0, CITED - 1), { turn, line }];
}

/** Sets the key as the newest, and forgets the oldest beyond `limit`. */
export function keepRecent<K, V>(map: Map<K, V>, key: K, value: V, limit = 200): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > limit) map.delete(map.keys().next().value as K);
}

/** Both ends of a long text. It is a copy, since V8 keeps the whole of a string alive for the sake of a slice. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return Buffer.from(`${text.slice(0, length / 2)}\n…\n${text.slice(-length / 2)}`).toString();
}

/** The start of a text on one line, for a summary. Secrets go first, since half of one would not be recognised. */
export function excerpt(text: string, length: number): string {
  return truncate(oneLine(withoutSecrets(text.slice(0, length + 4000))).trim(), length);
}

export function digest(text: string): string {
  return createHash("sha1").update(text).digest("base64");
}

export const anyOf = (...phrases: string[]) => new RegExp(String.raw`\b(${phrases.join("|")})\b`, "i");

/** A reversal that the user asked for is no loop of the agent's. */
export function asksToRevert(prompt: string): boolean {
  return /\b(revert|undo|(put|change|go|switch) (it |that )?back)\b/i.test(prompt);
}

export const CONTEXT_LIMIT =
  /prompt is too long|input is too long|context[_ ](length|window|limit)|conversation (is )?too long|output token maximum/i;
