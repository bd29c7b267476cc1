import { withoutIncidentals } from "../failure-text.ts";
import { coreCommand } from "./commands.ts";
import { cite, type Detector, keepRecent, type Position, type Step } from "./detector.ts";
import type { Action, TranscriptEvent } from "./events.ts";
import type { Place, Stall } from "./summary.ts";
import { digest, excerpt } from "./text.ts";

/** A wait for CI takes a few polls. */
const TIMES = 10;
/** A loop may go round several calls. With more than this between its turns, other work is being done. */
const LONGEST_ROUND = 4;

interface Streak {
  call: string;
  command: string | null;
  output: string;
  times: number;
  index: number;
  places: Place[];
}

/** One call that succeeds with the same output again and again, with no edit and no word from the user in between. */
export class RepeatedCall implements Detector {
  private readonly streaks = new Map<string, Streak>();

  step(step: Step): void {
    const { action, failed, index } = step;
    if (action.kind === "edit") this.streaks.clear();
    if (action.kind === "edit" || failed) return;
    const command = action.kind === "command" ? coreCommand(action.command) : null;
    // A pause between polls is the same every time, also when the polls show progress.
    if (/^sleep \S+$/.test(command ?? "")) return;
    const key = command ?? JSON.stringify(action);
    const output = digest(withoutIncidentals(step.output.slice(0, 1000) + step.output.slice(-1000)));
    const last = this.streaks.get(key);
    const same = last?.output === output && index - last.index <= LONGEST_ROUND ? last : undefined;
    const [times, places] = [(same?.times ?? 0) + 1, cite(same?.places ?? [], step)];
    keepRecent(this.streaks, key, { call: command ?? nameOf(action), command, output, times, index, places }, 10);
  }

  event(event: TranscriptEvent): void {
    if (event.type === "prompt") this.streaks.clear();
  }

  stall({ steps }: Position): Stall | null {
    const streaks = [...this.streaks.values()].filter(({ index }) => steps - index <= LONGEST_ROUND);
    const streak = streaks.findLast(({ times }) => times >= TIMES);
    const hasGoneOn = streaks.some(({ times, index }) => times === 1 && index > (streak?.index ?? 0));
    if (!streak || hasGoneOn) return null;
    const { call, command, times, places } = streak;
    const summary = `\`${excerpt(call, 120)}\` gave the same result ${times} times`;
    return { kind: "repeated_call", summary, subject: call, output: null, command, places };
  }
}

function nameOf(action: Action): string {
  if (action.kind === "other") return action.tool;
  return action.kind === "read" ? `read ${action.path}` : action.kind;
}
