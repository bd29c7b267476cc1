import { reportsFailure } from "../failure-text.ts";
import { anyOf, cite, clip, type Detector, excerpt, type Step, type TranscriptEvent } from "./events.ts";
import type { Place, Stall } from "./summary.ts";

const COMPLAINT = anyOf("still (fail\\w*|broken|wrong|not)", "(did|does)(n't| not) (work|help)");
const TURNS_REMEMBERED = 3;

export class Complaints implements Detector {
  private lastWork = 0;
  private earlier: Place[] = [];
  private open: { text: string; places: Place[] } | null = null;

  step({ action, failed, turn }: Step): void {
    if (action.kind === "edit" && !failed) this.lastWork = turn;
  }

  event(event: TranscriptEvent, place: Place): void {
    if (event.type === "call" || event.type === "reply") this.open = null;
    if (event.type !== "prompt") return;
    if (place.turn - (this.earlier.at(-1)?.turn ?? 0) > TURNS_REMEMBERED) this.earlier = [];
    const isComplaint = this.lastWork > 0 && (COMPLAINT.test(event.text) || reportsFailure(event.text));
    if (isComplaint) this.earlier = cite(this.earlier, place);
    this.open = isComplaint ? { text: clip(event.text, 1000), places: this.earlier } : null;
  }

  stall(): Stall | null {
    if (!this.open) return null;
    const { text, places } = this.open;
    const kind = places.length > 1 ? "repeated_complaint" : "rejected_fix";
    return {
      kind,
      summary: `The user said: "${excerpt(text, 200)}"`,
      subject: text,
      output: null,
      command: null,
      places,
    };
  }
}
