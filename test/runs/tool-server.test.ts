import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { withToolServer } from "../../src/agents/tool-server.ts";

test("a helper that takes five minutes reports progress meanwhile", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const call = async () => {
    await vi.advanceTimersByTimeAsync(300_000);
    return "done";
  };
  const onprogress = vi.fn();

  const result = await withToolServer(
    [{ name: "slow", description: "", input: z.object({}), call }],
    async (server) => {
      const client = new Client({ name: "test", version: "1" });
      const requestInit = { headers: { Authorization: `Bearer ${server.token}` } };
      await client.connect(new StreamableHTTPClientTransport(new URL(server.url), { requestInit }));
      return client.callTool({ name: "slow", arguments: {} }, undefined, { onprogress }).finally(() => client.close());
    },
  );

  expect(result.content).toEqual([{ type: "text", text: "done" }]);
  expect(onprogress.mock.calls.length).toBeGreaterThanOrEqual(5);
});
