import { posix } from "node:path";
import { unique } from "../../system/collections.ts";
import { failureHeadline } from "../failure-text.ts";
import { commits, coreCommand, discardsEdits, familiesOf, runsSomething } from "./commands.ts";
import type { Detector, Position, Step } from "./detector.ts";
import type { Change, TranscriptEvent } from "./events.ts";
import type { FailedAttempt, Place, Stall } from "./summary.ts";
import { asksToRevert, clip, digest, excerpt } from "./text.ts";

export const REPRODUCE_FIRST =
  "Before any more edits, reproduce the problem with a test or command that fails, and show its output. Then make that pass, and claim no more than it shows.";

const KEPT = 8;
const EDITS_KEPT = 12;
/** A rejected attempt is forgotten after this many turns with no new complaint. */
const TURNS_REMEMBERED = 4;
const LEFT_BEHIND = 10;
/** Shorter text, such as a closing brace, is put back for many reasons. */
const SHORTEST_FIX = 8;

interface MadeEdit extends Change {
  /** Of the whole text that it put in, of which `after` may be a part. */
  digest: string;
  isUndone: boolean;
}

/** The edits and commands between one check and the next. */
interface Attempt extends Place {
  edits: MadeEdit[];
  commands: string[];
  isChecked: boolean;
  /** The check that failed after it, until one of that family passes. */
  failure: { families: string[]; command: string; output: string } | null;
  /** What the user said against it. */
  complaint: string | null;
}

const hasFailed = ({ failure, complaint }: Attempt) => !!(failure ?? complaint);
const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();

/** What was tried and what came of it. Its stall is a fix that failed, was taken out, and is put in again. */
export class Attempts implements Detector {
  private attempts: Attempt[] = [];
  private lastComplaint = 0;
  private repeat: { edit: MadeEdit; earlier: Attempt; place: Place; index: number } | null = null;

  step(step: Step): void {
    const { action, failed } = step;
    if (action.kind === "edit" && !failed) for (const change of action.changes) this.edited(change, step);
    if (action.kind !== "command") return;
    if (!failed && commits(action.command)) this.repeat = null;
    if (!failed && discardsEdits(action.command)) for (const edit of this.edits()) edit.isUndone = true;
    if (runsSomething(action.command)) this.ran(coreCommand(action.command), step);
  }

  event(event: TranscriptEvent, { turn }: Place): void {
    if (event.type !== "prompt") return;
    this.repeat = null;
    if (asksToRevert(event.text)) for (const edit of this.edits()) edit.digest = "";
    if (turn - this.lastComplaint <= TURNS_REMEMBERED) return;
    this.attempts = this.attempts.filter((attempt) => turn - attempt.turn <= TURNS_REMEMBERED);
  }

  /** The user's message is a complaint about the work of the turns before it. */
  reject(complaint: string, turn: number): void {
    this.lastComplaint = turn;
    const last = this.attempts.at(-1);
    if (last) Object.assign(last, { complaint: clip(complaint, 1000), isChecked: true });
  }

  failed(): FailedAttempt[] {
    return this.attempts
      .filter(hasFailed)
      .map((attempt) => ({ turn: attempt.turn, line: attempt.line, tried: triedIn(attempt), seen: seenIn(attempt) }));
  }

  stall({ steps }: Position): Stall | null {
    if (!this.repeat || steps - this.repeat.index > LEFT_BEHIND) return null;
    const { edit, earlier, place } = this.repeat;
    return {
      kind: "repeated_fix",
      summary: `A fix to ${edit.path} was put in again, after it had failed: ${seenIn(earlier)}`,
      subject: edit.path,
      output: earlier.failure?.output ?? null,
      command: earlier.failure?.command ?? null,
      places: [{ turn: earlier.turn, line: earlier.line }, place],
    };
  }

  private edits(): MadeEdit[] {
    return this.attempts.flatMap(({ edits }) => edits);
  }

  private current({ turn, line }: Place): Attempt {
    const last = this.attempts.at(-1);
    if (last && !last.isChecked && last.turn === turn) return last;
    const attempt = { turn, line, edits: [], commands: [], isChecked: false, failure: null, complaint: null };
    this.attempts = [...this.attempts.filter(hasFailed).slice(1 - KEPT), attempt];
    return attempt;
  }

  private edited({ path, before, after }: Change, step: Step): void {
    const text = squeezed(after);
    const edit = {
      path,
      before: before && clip(before, 1000),
      after: clip(after, 1000),
      digest: digest(text),
      isUndone: false,
    };
    const isSame = (old: MadeEdit) => old.path === path && old.isUndone && old.digest === edit.digest;
    const earlier = this.attempts.find((attempt) => hasFailed(attempt) && attempt.edits.some(isSame));
    if (earlier && text.length >= SHORTEST_FIX) {
      this.repeat = { edit, earlier: { ...earlier }, place: { turn: step.turn, line: step.line }, index: step.index };
    }
    for (const old of this.edits()) {
      const wasIn = (side: string) => side.includes(squeezed(old.after));
      if (old.path === path && (before === null || wasIn(squeezed(before))) && !wasIn(text)) old.isUndone = true;
    }
    const attempt = this.current(step);
    attempt.edits = [...attempt.edits.slice(1 - EDITS_KEPT), edit];
  }

  private ran(command: string, step: Step): void {
    const families = familiesOf(command);
    const isRetry = (attempt: Attempt) => !!attempt.failure?.families.some((family) => families.includes(family));
    const last = this.attempts.at(-1);
    if (step.failed) {
      const failure = { families, command, output: clip(step.output, 2000) };
      if (last && !last.complaint) Object.assign(last, { isChecked: true, failure: last.failure ?? failure });
      return;
    }
    const solved = this.attempts.filter(isRetry);
    for (const attempt of solved) attempt.failure = null;
    if (solved.length > 0) this.repeat = null;
    // While something fails, another command is a cure being tried.
    else if (this.attempts.some(({ failure }) => failure)) {
      const attempt = this.current(step);
      attempt.commands = [...attempt.commands.slice(-1), command];
    }
  }
}

function triedIn({ edits, commands }: Attempt): string {
  const files = unique(edits.map(({ path }) => posix.basename(path.replaceAll("\\", "/"))));
  const last = edits.at(-1);
  const named = files.length > 3 ? `${files.slice(-3).join(", ")} and ${files.length - 3} more` : files.join(", ");
  const ran = commands.map((command) => `ran \`${excerpt(command, 60)}\``);
  return [...(last ? [`edited ${named} (${gistOf(last)})`] : []), ...ran].join(", ");
}

/** The first line that the edit put in, or else the first that it took out. */
function gistOf({ before, after }: Change): string {
  const firstOnlyIn = (one: string, other: string) =>
    one.split("\n").find((line) => /\w/.test(line) && !other.split("\n").includes(line));
  const [added, removed] = [firstOnlyIn(after, before ?? ""), firstOnlyIn(before ?? "", after)];
  return added ? `put in \`${excerpt(added, 80)}\`` : `took out \`${excerpt(removed ?? "", 80)}\``;
}

function seenIn({ failure, complaint }: Attempt): string {
  if (complaint || !failure) return `the user said: ${excerpt(complaint ?? "", 160)}`;
  return `\`${excerpt(failure.command, 60)}\` failed: ${excerpt(failureHeadline(failure.output), 160)}`;
}
