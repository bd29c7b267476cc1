import { reportsFailure } from "../failure-text.ts";
import { Attempts } from "./attempts.ts";
import { Claims } from "./claims.ts";
import { readClaudeCodeLine } from "./claude-code.ts";
import { readCodexLine } from "./codex.ts";
import { checksRunBy, soughtBy } from "./commands.ts";
import { Complaints } from "./complaints.ts";
import { type Detector, keepRecent, type Step } from "./detector.ts";
import { EditLoop } from "./edit-loop.ts";
import type { Action, ToolResult, TranscriptEvent } from "./events.ts";
import { FruitlessSearch } from "./fruitless-search.ts";
import { RepeatedCall } from "./repeated-call.ts";
import { RepeatedFailure } from "./repeated-failure.ts";
import { SpentContext } from "./spent-context.ts";
import type { FailedAttempt, Stall, TranscriptSummary } from "./summary.ts";
import { clip, digest } from "./text.ts";
import { Timeline } from "./timeline.ts";
import { UnansweredQuestion } from "./unanswered-question.ts";

export interface Transcript {
  summary: TranscriptSummary;
  /** What the user asked for: the first message, and the last one if that is another. */
  requests: string[];
  lastReply: string;
  filesRead: string[];
  filesEdited: string[];
  /** The end of the conversation, a line for each message, edit and command. */
  timeline: string[];
  /** The last unreadable line, if it lies where the stalls are decided. */
  damagedLine: number | null;
}

type Call = Pick<Step, "turn" | "line" | "action" | "seen">;

/** No detector looks further back than this within a turn. */
const DECIDING_STEPS = 60;

/**
 * Reads a transcript line by line, pairs each result with its call, and shows both to the detectors. The hook saves a
 * session between its runs, so this class and the detectors hold only plain data, in fields that `structuredClone` copies.
 */
export class Session {
  private readonly watchers = {
    context: new SpentContext(),
    complaints: new Complaints(),
    edits: new EditLoop(),
    failures: new RepeatedFailure(),
    attempts: new Attempts(),
    calls: new RepeatedCall(),
    claims: new Claims(),
    searches: new FruitlessSearch(),
    question: new UnansweredQuestion(),
    timeline: new Timeline(),
  };
  private readonly waiting = new Map<string, Call>();
  private readonly running = new Map<string, Call>();
  private readonly settled = new Map<string, true>();
  private readonly opened = new Map<string, true>();
  private readonly edited = new Map<string, true>();
  private agent: TranscriptSummary["agent"] | null = null;
  private identity: Extract<TranscriptEvent, { type: "session" }> | undefined;
  private requests: string[] = [];
  private lastReply = "";
  private lastEvent: TranscriptEvent["type"] | null = null;
  private damage: { line: number; steps: number } | null = null;
  /** Where the last turn in which the agent did anything began, and the current one. */
  private readonly starts = { work: 0, turn: 0 };
  private readonly counts = { line: 0, turn: 0, steps: 0, unknown: 0, unreadable: 0 };

  /** Gives a copy of a session its methods back. */
  static revive(copy: Session): Session {
    const session = new Session();
    const { watchers } = session;
    for (const [name, watcher] of Object.entries(watchers)) {
      Object.assign(watcher, copy.watchers[name as keyof typeof watchers]);
    }
    return Object.assign(session, copy, { watchers });
  }

  /** Takes the next line, which is null if it could not be parsed. */
  read(line: Record<string, unknown> | null, number = this.counts.line + 1): void {
    this.counts.line = number;
    if (!line) {
      this.counts.unreadable++;
      this.damage = { line: number, steps: this.counts.steps };
      this.take({ type: "damage" });
      return;
    }
    const agent = this.agent ?? ("payload" in line ? "codex" : "claude");
    const events = agent === "codex" ? readCodexLine(line) : readClaudeCodeLine(line, this.identity?.subagent);
    if (events) this.agent = agent;
    else this.counts.unknown++;
    for (const event of events ?? []) this.take(event);
  }

  /** Adds a message that the transcript may not have yet, and tells whether it lacked it. */
  hear(type: "prompt" | "reply", text: string): boolean {
    const last = type === "prompt" ? this.requests.at(-1) : this.lastReply;
    if (!text.trim() || (this.lastEvent === type && last?.trim() === clip(text, 4000).trim())) return false;
    this.counts.line++;
    this.take({ type, text });
    return true;
  }

  /** Adds a call that the transcript may not have yet. Where its status is not known, an error seen before is one again. */
  catchUp({
    id,
    action,
    output,
    failed,
  }: {
    id: string;
    action: Action;
    output: string;
    failed: boolean | null;
  }): void {
    if (id && this.settled.has(id)) return;
    const isFailure = failed ?? (action.kind === "command" && this.watchers.failures.hasSeen(action.command, output));
    this.counts.line++;
    if (!this.waiting.has(id)) this.take({ type: "call", id, action });
    this.take({ type: "result", id, result: { status: isFailure ? "failed" : "ok", output } });
  }

