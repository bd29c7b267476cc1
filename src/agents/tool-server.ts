import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { AgentTool } from "./agent.ts";

export const TOOL_SERVER_NAME = "signalbox";

/** A tool may build and test, so the job's own time limit is the one that should end it. */
export const TOOL_TIMEOUT_SECONDS = 86_400;

const HEARTBEAT_MS = 20_000;

/** Claude Code aborts a tool that sends neither a result nor progress for five minutes. Others do so after one. */
export async function withHeartbeat<T>(beat: () => void, work: () => Promise<T>): Promise<T> {
  const timer = setInterval(beat, HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}

/**
 * Serves a job's tools over MCP on loopback for the length of `use`. An agent's own sandbox could neither write our
 * checkouts nor start ours, so the tools run here. Keep the token off command lines.
 */
export async function withToolServer<T>(
  tools: AgentTool[],
  use: (server: { url: string; token: string } | null) => Promise<T>,
): Promise<T> {
  if (tools.length === 0) return use(null);
  const [{ McpServer }, { StreamableHTTPServerTransport }] = await Promise.all([
    import("@modelcontextprotocol/sdk/server/mcp.js"),
    import("@modelcontextprotocol/sdk/server/streamableHttp.js"),
  ]);
  const token = randomBytes(24).toString("hex");
  const http = createServer(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${token}`) return void response.writeHead(403).end();
    if (request.method !== "POST") return void response.writeHead(405).end();
    const server = new McpServer({ name: TOOL_SERVER_NAME, version: "1" });
    for (const { name, description, input, call } of tools) {
      server.registerTool(name, { description, inputSchema: input }, async (given, extra) => {
        const progressToken = extra._meta?.progressToken;
        let progress = 0;
        const beat = () => {
          if (progressToken === undefined) return;
          const params = { progressToken, progress: ++progress };
          extra.sendNotification({ method: "notifications/progress", params }).catch(() => {});
        };
        return { content: [{ type: "text", text: await withHeartbeat(beat, () => call(given)) }] };
      });
    }
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    response.on("close", () => server.close());
    await server.connect(transport);
    await transport.handleRequest(request, response).catch(() => response.destroy());
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  try {
    return await use({ url: `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`, token });
  } finally {
    http.close();
    http.closeAllConnections();
  }
}
