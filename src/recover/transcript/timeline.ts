import type { Step } from "./detector.ts";
import type { TranscriptEvent } from "./events.ts";
import type { Place } from "./summary.ts";
import { clip, excerpt } from "./text.ts";

const MESSAGES_KEPT = 16;
const STEPS_KEPT = 40;

interface Entry extends Place {
  label: string;
  text: string;
}

/** The end of a conversation in brief, for a model to read: what was said, edited and run. */
export class Timeline {
  /** Apart from the steps, so that a long turn does not push out the complaints before it. */
  private messages: Entry[] = [];
  private steps: Entry[] = [];

  event(event: TranscriptEvent, place: Place): void {
    if (event.type !== "prompt" && event.type !== "reply") return;
    const label = event.type === "prompt" ? "User" : "Agent";
    // Only the agent's last word of a turn is kept.
    if (label === "Agent" && this.messages.at(-1)?.label === label) this.messages.pop();
    this.messages = [...this.messages.slice(1 - MESSAGES_KEPT), { ...place, label, text: clip(event.text, 700) }];
  }

  step({ action, failed, output, turn, line }: Step): void {
    const add = (label: string, text: string) => {
      this.steps = [
        ...this.steps.slice(1 - STEPS_KEPT),
        { turn, line, label: failed ? `${label}, which failed` : label, text },
      ];
    };
    if (action.kind === "command") add("Command", `${clip(action.command, 200)} => ${clip(output, 300)}`);
    if (action.kind !== "edit") return;
    for (const { path, before, after } of action.changes) {
      add("Edit", `${path}: ${clip(before ?? "(the whole file)", 200)} => ${clip(after, 300)}`);
    }
  }

  lines(): string[] {
    return [...this.messages, ...this.steps]
      .sort((a, b) => a.line - b.line)
      .map(({ turn, label, text }) => `Turn ${turn}. ${label}: ${excerpt(text, 800)}`);
  }
}
