import { cite, type Detector } from "./detector.ts";
import type { TranscriptEvent } from "./events.ts";
import type { Place, Stall } from "./summary.ts";
import { excerpt } from "./text.ts";

/** Long work is compacted now and then. This many times in one unfinished turn, it does not fit. */
const COMPACTIONS = 3;

/** The transcript ends at the limit of the context, or in a turn that keeps filling it. */
export class SpentContext implements Detector {
  private limit: { text: string; places: Place[] } | null = null;
  private compactions = 0;
  private places: Place[] = [];
  private finished = false;

  event(event: TranscriptEvent, place: Place): void {
    if (event.type === "limit") this.limit = { text: event.text, places: cite(this.limit?.places ?? [], place) };
    if (event.type === "call" || event.type === "reply") this.limit = null;
    if (event.type === "prompt") [this.compactions, this.places] = [0, []];
    if (event.type === "compaction") [this.compactions, this.places] = [this.compactions + 1, cite(this.places, place)];
    this.finished = event.type === "reply";
  }

  stall(): Stall | null {
    const { limit, compactions, places } = this;
    const stall = { kind: "spent_context", subject: "the context window", output: null, command: null } as const;
    if (limit) return { ...stall, summary: `The context ran out: ${excerpt(limit.text, 160)}`, places: limit.places };
    if (compactions < COMPACTIONS || this.finished) return null;
    return { ...stall, summary: `The context filled up ${compactions} times in one unfinished turn`, places };
  }
}
