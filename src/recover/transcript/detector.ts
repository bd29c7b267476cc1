import type { Action, TranscriptEvent } from "./events.ts";
import type { Place, Stall } from "./summary.ts";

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
  stall?(position: Position): Stall | null;
}

/** How far the transcript has come. */
export interface Position {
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
