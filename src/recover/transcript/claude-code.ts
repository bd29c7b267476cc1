import { asRecord } from "../../project/data-file.ts";
import { type Action, CONTEXT_LIMIT, type LineReader, type Result, type TranscriptEvent } from "./events.ts";
import { asRecords, asText, contentText } from "./json-lines.ts";

const BOOKKEEPING = new Set([
  ...["progress", "summary", "file-history-snapshot", "queue-operation", "pr-link", "attachment"],
  ...["last-prompt", "custom-title", "ai-title", "agent-name", "permission-mode", "tag"],
  ...["api-request", "api-request-route", "api-request-blob", "api-request-shape", "atis-latch"],
  ...["call-started", "cost-state", "tools-used"],
]);

/** The CLI writes these in the user's name. */
const NOT_TYPED =
  /^\s*(<(local-command-|bash-|task-notification|system-reminder|ide_|command-name>\/(exit|clear|compact|ide|model|cost)\b)|\[Request interrupted)/;

const NOT_RUN = /^(The user doesn't want to|\[Request interrupted|<tool_use_error>(Sibling tool call|Cancelled))/;

export function createClaudeCodeReader(): LineReader {
  let subagent: boolean | undefined;
  return (line) => {
    if (BOOKKEEPING.has(asText(line.type))) return [];
    if (line.type === "system") return systemEvents(line);
    if (line.type !== "user" && line.type !== "assistant") return null;
    const events: TranscriptEvent[] = [];
    if (subagent === undefined) {
      subagent = line.isSidechain === true;
      const id = asText(subagent ? line.agentId : undefined) || asText(line.sessionId) || undefined;
      events.push({
        type: "session",
        id,
        cwd: asText(line.cwd) || undefined,
        started: asText(line.timestamp) || undefined,
        subagent,
      });
    }
    // Old versions mix the lines of subagents into their parent's file.
    if (line.isSidechain === true && !subagent) return events;
    return [...events, ...(line.type === "user" ? userEvents(line) : assistantEvents(line))];
  };
}

function systemEvents(line: Record<string, unknown>): TranscriptEvent[] {
  const forced = line.subtype === "compact_boundary" && asRecord(line.compactMetadata).trigger !== "manual";
  return forced ? [{ type: "compaction" }] : [];
}

function userEvents(line: Record<string, unknown>): TranscriptEvent[] {
  const { content } = asRecord(line.message);
  const results = asRecords(content).filter((block) => block.type === "tool_result");
  if (results.length > 0) {
    return results.map((block) => ({ type: "result", id: asText(block.tool_use_id), result: resultOf(block) }));
  }
  if (line.isMeta === true || line.isCompactSummary === true) return [];
  const parts = typeof content === "string" ? [content] : asRecords(content).map((block) => asText(block.text));
  const typed = parts.filter((text) => !NOT_TYPED.test(text));
  return typed.length > 0 ? [{ type: "prompt", text: typed.join("\n") }] : [];
}

function resultOf(block: Record<string, unknown>): Result {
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

function actionOf(tool: string, input: Record<string, unknown>): Action {
  const path = asText(input.file_path) || asText(input.notebook_path);
  const replacement = (edit: Record<string, unknown>) => ({
    path,
    before: asText(edit.old_string),
    after: asText(edit.new_string),
  });
  switch (tool) {
    case "Bash":
      return { kind: "command", command: asText(input.command) };
    case "Edit":
      return { kind: "edit", changes: [replacement(input)] };
    case "MultiEdit":
      return { kind: "edit", changes: asRecords(input.edits).map(replacement) };
    case "Write":
      return { kind: "edit", changes: [{ path, before: null, after: asText(input.content) }] };
    case "Grep":
    case "Glob":
      return { kind: "search", pattern: asText(input.pattern) };
    case "Read":
      return { kind: "read", path };
    case "AskUserQuestion": {
      const questions = [input, ...asRecords(input.questions)].map(({ question }) => asText(question));
      return { kind: "question", text: questions.join(" ").trim() };
    }
    default:
      return { kind: "other", tool };
  }
}
