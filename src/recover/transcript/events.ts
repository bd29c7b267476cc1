/** One replacement in a file. A file that is written whole has no `before`. */
export interface Change {
  path: string;
  before: string | null;
  after: string;
}

/** What a tool call does, whichever agent made it. */
export type Action =
  | { kind: "command"; command: string }
  | { kind: "edit"; changes: Change[] }
  | { kind: "search"; pattern: string }
  | { kind: "read"; path: string }
  | { kind: "question"; text: string }
  /** A look at a command that is still running. Its result may be that command's. */
  | { kind: "poll"; process: string }
  /** Work that another agent is given, and whose steps this transcript does not show. */
  | { kind: "delegation" }
  /** `input` is a digest. */
  | { kind: "other"; tool: string; input: string };

export type ToolResult =
  | { status: "ok" | "failed"; output: string }
  /** The call was refused, cancelled or interrupted, so it says nothing about the work. */
  | { status: "not-run"; output: string }
  | { status: "running"; output: string; process: string };

export type TranscriptEvent =
  | { type: "session"; id: string | undefined; cwd: string | undefined; started: string | undefined; subagent: boolean }
  | { type: "prompt"; text: string }
  | { type: "reply"; text: string }
  | { type: "call"; id: string; action: Action }
  | { type: "result"; id: string; result: ToolResult }
  | { type: "compaction" }
  | { type: "limit"; text: string }
  /** A line that could not be read, and so may have been anything. */
  | { type: "damage" };

export const CONTEXT_LIMIT =
  /prompt is too long|input is too long|context[_ ](length|window|limit)|conversation (is )?too long|output token maximum/i;
