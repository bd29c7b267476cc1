import { type Check, checksRunBy, commits } from "./commands.ts";
import { cite, type Detector, keepRecent, type Position, type Step } from "./detector.ts";
import type { Change, TranscriptEvent } from "./events.ts";
import type { Place, Stall } from "./summary.ts";
import { asksToRevert, digest } from "./text.ts";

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
export class EditLoop implements Detector {
  private readonly files = new Map<string, FileHistory>();
  private loop: { path: string; times: number; places: Place[]; index: number } | null = null;
  /** Whether each kind of check passed, since the last reversal. The edits often trade a test for a lint rule. */
  private readonly passed = new Map<Check, boolean>();

  step({ action, failed, turn, line, index }: Step): void {
    if (action.kind === "command") for (const check of checksRunBy(action.command)) this.passed.set(check, !failed);
    if (failed) return;
    if (action.kind === "edit") for (const change of action.changes) this.record(change, { turn, line }, index);
    if (action.kind === "command" && commits(action.command)) this.loop = null;
  }

  event(event: TranscriptEvent): void {
    if (event.type !== "prompt" || !asksToRevert(event.text)) return;
    this.files.clear();
    this.loop = null;
  }

  stall({ steps }: Position): Stall | null {
    const { loop, passed } = this;
    const isSettled = passed.size > 0 && [...passed.values()].every(Boolean);
    if (!loop || isSettled || steps - loop.index > LEFT_BEHIND) return null;
    const summary = `One edit to ${loop.path} was made, undone and made again: ${loop.times} reversals`;
    return { kind: "edit_loop", summary, subject: loop.path, output: null, command: null, places: loop.places };
  }

  private record({ path, before, after }: Change, place: Place, index: number): void {
    const file = this.files.get(path) ?? { edits: [], content: "" };
    const [from, to] = [before === null ? file.content : digest(before.trim()), digest(after.trim())];
    if (from === to) return;
    const recent = file.edits.filter((edit) => index - edit.index <= FORGOTTEN).slice(-30);
    const undone = recent.findLast((edit) => edit.from === to && edit.to === from);
    const times = undone ? undone.times + 1 : 0;
    const reversals = cite(undone?.reversals ?? [], place);
    const edits = [...recent, { from, to, index, reversals, times }];
    keepRecent(this.files, path, { edits, content: before === null ? to : "" });
    if (times < REVERSALS) return;
    this.loop = { path, times, places: reversals, index };
    this.passed.clear();
  }
}
