import { hasCode, messageOf, SignalboxError } from "../../system/errors.ts";
import { createClaudeCodeReader } from "./claude-code.ts";
import { readCodexLine } from "./codex.ts";
import { readJsonLines } from "./json-lines.ts";
import { Session, type Transcript } from "./session.ts";

export class NotATranscriptError extends SignalboxError {}

/** Reads a Claude Code or Codex transcript of any size in one pass, and finds what it was stalled on at its end. */
export async function readTranscript(path: string, signal?: AbortSignal): Promise<Transcript> {
  const readers = { claude: createClaudeCodeReader(), codex: readCodexLine };
  const session = new Session();
  let agent: keyof typeof readers | undefined;
  let unknown = 0;
  let unreadable = 0;
  try {
    for await (const [line, number] of readJsonLines(path)) {
      signal?.throwIfAborted();
      const writer = line && "payload" in line ? "codex" : "claude";
      const events = line && readers[agent ?? writer](line);
      if (!line) unreadable++;
      else if (!events) unknown++;
      else agent ??= writer;
      for (const event of events ?? []) session.take(event, number);
    }
  } catch (cause) {
    if (!hasCode(cause, "ENOENT", "EISDIR", "EACCES", "ENOTDIR", "EIO")) throw cause;
    const why = hasCode(cause, "ENOENT") ? "there is no such file" : messageOf(cause);
    throw new SignalboxError(`Cannot read ${path}: ${why}. \`signalbox recover --list\` finds transcripts.`, { cause });
  }
  if (!agent) {
    throw new NotATranscriptError(`${path} is not a Claude Code or Codex transcript. Name the session's .jsonl file.`);
  }
  return session.finish({ path, agent, unknown_lines: unknown, unreadable_lines: unreadable });
}
