import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const USAGE = { input_tokens: 1000, output_tokens: 100 };

/**
 * A model on loopback that speaks Anthropic's messages, and OpenAI's responses and chat completions. `script` gets
 * `{ body, text, toolResults, headers }` and returns `{ text }`, `{ tool, input }` or `{ status, message }`.
 */
export async function modelServer(script) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const protocol = PROTOCOLS[new URL(request.url, "http://127.0.0.1").pathname];
    if (!protocol || request.method !== "POST") return response.writeHead(404).end();
    const body = await json(request);
    const toolResults = protocol
      .toolResults(body)
      .map((result) => (typeof result === "string" ? result : JSON.stringify(result)));
    requests.push({ body, text: JSON.stringify(body), toolResults, headers: request.headers });
    const reply = await script(requests.at(-1));
    if (reply.status) {
      const error = { type: "error", error: { type: reply.type ?? "api_error", message: reply.message } };
      response.writeHead(reply.status, { "content-type": "application/json", "retry-after-ms": "1" });
      return response.end(JSON.stringify(error));
    }
    const whole = protocol.whole(reply, `call_${requests.length}`, body);
    response.writeHead(200, { "content-type": body.stream ? "text/event-stream" : "application/json" });
    const frames = (events) =>
      events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
    response.end(body.stream ? frames(protocol.events(whole)) : JSON.stringify(whole));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

const PROTOCOLS = {
  "/v1/messages": {
    toolResults: ({ messages }) =>
      messages
        .flatMap(({ content }) => content)
        .filter(({ type }) => type === "tool_result")
        .map(({ content }) => content),
    whole: ({ text, tool, input }, id, { model }) => ({
      id: `msg_${id}`,
      type: "message",
      role: "assistant",
      model,
      content: [tool ? { type: "tool_use", id, name: tool, input } : { type: "text", text }],
      stop_reason: tool ? "tool_use" : "end_turn",
      usage: USAGE,
    }),
    events: ({ content: [block], stop_reason, ...message }) => [
      { type: "message_start", message: { ...message, content: [] } },
      {
        type: "content_block_start",
        index: 0,
        content_block: { ...block, ...(block.name ? { input: {} } : { text: "" }) },
      },
      {
        type: "content_block_delta",
        index: 0,
        delta: block.name
          ? { type: "input_json_delta", partial_json: JSON.stringify(block.input) }
          : { type: "text_delta", text: block.text },
      },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage: USAGE },
      { type: "message_stop" },
    ],
  },
  "/v1/responses": {
    toolResults: ({ input }) => input.filter(({ type }) => type === "function_call_output").map(({ output }) => output),
    whole: ({ text, tool, namespace, input }, id) => ({
      id,
      output: [
        tool
          ? { type: "function_call", call_id: id, name: tool, namespace, arguments: JSON.stringify(input) }
          : { type: "message", id, role: "assistant", content: [{ type: "output_text", text }] },
      ],
      usage: { ...USAGE, total_tokens: 1100 },
    }),
    events: (response) => [
      { type: "response.created", response: { id: response.id } },
      { type: "response.output_item.done", output_index: 0, item: response.output[0] },
      { type: "response.completed", response },
    ],
  },
  "/v1/chat/completions": {
    toolResults: ({ messages }) => messages.filter(({ role }) => role === "tool").map(({ content }) => content),
    whole({ text, tool, input }, id) {
      const tool_calls = tool && [{ id, type: "function", function: { name: tool, arguments: JSON.stringify(input) } }];
      const message = { role: "assistant", content: text ?? null, tool_calls };
      const usage = { prompt_tokens: USAGE.input_tokens, completion_tokens: USAGE.output_tokens };
      return { id, choices: [{ index: 0, message, finish_reason: tool ? "tool_calls" : "stop" }], usage };
    },
  },
};
