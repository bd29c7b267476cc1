import { oneLine, truncate } from "../../text/terminal.ts";
import { cite, type Detector, type Place } from "./events.ts";

/** Long work is compacted now and then. This many times in one unfinished turn, it does not fit. */
const COMPACTIONS = 3;

/** The transcript ends at the limit of the context, or in a turn that keeps filling it. */
export function spentContext(): Detector {
  let limit: { text: string; places: Place[] } | null = null;
  let compactions = 0;
  let places: Place[] = [];
  let finished = false;
  return {
    event(event, place) {
      if (event.type === "limit") limit = { text: event.text, places: cite(limit?.places ?? [], place) };
      if (event.type === "call" || event.type === "reply") limit = null;
      if (event.type === "prompt") [compactions, places] = [0, []];
      if (event.type === "compaction") [compactions, places] = [compactions + 1, cite(places, place)];
      finished = event.type === "reply";
    },
    stall() {
      const stall = { kind: "spent_context", subject: "the context window", output: null, command: null } as const;
      if (limit) {
        return {
          ...stall,
          summary: `The context ran out: ${truncate(oneLine(limit.text), 160)}`,
          places: limit.places,
        };
      }
      if (compactions < COMPACTIONS || finished) return null;
      return { ...stall, summary: `The context filled up ${compactions} times in one unfinished turn`, places };
    },
  };
}
