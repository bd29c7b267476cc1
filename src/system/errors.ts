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

/** Undefined when the work throws. For a failure that is nobody's to mend, such as a file that another process removed. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** For `catch`: handles the errors of one class, and throws the others on. */
export function onError<Kind extends Error, T>(kind: new (...args: never[]) => Kind, handle: (error: Kind) => T) {
  return (error: unknown): T => {
    if (error instanceof kind) return handle(error);
    throw error;
  };
}
