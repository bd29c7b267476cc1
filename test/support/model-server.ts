import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const USAGE = { input_tokens: 1000, output_tokens: 100 };

/**
 * A model on loopback that speaks Anthropic's messages, and OpenAI's responses and chat completions. `script` gets
 * `{ body, text, toolResults, headers }` and returns `{ text }`, `{ tool, input }` or `{ status, message }`. A reply may
 * set its `usage`, come `whole` although a stream was asked for, or break off with `streamError` or `hangUp`.
 */
export async function modelServer(script) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://127.0.0.1").pathname;
    const protocol = PROTOCOLS[path];
    if (!protocol || request.method !== "POST") return response.writeHead(404).end();
    const body = await json(request);
    const toolResults = protocol
      .toolResults(body)
      .map((result) => (typeof result === "string" ? result : JSON.stringify(result)));
    requests.push({ body, text: JSON.stringify(body), toolResults, headers: request.headers, path });
    const reply = protocol.refusal?.(body, requests) ?? (await script(requests.at(-1)));
    if (reply.status) {
      const error = { type: "error", error: { type: reply.type ?? "api_error", message: reply.message } };
      response.writeHead(reply.status, { "content-type": "application/json", "retry-after-ms": "1" });
      return response.end(JSON.stringify(error));
    }
    const whole = protocol.whole(reply, `call_${requests.length}`, body);
    const streams = body.stream && !reply.whole;
    response.writeHead(200, { "content-type": streams ? "text/event-stream" : "application/json" });
    if (!streams) return response.end(JSON.stringify(whole));
    const frame = (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
    const frames = protocol.events(whole, body).map(frame);
    if (reply.hangUp) return response.write(frames[0], () => response.destroy());
    response.end(reply.streamError ? frames[0] + frame({ type: "error", error: reply.streamError }) : frames.join(""));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

export const THINKING_MODEL = "claude-opus-5-5";
export const REASONING_MODEL = "gpt-5.6-luna";

const badRequest = (message) => ({ status: 400, type: "invalid_request_error", message });

const PROTOCOLS = {
  "/v1/messages": {
    /** A model's earlier thinking is bound to the tools that it had then. */
    refusal({ model, messages, tools }, requests) {
      const isRebound = messages.length > 1 && JSON.stringify(tools) !== JSON.stringify(requests.at(-2)?.body.tools);
      if (model === THINKING_MODEL && isRebound) return badRequest("The block is bound to a different conversation");
    },
    toolResults: ({ messages }) =>
      messages
        .flatMap(({ content }) => content)
        .filter(({ type }) => type === "tool_result")
        .map(({ content }) => content),
    whole: ({ text, tool, input, usage = USAGE }, id, { model }) => ({
      id: `msg_${id}`,
      type: "message",
      role: "assistant",
      model,
      content: [tool ? { type: "tool_use", id, name: tool, input } : { type: "text", text }],
      stop_reason: tool ? "tool_use" : "end_turn",
      usage,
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
      { type: "message_delta", delta: { stop_reason }, usage: message.usage },
      { type: "message_stop" },
    ],
  },
  "/v1/responses": {
    toolResults: ({ input }) => input.filter(({ type }) => type === "function_call_output").map(({ output }) => output),
    whole: ({ text, tool, namespace, input }, id) => ({
      id,
      output: [
        tool
          ? {
              type: "function_call",
              id: `fc_${id}`,
              status: "completed",
              call_id: id,
              name: tool,
              namespace,
              arguments: JSON.stringify(input),
            }
          : { type: "message", id, role: "assistant", content: [{ type: "output_text", text }] },
      ],
      usage: { ...USAGE, total_tokens: 1100 },
    }),
    events: ({ output: [item], ...response }, { model }) => [
      { type: "response.created", response: { id: response.id, created_at: 0, model } },
      { type: "response.output_item.added", output_index: 0, item: { ...item, ...(item.content && { content: [] }) } },
      ...(item.content ?? []).map(({ text }) => ({
        type: "response.output_text.delta",
        item_id: item.id,
        output_index: 0,
        content_index: 0,
        delta: text,
      })),
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: { ...response, output: [item] } },
    ],
  },
  "/v1/chat/completions": {
    refusal({ model }) {
      if (model === REASONING_MODEL)
        return badRequest(`Function tools are not supported for ${model}. Use /v1/responses.`);
    },
    events: ({ id, choices: [{ message, finish_reason }], usage }, { stream_options }) => [
      { id, choices: [{ index: 0, delta: { role: "assistant" } }] },
      { id, choices: [{ index: 0, delta: message, finish_reason }] },
      ...(stream_options?.include_usage ? [{ id, choices: [], usage }] : []),
    ],
    toolResults: ({ messages }) => messages.filter(({ role }) => role === "tool").map(({ content }) => content),
    whole({ text, tool, input, usage: { input_tokens, output_tokens } = USAGE }, id) {
      const tool_calls = tool && [
        { index: 0, id, type: "function", function: { name: tool, arguments: JSON.stringify(input) } },
      ];
      const message = { role: "assistant", content: text ?? null, tool_calls };
      const usage = { prompt_tokens: input_tokens, completion_tokens: output_tokens };
      return { id, choices: [{ index: 0, message, finish_reason: tool ? "tool_calls" : "stop" }], usage };
    },
  },
};
