import { reportsFailure } from "../failure-text.ts";
import { claimsSuccess } from "./claims.ts";
import { checksRunBy, commits, editedInPlace, runsSomething } from "./commands.ts";
import { cite, type Detector, type Step } from "./detector.ts";
import type { TranscriptEvent } from "./events.ts";
import type { Place, Stall } from "./summary.ts";
import { anyOf, clip, excerpt } from "./text.ts";

/** Something is not as it should be. */
const FAULT = anyOf(
  "fail(s|ed|ing)?|broken?|crash(es|ed|ing)?|(same|this|that|following|another) error|throw(s|ing)",
  "(not|\\w+n't|never)( \\w+){0,2} (work(s|ed|ing)?|help(ed)?|fix(ed)?|correct|right|pass(ing)?|build(ing)?|compil\\w+)",
  "(is|are|looks?|seems?)( \\w+){0,2} (wrong|missing|strange|weird|off|incorrect|red)|(did you|did we|you) (miss|forget|forgot|missed)",
  "(don't|didn't|can't|not) see(ing)?|no (change|difference|luck)|would have expected",
  "^fix (the )?(lint|tests?|build|ci)",
);
/** It was so before, and the agent was to change that. */
const PERSISTENCE = anyOf(
  "(it|it's|is|are|'s|'re|am|I'm|but|I|we) still|^still|still (\\w+ing|not|no|has|have|get|see|\\w+s|the same|broken|wrong|there)",
  "(happen\\w*|fail\\w*|broken?|missing|back|wrong)( \\w+){0,2} again|^again|same (problem|issue|thing|result|error)",
  "I (already |just )?(told|asked) you|(as|like) I (said|asked)|I already (said|asked)",
);
/** The user has tried it. */
const TRIAL = anyOf(
  "(when|if|after) I (run|ran|try|click|open|call|use|start)|I('m| am| was)? ?(get|getting|got|see|seeing|running)",
  "we('re| are) (getting|seeing)|seems? to|somehow",
);
const DISMAY = /^\W*(u+h+|u+m+|e+r+m+|h+m+|ugh|oops|wait|no+|nope|ah|argh)\b|[😭😬😅😞🙁😕]|\?\?/iu;
/** A sentence about what might be, or what is wanted, reports nothing. */
const SUPPOSITION = anyOf(
  "^(what )?(if|when)(?! I\\b)|what (if|happens)|(should|would|could|might|will|to|can|can't) (\\w+ )?(fail|break|crash|throw)\\w*",
  "^(can|could) (you|it|we)|^(does|do|should|would) (?!not)|if it('s| is)|prevent|in case|make sure|(add|write) (a |an |some )?(\\w+ )?tests?",
);
const STILL_FAULTY = anyOf("still (fail\\w*|broken|wrong|not|\\w+n't)");
const PASTED_ERROR =
  /^[ \t]*(\w*Error\b.*: |fatal: |panic: |Traceback |[ \t]at .*:\d+|=== (RUN|NAME))|\bfailed to \w+.*: /m;
/** A slash command, a reviewer's comment that is passed on, or a plan that Claude Code hands itself. */
const NOT_A_REPORT = /<command-name>|\b(high|medium|low) severity\b|^Implement the following plan/i;

/** Past this, a message is mostly what was pasted into it. */
const OWN_WORDS = 250;
/** A message this short has room for nothing but its point. */
const SHORT = 80;
const ENOUGH = 3;
const TURNS_REMEMBERED = 3;

/**
 * The user's last message says that the agent's work is not right, and nothing has run well since. No one sign shows a
 * complaint, so they are weighed: where the message falls among the edits, checks and claims, whether it repeats an
 * earlier one, what is pasted in it, and how it is worded.
 */
export class Complaints implements Detector {
  /** The last turn in which the agent is known to have changed something. */
  private lastWork = 0;
  /** Checks that failed since one last passed. */
  private failures = 0;
  private isMidWork = false;
  private earlier: (Place & { text: string })[] = [];
  private isOpen = false;
  private lastReply = "";
  private lastMessages: (Place & { text: string })[] = [];

