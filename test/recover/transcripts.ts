/** Transcripts in each agent's own format. A step is a list of lines, so steps can be mixed freely. */
let calls = 0;

const line = (type, content, more = {}) => ({
  type,
  sessionId: "0a1b-2c3d",
  message: { role: type, content },
  ...more,
});

export const claude = {
  user: (text, more = {}) => [line("user", text, more)],
  say: (text, more = {}) => [line("assistant", [{ type: "text", text }], more)],
  tool(name, input, content = "", is_error = false) {
    const id = `call-${calls++}`;
    return [
      line("assistant", [{ type: "tool_use", id, name, input }]),
      line("user", [{ type: "tool_result", tool_use_id: id, content, is_error }]),
    ];
  },
  run: (command, output = "ok") => claude.tool("Bash", { command }, output),
  fail: (command, output) => claude.tool("Bash", { command }, `Exit code 1\n${output}`, true),
  edit: (file_path, old_string, new_string) => claude.tool("Edit", { file_path, old_string, new_string }, "updated"),
  search: (pattern, found = "No files found") => claude.tool("Grep", { pattern }, found),
  full: () => claude.say("Prompt is too long", { isApiErrorMessage: true }),
  compact: () => [{ type: "system", subtype: "compact_boundary", compactMetadata: { trigger: "auto" } }],
};

const item = (payload) => ({ type: "response_item", payload });

export const codex = {
  user: (text) => [item({ type: "message", role: "user", content: [{ type: "input_text", text }] })],
  say: (text) => [item({ type: "message", role: "assistant", content: [{ type: "output_text", text }] })],
  tool(name, input, output) {
    const call_id = `call-${calls++}`;
    return [
      item({ type: "function_call", name, arguments: JSON.stringify(input), call_id }),
      item({ type: "function_call_output", call_id, output }),
    ];
  },
  exec: (cmd, code, output) =>
    codex.tool(
      "exec_command",
      { cmd },
      `Chunk ID: ${calls}\nWall time: 0.${calls} seconds\nProcess exited with code ${code}\nOutput:\n${output}`,
    ),
  custom(name, input, text) {
    const call_id = `call-${calls++}`;
    return [
      item({ type: "custom_tool_call", name, input, call_id }),
      item({ type: "custom_tool_call_output", call_id, output: [{ type: "input_text", text }] }),
    ];
  },
  run: (command, output = "ok") => codex.exec(command, 0, output),
  fail: (command, output) => codex.exec(command, 1, output),
  edit: (path, from, to) =>
    codex.custom(
      "apply_patch",
      `*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch`,
      "Success.",
    ),
  search: (pattern, found = "") => codex.exec(`rg -n -g '*.ts' '${pattern}' src`, found ? 0 : 1, found),
  full: () => [
    { type: "event_msg", payload: { type: "error", message: "Codex ran out of room in the model's context window." } },
  ],
  compact: () => [{ type: "compacted", payload: {} }],
};

export const jsonl = (...steps) =>
  `${steps
    .flat(Number.POSITIVE_INFINITY)
    .map((one) => JSON.stringify(one))
    .join("\n")}\n`;

export const times = (count, step) => Array.from({ length: count }, (_, index) => step(index));
