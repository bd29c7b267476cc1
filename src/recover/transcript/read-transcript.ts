import { hasCode, messageOf, SignalboxError } from "../../system/errors.ts";
import { readJsonLines } from "./json-lines.ts";
import { Session, type Transcript } from "./session.ts";

export class NotATranscriptError extends SignalboxError {}

/** Reads a Claude Code or Codex transcript of any size in one pass, and finds what it was stalled on at its end. */
export async function readTranscript(path: string, signal?: AbortSignal): Promise<Transcript> {
  const session = new Session();
  try {
    for await (const [line, number] of readJsonLines(path)) {
      signal?.throwIfAborted();
      session.read(line, number);
    }
  } catch (cause) {
    if (!hasCode(cause, "ENOENT", "EISDIR", "EACCES", "ENOTDIR", "EIO")) throw cause;
    const why = hasCode(cause, "ENOENT") ? "there is no such file" : messageOf(cause);
    throw new SignalboxError(`Cannot read ${path}: ${why}. \`signalbox recover --list\` finds transcripts.`, { cause });
  }
  const transcript = session.finish(path);
  if (transcript) return transcript;
  throw new NotATranscriptError(`${path} is not a Claude Code or Codex transcript. Name the session's .jsonl file.`);
}
