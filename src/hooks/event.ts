import { basename, dirname, join, resolve } from "node:path";
import { asRecord, isRecord, parseJson } from "../project/data-file.ts";
import { actionOf } from "../recover/transcript/claude-code.ts";
import { commandAction } from "../recover/transcript/codex.ts";
import type { Action } from "../recover/transcript/events.ts";
import { asText } from "../recover/transcript/json-lines.ts";
import { SignalboxError } from "../system/errors.ts";
import { decode } from "../text/decode.ts";

const EVENT_NAMES = ["SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "Stop"] as const;
export type EventName = (typeof EVENT_NAMES)[number];

/** The call that has just ended. */
export interface ToolUse {
  id: string;
  action: Action;
  output: string;
  /** Null when the event does not say: Codex gives a command's output without its exit code. */
  failed: boolean | null;
}

export interface HookEvent {
  name: EventName;
  cwd: string;
  /** Tells one conversation from another. A subagent has one of its own. */
  conversation: string;
  transcript: string | null;
  /** The user's message, or the agent's last one. */
  message: string;
  tool: ToolUse | null;
  /** The conversation goes on from a summary. */
  isCompacted: boolean;
  /** A hook has already kept the agent from stopping in this turn. */
  wasSentBack: boolean;
}

/** Null for an event that no guard listens to. */
export function parseEvent(input: Buffer): HookEvent | null {
  const fields = parseJson(decode(input) ?? "");
  if (!isRecord(fields) || typeof fields.hook_event_name !== "string") {
    throw new SignalboxError("The input is not a hook event: a JSON object with hook_event_name.");
  }
  const name = EVENT_NAMES.find((known) => known === fields.hook_event_name);
  if (!name) return null;
  const cwd = resolve(asText(fields.cwd));
  return {
    name,
    cwd,
    conversation: `${asText(fields.session_id) || asText(fields.transcript_path)} ${asText(fields.agent_id)}`,
    transcript: transcriptOf(fields, cwd),
    message: asText(fields.prompt) || asText(fields.last_assistant_message),
    tool: name.startsWith("PostToolUse") && fields.is_interrupt !== true ? toolUseOf(fields) : null,
    isCompacted: fields.source === "compact",
    wasSentBack: fields.stop_hook_active === true,
  };
}

/** In a subagent, Claude Code names the parent's transcript. Codex, whose events have a turn_id, names the right one. */
function transcriptOf(fields: Record<string, unknown>, cwd: string): string | null {
  if (!asText(fields.transcript_path)) return null;
  const path = resolve(cwd, asText(fields.transcript_path));
  const subagent = "turn_id" in fields ? "" : basename(asText(fields.agent_id));
  return subagent ? join(dirname(path), basename(path, ".jsonl"), "subagents", `agent-${subagent}.jsonl`) : path;
}

function toolUseOf(fields: Record<string, unknown>): ToolUse {
  const [tool, input, response] = [asText(fields.tool_name), asRecord(fields.tool_input), fields.tool_response];
  const isShell = tool === "Bash" || tool === "apply_patch";
  const action = isShell ? commandAction(asText(input.command)) : actionOf(tool, input);
  const id = asText(fields.tool_use_id);
  if (fields.hook_event_name === "PostToolUseFailure")
    return { id, action, output: asText(fields.error), failed: true };
  if (typeof response === "string") return { id, action, output: response, failed: null };
  const { stdout, stderr } = asRecord(response);
  return { id, action, output: [asText(stdout), asText(stderr)].filter(Boolean).join("\n"), failed: false };
}