  step({ action, failed, turn }: Step): void {
    const command = action.kind === "command" ? action.command : "";
    const edits = action.kind === "edit" || action.kind === "delegation" || editedInPlace(command).length > 0;
    if (edits && !failed) this.lastWork = turn;
    if (checksRunBy(command).length > 0) this.failures = failed ? this.failures + 1 : 0;
    if (!failed && (runsSomething(command) || commits(command))) this.isOpen = false;
  }

  event(event: TranscriptEvent, place: Place): void {
    if (event.type === "call" || event.type === "reply") this.isMidWork = event.type === "call";
    if (event.type === "reply") this.lastReply = clip(event.text, 4000);
    if (event.type === "call") this.lastReply = "";
    if (event.type !== "prompt") return;
    if (place.turn - (this.earlier.at(-1)?.turn ?? 0) > TURNS_REMEMBERED) this.earlier = [];
    // Work may be done in the shell, where no edit shows.
    if (STILL_FAULTY.test(event.text.slice(0, OWN_WORDS)) && claimsSuccess(this.lastReply))
      this.lastWork = place.turn - 1;
    const message = { ...place, text: clip(event.text, 1000) };
    const first = this.lastMessages.findLast(
      ({ turn, text }) => turn <= this.lastWork && saysTheSame(text, message.text),
    );
    this.isOpen = !NOT_A_REPORT.test(event.text) && this.weigh(event.text, place.turn, !!first) >= ENOUGH;
    if (this.isOpen)
      this.earlier = [...(this.earlier.length === 0 && first ? [first] : this.earlier.slice(-7)), message];
    this.lastMessages = [...this.lastMessages.slice(1 - TURNS_REMEMBERED), message];
  }

  stall(): Stall | null {
    const last = this.earlier.at(-1);
    if (!this.isOpen || !last) return null;
    const { text } = last;
    const isRepeated = this.earlier.length > 1;
    return {
      kind: isRepeated ? "repeated_complaint" : "rejected_fix",
      summary: `The user ${isRepeated ? "complained again" : "said that the work was not right"}: "${excerpt(text, 200)}"`,
      subject: excerpt(text, 1000),
      output: null,
      command: null,
      places: this.earlier.reduce<Place[]>(cite, []),
    };
  }

  private weigh(message: string, turn: number, isRepeated: boolean): number {
    if (this.lastWork === 0) return 0;
    const words = message
      .slice(0, OWN_WORDS)
      .replaceAll("’", "'")
      .replace(/\w+:\/\/\S+/g, "")
      .split(/\n|(?<=[.!?])\s+/)
      .filter((sentence) => !SUPPOSITION.test(sentence) || STILL_FAULTY.test(sentence));
    const says = (phrases: RegExp) => words.some((sentence) => phrases.test(sentence));
    const pasted = clip(message, 16_000);
    const isFailure = reportsFailure(pasted) || PASTED_ERROR.test(pasted);
    const signs: [boolean, number][] = [
      [turn - this.lastWork <= 5, 0.5],
      [turn - this.lastWork <= 2, 0.5],
      [claimsSuccess(this.lastReply), 0.5],
      [this.isMidWork && this.failures >= 3, 2],
      [isRepeated, 1.5],
      [isFailure, 1.5],
      [reportsFailure(pasted) && turn - this.lastWork === 1, 0.5],
      [says(FAULT), 1.5],
      [says(PERSISTENCE), 1.5],
      [says(TRIAL), 0.5],
      [says(DISMAY), 0.5],
      [message.length < SHORT && (says(FAULT) || says(PERSISTENCE)), 0.5],
    ];
    return signs.reduce((sum, [isThere, weight]) => sum + (isThere ? weight : 0), 0);
  }
}

/** It works in any language. A very short message is routine, such as "commit this". */
function saysTheSame(earlier: string, later: string): boolean {
  const [one, other] = [trigramsOf(earlier), trigramsOf(later)];
  const shared = [...one].filter((trigram) => other.has(trigram)).length;
  return Buffer.byteLength(earlier) >= 20 && shared >= 0.8 * Math.max(one.size, other.size * 0.7);
}

function trigramsOf(message: string): Set<string> {
  const letters = [...message.slice(0, OWN_WORDS).toLowerCase()];
  return new Set(letters.slice(2).map((_, start) => letters.slice(start, start + 3).join("")));
}