  /** What the agent is stalled on, as far as the transcript has been read. */
  stalls(): Stall[] {
    const position = { turn: Math.max(1, this.counts.turn), steps: this.counts.steps };
    return this.detectors().flatMap((detector) => detector.stall?.(position) ?? []);
  }

  failedAttempts(): FailedAttempt[] {
    return this.watchers.attempts.failed();
  }

  filesEdited(): string[] {
    return [...this.edited.keys()];
  }

  /** Null when no line was one of either agent's. */
  finish(path: string): Transcript | null {
    const { agent, identity, counts, damage } = this;
    if (!agent) return null;
    const stalls = this.stalls();
    const isDeciding = ({ line, steps }: NonNullable<typeof damage>) =>
      (line > this.starts.work && counts.steps - steps <= DECIDING_STEPS) ||
      stalls.some(({ places: [first] }) => first && line > first.line);
    return {
      summary: {
        path,
        agent,
        session_id: identity?.id ?? null,
        cwd: identity?.cwd ?? null,
        started: identity?.started ?? null,
        subagent: identity?.subagent ?? false,
        turns: counts.turn,
        calls: counts.steps,
        unknown_lines: counts.unknown,
        unreadable_lines: counts.unreadable,
        stalls,
        attempts: this.failedAttempts(),
      },
      requests: this.requests,
      lastReply: this.lastReply,
      filesRead: [...this.opened.keys()],
      filesEdited: this.filesEdited(),
      timeline: this.watchers.timeline.lines(),
      damagedLine: damage && isDeciding(damage) ? damage.line : null,
    };
  }

  private detectors(): Detector[] {
    return Object.values(this.watchers);
  }

  private take(event: TranscriptEvent): void {
    const { counts, starts, watchers } = this;
    if (event.type === "prompt") [counts.turn, starts.turn] = [counts.turn + 1, counts.line];
    const place = { turn: Math.max(1, counts.turn), line: counts.line };
    if (event.type === "session") this.identity ??= event;
    if (event.type === "prompt") this.requests = [...this.requests.slice(0, 1), clip(event.text, 4000)];
    if (event.type === "reply") this.lastReply = clip(event.text, 4000);
    if (event.type === "reply" || event.type === "call") starts.work = starts.turn;
    if (event.type === "call") {
      keepRecent(this.waiting, event.id, { ...place, action: clipped(event.action), seen: counts.steps }, 100);
    }
    if (event.type === "result") this.settle(event.id, event.result);
    for (const detector of this.detectors()) detector.event?.(event, place);
    if (event.type === "prompt" && watchers.complaints.stall()) watchers.attempts.reject(event.text, place.turn);
    this.lastEvent = event.type;
  }

  private settle(id: string, result: ToolResult): void {
    const asked = this.waiting.get(id);
    const call = asked?.action.kind === "poll" ? this.running.get(asked.action.process) : asked;
    this.waiting.delete(id);
    keepRecent(this.settled, id, true, 50);
    if (call && result.status === "running") keepRecent(this.running, result.process, call, 20);
    if (!call || result.status === "running" || result.status === "not-run") return;
    const { action } = call;
    const output = clip(result.output, 16_000);
    const hidden = action.kind === "command" && checksRunBy(action.command).length > 0 && reportsFailure(output);
    const failed = result.status === "failed" || hidden;
    if (!failed) this.noteFiles(action);
    const step = { ...call, index: this.counts.steps++, failed, output };
    for (const detector of this.detectors()) detector.step?.(step);
  }

  private noteFiles(action: Action): void {
    if (action.kind === "read") keepRecent(this.opened, action.path, true, 1000);
    if (action.kind === "edit") for (const { path } of action.changes) keepRecent(this.edited, path, true);
    const sought = action.kind === "command" ? soughtBy(action.command) : null;
    if (sought?.isPath) keepRecent(this.opened, sought.pattern, true, 1000);
  }
}

/** A call may wait for its result for ever, so it keeps no more than the detectors need. */
function clipped(action: Action): Action {
  if (action.kind === "command") return { ...action, command: clip(action.command, 2000) };
  if (action.kind !== "edit") return action;
  const changes = action.changes.map(({ path, before, after }) => ({
    path,
    before: before && abridged(before),
    after: abridged(after),
  }));
  return { ...action, changes };
}

/** Two long texts that differ only in the middle must still differ. */
function abridged(text: string): string {
  return text.length <= 4000 ? text : `${clip(text, 4000)}\n${digest(text)}`;
}
