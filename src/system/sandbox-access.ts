import { homedir } from "node:os";
import { join } from "node:path";

/** What the user's own config adds to the sandbox. */
export interface SandboxAccess {
  /** `NAME` passes our own value on, and `NAME=value` sets one. */
  variables?: string[] | null | undefined;
  /** Absolute, or from `~`. */
  readable?: string[] | null | undefined;
}

/** The values are read as each command starts, so that no run stores them. */
export function grantedBy({ variables, readable }: SandboxAccess): { env: Record<string, string>; readable: string[] } {
  const pairs = (variables ?? []).flatMap((variable) => {
    const [, name = "", value = process.env[name]] = /^([^=]*)(?:=(.*))?$/s.exec(variable) ?? [];
    return value === undefined ? [] : [[name, value]];
  });
  return {
    env: Object.fromEntries(pairs),
    readable: (readable ?? []).map((path) => (path.startsWith("~") ? join(homedir(), path.slice(1)) : path)),
  };
}
