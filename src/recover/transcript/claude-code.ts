import { asRecord } from "../../project/data-file.ts";
import { type Action, CONTEXT_LIMIT, type ToolResult, type TranscriptEvent } from "./events.ts";
import { asRecords, asText, contentText } from "./json-lines.ts";
import { digest } from "./text.ts";

const BOOKKEEPING = new Set([
  ...["progress", "summary", "file-history-snapshot", "queue-operation", "pr-link", "attachment"],
  ...["last-prompt", "custom-title", "ai-title", "agent-name", "permission-mode", "tag"],
  ...["api-request", "api-request-route", "api-request-blob", "api-request-shape", "atis-latch"],
  ...["call-started", "cost-state", "tools-used"],
]);

/** The CLI writes these in the user's name. */
const NOT_TYPED =
  /^\s*(<(local-command-|bash-|task-notification|system-reminder|ide_|command-name>\/(exit|clear|compact|ide|model|cost)\b)|\[Request interrupted|Stop hook feedback:)/;

const NOT_RUN = /^(The user doesn't want to|\[Request interrupted|<tool_use_error>(Sibling tool call|Cancelled))/;

/** What the user typed in refusing a call. */
const REFUSAL = /^The user doesn't want to.*?the user said:\s*(.+)/s;

/** Null for a line of an unknown type. `isSubagent` is undefined until a line has said whose transcript this is. */
export function readClaudeCodeLine(line: Record<string, unknown>, isSubagent?: boolean): TranscriptEvent[] | null {
  if (BOOKKEEPING.has(asText(line.type))) return [];
  if (line.type === "system") return systemEvents(line);
  if (line.type !== "user" && line.type !== "assistant") return null;
  // Old versions mix the lines of subagents into their parent's file.
  if (line.isSidechain === true && isSubagent === false) return [];
  const events = line.type === "user" ? userEvents(line) : assistantEvents(line);
  return isSubagent === undefined ? [sessionEvent(line), ...events] : events;
}

function sessionEvent({ isSidechain, agentId, sessionId, cwd, timestamp }: Record<string, unknown>): TranscriptEvent {
  const subagent = isSidechain === true;
  const id = asText(subagent ? agentId : undefined) || asText(sessionId) || undefined;
  return { type: "session", id, cwd: asText(cwd) || undefined, started: asText(timestamp) || undefined, subagent };
}

function systemEvents(line: Record<string, unknown>): TranscriptEvent[] {
  const forced = line.subtype === "compact_boundary" && asRecord(line.compactMetadata).trigger !== "manual";
  return forced ? [{ type: "compaction" }] : [];
}

function userEvents(line: Record<string, unknown>): TranscriptEvent[] {
  const { content } = asRecord(line.message);
  const results = asRecords(content).filter((block) => block.type === "tool_result");
  if (results.length > 0) {
    const said = results
      .filter(({ is_error }) => is_error)
      .flatMap(({ content }) => REFUSAL.exec(contentText(content))?.[1] ?? []);
    return [
      ...results.map((block) => ({ type: "result" as const, id: asText(block.tool_use_id), result: resultOf(block) })),
      ...said.slice(0, 1).map((text) => ({ type: "prompt" as const, text })),
    ];
  }
  if (line.isMeta === true || line.isCompactSummary === true) return [];
  const parts = typeof content === "string" ? [content] : asRecords(content).map((block) => asText(block.text));
  const typed = parts.filter((text) => !NOT_TYPED.test(text));
  return typed.length > 0 ? [{ type: "prompt", text: typed.join("\n") }] : [];
}

function resultOf(block: Record<string, unknown>): ToolResult {
  const output = contentText(block.content);
  if (NOT_RUN.test(output)) return { status: "not-run", output };
  return { status: block.is_error === true ? "failed" : "ok", output: output.replace(/<\/?tool_use_error>/g, "") };
}

function assistantEvents(line: Record<string, unknown>): TranscriptEvent[] {
  const { content, model, stop_reason } = asRecord(line.message);
  const text = contentText(content);
  const fromCli = line.isApiErrorMessage === true || model === "<synthetic>";
  if (/^(API Error.{0,120})?Prompt is too long/i.test(text) || (fromCli && CONTEXT_LIMIT.test(text))) {
    return [{ type: "limit", text }];
  }
  if (fromCli) return [];
  const events: TranscriptEvent[] = text.trim() ? [{ type: "reply", text }] : [];
  for (const { type, id, name, input } of asRecords(content)) {
    if (type === "tool_use")
      events.push({ type: "call", id: asText(id), action: actionOf(asText(name), asRecord(input)) });
  }
  if (stop_reason === "max_tokens" || stop_reason === "model_context_window_exceeded") {
    events.push({ type: "limit", text: `the reply was cut off (${stop_reason})` });
  }
  return events;
}

export function actionOf(tool: string, input: Record<string, unknown>): Action {
  const path = asText(input.file_path) || asText(input.notebook_path);
  const replacement = (edit: Record<string, unknown>) => ({
    path,
    before: asText(edit.old_string),
    after: asText(edit.new_string),
  });
  switch (tool) {
    case "Bash":
    case "PowerShell":
      return { kind: "command", command: asText(input.command) };
    case "Edit":
      return { kind: "edit", changes: [replacement(input)] };
    case "MultiEdit":
      return { kind: "edit", changes: asRecords(input.edits).map(replacement) };
    case "Write":
      return { kind: "edit", changes: [{ path, before: null, after: asText(input.content) }] };
    case "NotebookEdit":
      return { kind: "edit", changes: [{ path, before: "", after: asText(input.new_source) }] };
    case "Grep":
    case "Glob":
      return { kind: "search", pattern: asText(input.pattern) };
    case "Read":
      return { kind: "read", path };
    case "AskUserQuestion": {
      const questions = [input, ...asRecords(input.questions)].map(({ question }) => asText(question));
      return { kind: "question", text: questions.join(" ").trim() };
    }
    case "Task":
    case "Agent":
      return { kind: "delegation" };
    default:
      return { kind: "other", tool, input: digest(JSON.stringify(input)) };
  }
}
