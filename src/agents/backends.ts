import { SignalboxError } from "../system/errors.ts";
import { findExecutable } from "../system/executables.ts";
import type { Agent, AgentSettings } from "./agent.ts";

/** Each throws `SignalboxError` when it cannot work here. `host` has no agent: its jobs are handed to the caller. */
export const backends = {
  claude: async () => (await import("./claude.ts")).claudeAgent(),
  codex: async () => (await import("./codex.ts")).codexAgent(),
  api: async (settings) => (await import("./api.ts")).apiAgent(settings),
  command: async (settings) => (await import("./command.ts")).commandAgent(settings),
  host: async () => null,
} satisfies Record<string, (settings: AgentSettings) => Promise<Agent | null>>;

export type BackendName = keyof typeof backends;

export function isBackendName(name: string): name is BackendName {
  return Object.hasOwn(backends, name);
}

/** The installed CLI that comes first on PATH. */
export function defaultBackend(): BackendName | null {
  const name = findExecutable("claude", "codex")?.name;
  return name && isBackendName(name) ? name : null;
}

export function noBackendError(): SignalboxError {
  return new SignalboxError(
    "This needs a model, and neither claude nor codex is on PATH. " +
      "Install one (npm install -g @anthropic-ai/claude-code, or @openai/codex) and log in. " +
      "Or pass --agent api --model NAME with ANTHROPIC_API_KEY or OPENAI_BASE_URL set, " +
      "--agent-command 'PROG ARG…' for any other program, or --agent host if you are an agent yourself.",
  );
}
