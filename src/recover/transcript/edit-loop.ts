import { createHash } from "node:crypto";
import { type Check, checksRunBy, commits } from "./commands.ts";
import { type Change, cite, type Detector, keepRecent, type Place } from "./events.ts";

/** Taking one edit back is ordinary work. Taking back the taking back is not. */
const REVERSALS = 2;
/** An edit that is taken back after more steps than this was a change of mind. */
const FORGOTTEN = 30;
const LEFT_BEHIND = 10;

interface FileHistory {
  /** The recent edits, each as the digests of the text that it took out and put in. */
  edits: { from: string; to: string; index: number; reversals: Place[]; times: number }[];
  /** The digest of what was last written whole. */
  content: string;
}

/** Edits to one file that undo each other, with no commit after them, nor checks that all pass. */
export function editLoop(): Detector {
  const files = new Map<string, FileHistory>();
  let loop: { path: string; times: number; places: Place[]; index: number } | null = null;

  /** Whether each kind of check passed, since the last reversal. The edits often trade a test for a lint rule. */
  const passed = new Map<Check, boolean>();

  function record(change: Change, place: Place, index: number): void {
    const file = files.get(change.path) ?? { edits: [], content: "" };
    const [from, to] = [change.before === null ? file.content : digest(change.before), digest(change.after)];
    if (from === to) return;
    const undone = file.edits.findLast(
      (edit) => edit.from === to && edit.to === from && index - edit.index <= FORGOTTEN,
    );
    const times = undone ? undone.times + 1 : 0;
    const reversals = cite(undone?.reversals ?? [], place);
    const edits = [...file.edits.slice(-30), { from, to, index, reversals, times }];
    keepRecent(files, change.path, { edits, content: change.before === null ? to : "" });
    if (times < REVERSALS) return;
    loop = { path: change.path, times, places: reversals, index };
    passed.clear();
  }

  return {
    step({ action, failed, turn, line, index }) {
      if (action.kind === "command") for (const check of checksRunBy(action.command)) passed.set(check, !failed);
      if (failed) return;
      if (action.kind === "edit") for (const change of action.changes) record(change, { turn, line }, index);
      if (action.kind === "command" && commits(action.command)) loop = null;
    },
    event(event) {
      // A reversal that the user asked for is no loop of the agent's.
      if (event.type === "prompt" && /\b(revert|undo|(put|change|go|switch) (it |that )?back)\b/i.test(event.text)) {
        files.clear();
        loop = null;
      }
    },
    stall(end) {
      const isSettled = passed.size > 0 && [...passed.values()].every(Boolean);
      if (!loop || isSettled || end.steps - loop.index > LEFT_BEHIND) return null;
      const summary = `One edit to ${loop.path} was made, undone and made again: ${loop.times} reversals`;
      return { kind: "edit_loop", summary, subject: loop.path, output: null, command: null, places: loop.places };
    },
  };
}

function digest(text: string): string {
  return createHash("sha1").update(text.trim()).digest("base64");
}
