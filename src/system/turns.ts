import { setImmediate } from "node:timers/promises";

let last: Promise<unknown> = Promise.resolve();

/**
 * Lets callers go on one at a time, each in a turn of the event loop of its own. A child process stops when its pipe is
 * full, so many pieces of work in one turn would keep it from running beside them.
 */
export function nextTurn(): Promise<unknown> {
  last = last.then(() => setImmediate());
  return last;
}
