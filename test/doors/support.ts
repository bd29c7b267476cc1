import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { CLI } from "../support/cli.ts";
import { createRepo } from "../support/repo.ts";

/** About the function that `renamedRepo` renames, and written before that. */
export const ISSUE = {
  number: 7,
  title: "Wrong sum",
  body: "`addLines()` drops the cents.",
  created_at: "2026-03-01T18:00:00Z",
};

const code = (name) =>
  `export function ${name}(lines) {\n  return lines.reduce((sum, line) => sum + line.price, 0);\n}\n`;

/** Its README names a function that has since been renamed. */
export function renamedRepo() {
  const repo = createRepo({ "src/cart.js": code("addLines"), "README.md": "Call `addLines()` for the total.\n" });
  repo.commit("Rename", { "src/cart.js": code("sumLines") });
  return repo;
}

/** The official client, connected to `signalbox mcp`. `call` gives a tool's result, or throws its error. */
export async function connect(cwd, flags = [], program = [process.execPath, CLI]) {
  const [command, ...args] = [...program, "mcp", ...flags];
  const client = new Client({ name: "test", version: "1" });
  const faults = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(new StdioClientTransport({ command, args, cwd, env: process.env }));
  onTestFinished(() => client.close());
  // Listing the tools makes the client hold each result to its schema.
  const { tools } = await client.listTools();
  const call = async (name, input = {}, options = undefined) => {
    const { isError, content, structuredContent } = await client.callTool(
      { name, arguments: input },
      undefined,
      options,
    );
    if (isError) throw new Error(content[0].text);
    return structuredContent;
  };
  return { client, tools, call, faults };
}
