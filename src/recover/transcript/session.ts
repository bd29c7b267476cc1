import { createHash } from "node:crypto";
import { z } from "zod";
import { reportsFailure } from "../failure-text.ts";
import { checksRunBy, soughtBy } from "./commands.ts";
import { editLoop } from "./edit-loop.ts";
import { type Action, clip, keepRecent, type Result, type Step, stallSchema, type TranscriptEvent } from "./events.ts";
import { fruitlessSearch } from "./fruitless-search.ts";
import { repeatedFailure } from "./repeated-failure.ts";
import { spentContext } from "./spent-context.ts";
import { unansweredQuestion } from "./unanswered-question.ts";

export const transcriptSummarySchema = z.object({
  path: z.string(),
  agent: z.enum(["claude", "codex"]),
  session_id: z.string().nullable(),
  cwd: z.string().nullable().describe("Where the agent worked."),
  started: z.string().nullable(),
  subagent: z.boolean(),
  turns: z.number(),
  calls: z.number(),
  unknown_lines: z.number().describe("Lines of a type that this version does not know. They are skipped."),
  unreadable_lines: z.number().describe("Lines that are torn, too long or no JSON. They are skipped."),
  stalls: z.array(stallSchema),
});
export type TranscriptSummary = z.infer<typeof transcriptSummarySchema>;

export interface Transcript {
  summary: TranscriptSummary;
  /** What the user asked for: the first message, and the last one if that is another. */
  requests: string[];
  lastReply: string;
  filesRead: string[];
  filesEdited: string[];
}

type Call = Pick<Step, "turn" | "line" | "action" | "seen">;

/** Pairs each result with its call, in whatever order they come, and shows both to the detectors. */
export class Session {
  readonly #detectors = [spentContext(), editLoop(), repeatedFailure(), fruitlessSearch(), unansweredQuestion()];
  readonly #waiting = new Map<string, Call>();
  readonly #running = new Map<string, Call>();
  readonly #read = new Map<string, true>();
  readonly #edited = new Map<string, true>();
  #identity: Extract<TranscriptEvent, { type: "session" }> | undefined;
  #requests: string[] = [];
  #lastReply = "";
  #turn = 0;
  #steps = 0;

  take(event: TranscriptEvent, line: number): void {
    if (event.type === "prompt") this.#turn++;
    const place = { turn: Math.max(1, this.#turn), line };
    if (event.type === "session") this.#identity ??= event;
    if (event.type === "prompt") this.#requests = [...this.#requests.slice(0, 1), clip(event.text, 4000)];
    if (event.type === "reply") this.#lastReply = clip(event.text, 4000);
    if (event.type === "call") {
      keepRecent(this.#waiting, event.id, { ...place, action: clipped(event.action), seen: this.#steps }, 100);
    }
    if (event.type === "result") this.#settle(event.id, event.result);
    for (const detector of this.#detectors) detector.event?.(event, place);
  }

  #settle(id: string, result: Result): void {
    const asked = this.#waiting.get(id);
    const call = asked?.action.kind === "poll" ? this.#running.get(asked.action.process) : asked;
    this.#waiting.delete(id);
    if (call && result.status === "running") keepRecent(this.#running, result.process, call, 20);
    if (!call || result.status === "running" || result.status === "not-run") return;
    const { action } = call;
    const output = clip(result.output, 16_000);
    const hidden = action.kind === "command" && checksRunBy(action.command).length > 0 && reportsFailure(output);
    const failed = result.status === "failed" || hidden;
    if (!failed) this.#noteFiles(action);
    const step = { ...call, index: this.#steps++, failed, output };
    for (const detector of this.#detectors) detector.step?.(step);
  }

  #noteFiles(action: Action): void {
    if (action.kind === "read") keepRecent(this.#read, action.path, true, 1000);
    if (action.kind === "edit") for (const { path } of action.changes) keepRecent(this.#edited, path, true);
    const sought = action.kind === "command" ? soughtBy(action.command) : null;
    if (sought?.isPath) keepRecent(this.#read, sought.pattern, true, 1000);
  }

  finish(file: Pick<TranscriptSummary, "path" | "agent" | "unknown_lines" | "unreadable_lines">): Transcript {
    const end = { turn: Math.max(1, this.#turn), steps: this.#steps };
    return {
      summary: {
        ...file,
        session_id: this.#identity?.id ?? null,
        cwd: this.#identity?.cwd ?? null,
        started: this.#identity?.started ?? null,
        subagent: this.#identity?.subagent ?? false,
        turns: this.#turn,
        calls: this.#steps,
        stalls: this.#detectors.flatMap((detector) => detector.stall(end) ?? []),
      },
      requests: this.#requests,
      lastReply: this.#lastReply,
      filesRead: [...this.#read.keys()],
      filesEdited: [...this.#edited.keys()],
    };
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
  return text.length <= 4000 ? text : `${clip(text, 4000)}\n${createHash("sha1").update(text).digest("base64")}`;
}
