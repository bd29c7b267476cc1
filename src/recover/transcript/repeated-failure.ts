import { failureHeadline, failureSignature } from "../failure-text.ts";
import { commits, coreCommand, familiesOf, isSideLook, soughtBy, targetsOf } from "./commands.ts";
import { cite, type Detector, isBrokenLookup, type Position, type Step } from "./detector.ts";
import type { Place, Stall } from "./summary.ts";
import { clip, digest, excerpt } from "./text.ts";

const TIMES = 3;
/** After this many steps without it, a failure of an earlier turn has been left behind. */
const LEFT_BEHIND = 10;
const LEFT_BEHIND_IN_TURN = 30;
/** A failure that returns after this many steps is a new one. */
const FORGOTTEN = 60;

interface Trial {
  /** The call itself. Its success solves the failure for good. */
  call: string;
  command: string | null;
  /** The kinds of work that it does. Any other result from one of them is progress, until the failure comes back. */
  families: string[];
}

interface Failure extends Trial {
  times: number;
  places: Place[];
  last: Pick<Step, "index" | "turn" | "output">;
  overtaken: boolean;
}

/** One failure that came back three times, with whatever calls in between, and that nothing has got past since. */
export class RepeatedFailure implements Detector {
  private readonly failures = new Map<string, Failure>();

  step(step: Step): void {
    const trial = trialOf(step);
    if (!trial) return;
    const committed = !step.failed && step.action.kind === "command" && commits(step.action.command);
    for (const [key, failure] of this.failures) {
      const isSolved = !step.failed && failure.call === trial.call;
      if (isSolved || step.index - failure.last.index > FORGOTTEN) this.failures.delete(key);
      failure.overtaken ||= committed || triesAgain(trial, failure);
    }
    if (!step.failed) return;
    // A refused edit's error quotes the edit, which differs each time.
    const output = step.action.kind === "edit" ? (step.output.split("\n", 1)[0] ?? "") : step.output;
    const key = keyOf(trial, output);
    const earlier = this.failures.get(key);
    // Calls that were made together fail together. Only one made after the failure was seen is a repeat.
    const times = (earlier?.times ?? 0) + (earlier && step.seen <= earlier.last.index ? 0 : 1);
    const last = { index: step.index, turn: step.turn, output: clip(output, 4000) };
    this.failures.delete(key);
    this.failures.set(key, { ...trial, times, places: cite(earlier?.places ?? [], step), last, overtaken: false });
  }

  /** Whether this command has just failed with this output. */
  hasSeen(command: string, output: string): boolean {
    const signature = failureSignature(output);
    return [...this.failures.values()].some(
      ({ call, last }) =>
        call === coreCommand(command) && signature !== "" && signature === failureSignature(last.output),
    );
  }

  stall({ turn, steps }: Position): Stall | null {
    const failure = [...this.failures.values()].findLast(({ times, overtaken, last }) => {
      const patience = last.turn === turn ? LEFT_BEHIND_IN_TURN : LEFT_BEHIND;
      return times >= TIMES && !overtaken && steps - last.index <= patience;
    });
    if (!failure) return null;
    const { call, command, times, places, last } = failure;
    const summary = `\`${excerpt(call, 120)}\` failed the same way ${times} times: ${excerpt(failureHeadline(last.output), 200)}`;
    return { kind: "repeated_failure", summary, subject: call, output: last.output, command, places };
  }
}

/** A run of other files than those that failed is no new try. */
function triesAgain({ families, command }: Trial, failure: Failure): boolean {
  if (!failure.families.some((family) => families.includes(family))) return false;
  const [now, then] = [targetsOf(command ?? ""), targetsOf(failure.command ?? "")];
  const overlaps = (name: string) => failure.call.includes(name) || failure.last.output.includes(name);
  return now.length === 0 || then.length === 0 || now.some(overlaps) || then.some((name) => command?.includes(name));
}

/** Null for a search or read that finds nothing, which is another kind of stall. */
function trialOf(step: Step): Trial | null {
  const { action } = step;
  if (action.kind === "search" || (action.kind === "command" && soughtBy(action.command))) {
    const command = action.kind === "command" ? coreCommand(action.command) : null;
    const trial = { call: command ?? "search", command, families: ["search"] };
    return !step.failed || isBrokenLookup(step) ? trial : null;
  }
  if (action.kind === "edit") {
    const call = `edit ${action.changes[0]?.path}`;
    return { call, command: null, families: [call] };
  }
  if (action.kind === "delegation") return { call: "a subagent", command: null, families: ["delegation"] };
  if (action.kind === "other") return { call: action.tool, command: null, families: [action.tool] };
  if (action.kind !== "command" || (!step.failed && isSideLook(action.command))) return null;
  const command = coreCommand(action.command);
  return { call: command, command, families: familiesOf(action.command) };
}

/** A failure that says nothing is known by its call. One that does is the same however the call was spelled. */
function keyOf({ call, families }: Trial, output: string): string {
  const signature = failureSignature(output);
  return digest(signature ? `${families.at(0)}\0${signature}` : call);
}
