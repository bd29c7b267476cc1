import { createHash } from "node:crypto";
import { truncate } from "../../text/terminal.ts";
import { failureHeadline, failureSignature } from "../failure-text.ts";
import { checksRunBy, commits, coreCommand, isSideLook, programOf, soughtBy, targetsOf } from "./commands.ts";
import { cite, clip, type Detector, isBrokenLookup, keepRecent, type Place, type Step } from "./events.ts";

const TIMES = 3;
/** After this many steps without it, a failure of an earlier turn has been left behind. */
const LEFT_BEHIND = 10;
const LEFT_BEHIND_IN_TURN = 30;
/** A failure that returns after this many steps is a new one. */
const FORGOTTEN = 60;

interface Attempt {
  /** The call itself. Its success solves the failure for good. */
  call: string;
  command: string | null;
  /** The kinds of work that it does. Any other result from one of them is progress, until the failure comes back. */
  families: string[];
}

interface Failure extends Attempt {
  times: number;
  places: Place[];
  last: Pick<Step, "index" | "turn" | "output">;
  overtaken: boolean;
}

/** One failure that came back three times, with whatever calls in between, and that nothing has got past since. */
export function repeatedFailure(): Detector {
  const failures = new Map<string, Failure>();
  return {
    step(step) {
      const attempt = attemptOf(step);
      if (!attempt) return;
      const committed = !step.failed && step.action.kind === "command" && commits(step.action.command);
      for (const [key, failure] of failures) {
        if (!step.failed && failure.call === attempt.call) failures.delete(key);
        failure.overtaken ||= committed || triesAgain(attempt, failure);
      }
      if (!step.failed) return;
      // A refused edit's error quotes the edit, which differs each time.
      const output = step.action.kind === "edit" ? (step.output.split("\n", 1)[0] ?? "") : step.output;
      const key = keyOf(attempt, output);
      const earlier = failures.get(key);
      const recent = earlier && step.index - earlier.last.index <= FORGOTTEN ? earlier : undefined;
      // Calls that were made together fail together. Only one made after the failure was seen is a repeat.
      const times = (recent?.times ?? 0) + (recent && step.seen <= recent.last.index ? 0 : 1);
      const last = { index: step.index, turn: step.turn, output: clip(output, 4000) };
      keepRecent(failures, key, {
        ...attempt,
        times,
        places: cite(recent?.places ?? [], step),
        last,
        overtaken: false,
      });
    },
    stall(end) {
      const failure = [...failures.values()].findLast(({ times, overtaken, last }) => {
        const patience = last.turn === end.turn ? LEFT_BEHIND_IN_TURN : LEFT_BEHIND;
        return times >= TIMES && !overtaken && end.steps - last.index <= patience;
      });
      if (!failure) return null;
      const { call, command, times, places, last } = failure;
      const headline = truncate(failureHeadline(last.output), 200);
      const summary = `\`${truncate(call, 120)}\` failed the same way ${times} times: ${headline}`;
      return { kind: "repeated_failure", summary, subject: call, output: last.output, command, places };
    },
  };
}

/** A run of other files than those that failed is no new try. */
function triesAgain({ families, command }: Attempt, failure: Failure): boolean {
  if (!failure.families.some((family) => families.includes(family))) return false;
  const [now, then] = [targetsOf(command ?? ""), targetsOf(failure.command ?? "")];
  const overlaps = (name: string) => failure.call.includes(name) || failure.last.output.includes(name);
  return now.length === 0 || then.length === 0 || now.some(overlaps) || then.some((name) => command?.includes(name));
}

/** Null for a search or read that finds nothing, which is another kind of stall. */
function attemptOf(step: Step): Attempt | null {
  const { action } = step;
  if (action.kind === "search" || (action.kind === "command" && soughtBy(action.command))) {
    const command = action.kind === "command" ? coreCommand(action.command) : null;
    const attempt = { call: command ?? "search", command, families: ["search"] };
    return !step.failed || isBrokenLookup(step) ? attempt : null;
  }
  if (action.kind === "edit") {
    const call = `edit ${action.changes[0]?.path}`;
    return { call, command: null, families: [call] };
  }
  if (action.kind === "other") return { call: action.tool, command: null, families: [action.tool] };
  if (action.kind !== "command" || (!step.failed && isSideLook(action.command))) return null;
  const checks = checksRunBy(action.command);
  const command = coreCommand(action.command);
  // `python3` is another spelling of `python`.
  const program = programOf(action.command).replace(/^([a-z]+)[\d.]+/, "$1");
  return { call: command, command, families: checks.length > 0 ? checks : [program] };
}

/** A failure that says nothing is known by its call. One that does is the same however the call was spelled. */
function keyOf({ call, families }: Attempt, output: string): string {
  const signature = failureSignature(output);
  return createHash("sha1")
    .update(signature ? `${families.at(0)}\0${signature}` : call)
    .digest("base64");
}
