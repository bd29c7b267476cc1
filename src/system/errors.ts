/** A reason that a command cannot run which its user can mend. The message is one line: the cause, then the remedy. */
export class SignalboxError extends Error {
  override name = "SignalboxError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}
