import { asRecord, parseJson } from "../../project/data-file.ts";
import { type Action, type Change, CONTEXT_LIMIT, type ToolResult, type TranscriptEvent } from "./events.ts";
import { asRecords, asText, contentText } from "./json-lines.ts";
import { digest } from "./text.ts";

/** The CLI writes these in the user's name. */
const NOT_TYPED =
  /^\s*(<(environment_context|user_instructions|turn_aborted|user_shell_command|skill|subagent_|hook_prompt)|# AGENTS\.md)/;

/** A JavaScript string, as the argument of a tool in a script. */
const STRING = String.raw`("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\x60(?:[^\x60\\]|\\.)*\x60)`;
const SCRIPTED_COMMAND = new RegExp(String.raw`\b(?:cmd|command)["']?\s*:\s*${STRING}`, "gs");

/** Null for a line of an unknown type. */
export function readCodexLine(line: Record<string, unknown>): TranscriptEvent[] | null {
  const payload = asRecord(line.payload);
  switch (line.type) {
    case "session_meta": {
      const subagent = "subagent" in asRecord(payload.source);
      return [
        {
          type: "session",
          id: asText(payload.id) || undefined,
          cwd: asText(payload.cwd) || undefined,
          started: asText(line.timestamp) || undefined,
          subagent,
        },
      ];
    }
    case "response_item":
      return itemEvents(payload);
    case "event_msg":
      return limitEvents(payload);
    case "compacted":
      return [{ type: "compaction" }];
    case "turn_context":
    case "token_usage_record":
    case "world_state":
      return [];
    default:
      return null;
  }
}

function limitEvents(payload: Record<string, unknown>): TranscriptEvent[] {
  const error = payload.type === "error" ? payload : asRecord(payload.error);
  if (CONTEXT_LIMIT.test(asText(error.message))) return [{ type: "limit", text: asText(error.message) }];
  const { model_context_window: window, last_token_usage: last } = asRecord(payload.info);
  const used = Number(asRecord(last).total_tokens);
  const full = typeof window === "number" && window > 0 && used >= window;
  return full ? [{ type: "limit", text: `all ${window} tokens of the context are used` }] : [];
}

function itemEvents(item: Record<string, unknown>): TranscriptEvent[] | null {
  const id = asText(item.call_id);
  switch (item.type) {
    case "message": {
      const text = contentText(item.content);
      if (item.role === "assistant") return [{ type: "reply", text }];
      return item.role === "user" && !NOT_TYPED.test(text) ? [{ type: "prompt", text }] : [];
    }
    case "function_call":
      return [
        { type: "call", id, action: functionAction(asText(item.name), asRecord(parseJson(asText(item.arguments)))) },
      ];
    case "local_shell_call":
      return [{ type: "call", id, action: functionAction("shell", asRecord(item.action)) }];
    case "custom_tool_call":
      return [{ type: "call", id, action: scriptAction(asText(item.name), asText(item.input)) }];
    case "function_call_output":
    case "custom_tool_call_output":
      return [{ type: "result", id, result: resultOf(contentText(item.output)) }];
    case "additional_tools":
    case "reasoning":
    case "web_search_call":
    case "ghost_snapshot":
    case "compaction":
      return [];
    default:
      return null;
  }
}

function functionAction(tool: string, input: Record<string, unknown>): Action {
  if (tool === "write_stdin") return { kind: "poll", process: String(input.session_id) };
  if (tool === "spawn_agent") return { kind: "delegation" };
  if (tool === "apply_patch") return commandAction(asText(input.input));
  if (tool === "request_user_input") {
    const questions = asRecords(input.questions).map(({ question }) => asText(question));
    return { kind: "question", text: questions.join(" ") };
  }
  const command = input.cmd ?? input.command;
  if (typeof command === "string") return commandAction(command);
  if (!Array.isArray(command)) return { kind: "other", tool, input: digest(JSON.stringify(input)) };
  const words = command.map(asText);
  return commandAction(/^-l?c$/.test(words[1] ?? "") ? words.slice(2).join(" ") : words.join(" "));
}

/** The `exec` tool takes JavaScript that calls the other tools. What it spells out as a string can be read. */
function scriptAction(tool: string, script: string): Action {
  if (tool === "apply_patch") return commandAction(script);
  const patch = /\*\*\* Begin Patch.*\*\*\* End Patch/s.exec(script)?.[0];
  if (patch) return commandAction(patch.includes("\n") ? patch : unescaped(patch));
  const commands = [...script.matchAll(SCRIPTED_COMMAND)].map(([, literal = ""]) => unescaped(literal.slice(1, -1)));
  if (commands.length > 0) return commandAction(commands.join(" && "));
  const process = /write_stdin\(.*?session_id["']?\s*:\s*(\d+)/s.exec(script)?.[1];
  return process ? { kind: "poll", process } : { kind: "other", tool, input: digest(script) };
}

function unescaped(literal: string): string {
  return literal.replace(/\\(.)/gs, (_, letter: string) => ({ n: "\n", t: "\t" })[letter] ?? letter);
}

export function commandAction(command: string): Action {
  return command.includes("*** Begin Patch")
    ? { kind: "edit", changes: changesIn(command) }
    : { kind: "command", command };
}

function changesIn(patch: string): Change[] {
  return patch.split(/^\*\*\* (?=(?:Add|Update) File: )/m).flatMap((part) => {
    const [, verb, path] = /^(Add|Update) File: (.*)/.exec(part) ?? [];
    if (!path) return [];
    return part.split(/^@@.*/m).flatMap((hunk) => {
      const side = (mark: RegExp) => (hunk.match(mark) ?? []).map((line) => line.slice(1)).join("\n");
      const [before, after] = [side(/^-.*/gm), side(/^\+.*/gm)];
      return before || after ? [{ path, before: verb === "Add" ? null : before, after }] : [];
    });
  });
}

/** By version and tool, the exit code is in a header above the output, or in JSON around it. */
function resultOf(text: string): ToolResult {
  if (/^(aborted|exec command rejected|patch rejected)/.test(text)) return { status: "not-run", output: text };
  const [, header = "", body = text] = /^((?:.+\n){1,6}?)Output:\n?([\s\S]*)/.exec(text) ?? [];
  const wrapped = body.split(/\n(?=\{)/).flatMap((line) => (line.startsWith("{") ? asRecords([parseJson(line)]) : []));
  const reports = wrapped.filter((report) => typeof report.output === "string");
  const output = reports.length > 0 ? reports.map((report) => report.output).join("\n") : body;
  const process = /running with session ID (\d+)/.exec(header)?.[1] ?? reports.at(-1)?.session_id;
  if (process) return { status: "running", output, process: String(process) };
  const codes = [
    /(?:Exit code:?|exited with code) (-?\d+)/.exec(header || text.slice(0, 80))?.[1],
    ...reports.map((report) => report.exit_code ?? asRecord(report.metadata).exit_code),
  ];
  // A script may print a command's output and drop its exit code.
  const isSilent = header.startsWith("Script") && reports.length === 0;
  const failed =
    codes.some(Number) ||
    (isSilent && /^\w*Error: |: command not found$/m.test(output)) ||
    /^(Script failed|apply_patch verification failed|failed to |execution error)/.test(text);
  return { status: failed ? "failed" : "ok", output };
}
