import { createHash } from "node:crypto";
import { withoutSecrets } from "../../text/redact.ts";
import { oneLine, truncate } from "../../text/terminal.ts";

/** Both ends of a long text. It is a copy, since V8 keeps the whole of a string alive for the sake of a slice. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return Buffer.from(`${text.slice(0, length / 2)}\n…\n${text.slice(-length / 2)}`).toString();
}

/** The start of a text on one line, for a summary. Secrets go first, since half of one would not be recognised. */
export function excerpt(text: string, length: number): string {
  return truncate(oneLine(withoutSecrets(text.slice(0, length + 4000))).trim(), length);
}

export function digest(text: string): string {
  return createHash("sha1").update(text).digest("base64");
}

export const anyOf = (...phrases: string[]) => new RegExp(String.raw`\b(${phrases.join("|")})\b`, "i");

/** A reversal that the user asked for is no loop of the agent's. */
export function asksToRevert(prompt: string): boolean {
  return /\b(revert|undo|(put|change|go|switch) (it |that )?back)\b/i.test(prompt);
}
