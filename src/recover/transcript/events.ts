import { z } from "zod";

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
  | { kind: "other"; tool: string };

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
  | { type: "limit"; text: string };

/** Turns one line of a transcript into events. Null for a line of a type that it does not know. */
export type LineReader = (line: Record<string, unknown>) => TranscriptEvent[] | null;

/** A turn starts at each message from the user. Both count from 1. */
const placeSchema = z.object({
  turn: z.number(),
  line: z.number(),
});
export type Place = z.infer<typeof placeSchema>;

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

const stallKindSchema = z.enum([
  "repeated_failure",
  "edit_loop",
  "fruitless_search",
  "unanswered_question",
  "spent_context",
]);
export type StallKind = z.infer<typeof stallKindSchema>;

export const stallSchema = z.object({
  kind: stallKindSchema,
  summary: z.string().describe("What happened, in one sentence that may quote the transcript."),
  subject: z.string().describe("The command, file, search term or question that it is about."),
  output: z.string().nullable().describe("For a repeated failure: its output, and its shell command if it was one."),
  command: z.string().nullable(),
  places: z.array(placeSchema).describe("Where it shows: the first times and the last."),
});
export type Stall = z.infer<typeof stallSchema>;

/** Watches a transcript go by in bounded memory, and says at its end whether the agent was left stalled. */
export interface Detector {
  step?(step: Step): void;
  event?(event: TranscriptEvent, place: Place): void;
  stall(end: Ending): Stall | null;
}

export interface Ending {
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

export const CONTEXT_LIMIT =
  /prompt is too long|input is too long|context[_ ](length|window|limit)|conversation (is )?too long|output token maximum/i;
