import { readFile, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { z } from "zod";
import { parseJson } from "../project/data-file.ts";
import { type ProcessResult, runProcess } from "../system/process.ts";
import { type Agent, type AgentJob, MAX_OUTPUT_BYTES, type Reply, UNKNOWN_USAGE } from "./agent.ts";
import { agentEnvironment, loopbackExemption, requireProgram } from "./environment.ts";
import { classify, failure, processFailure } from "./failures.ts";
import { TOOL_SERVER_NAME, TOOL_TIMEOUT_SECONDS, withToolServer } from "./tool-server.ts";

const TOKEN_VARIABLE = "SIGNALBOX_TOOL_TOKEN";

/** These act outside the sandbox, some with the user's own logins, for a model that reads strangers' code. */
const UNSAFE_FEATURES = [
  ...["apps", "plugins", "remote_plugin", "tool_suggest", "memories", "image_generation"],
  ...["browser_use", "browser_use_external", "in_app_browser", "computer_use", "multi_agent", "multi_agent_v2"],
];

const ISOLATION = [
  // Unlike --disable, this is no error in a version that lacks the feature.
  ...UNSAFE_FEATURES.map((name) => `features.${name}=false`),
  // Otherwise it waits for a server that is down until the job's time is up.
  "features.unbounded_connection_retries=false",
  "approval_policy=never",
  "project_doc_max_bytes=0",
  "skills.include_instructions=false",
  // Otherwise the model's commands see the API key.
  "shell_environment_policy.inherit=core",
  "web_search=disabled",
  // Otherwise a write job can write all of the temporary folder.
  "sandbox_workspace_write.exclude_slash_tmp=true",
  "sandbox_workspace_write.exclude_tmpdir_env_var=true",
  "sandbox_workspace_write.writable_roots=[]",
  "sandbox_workspace_write.network_access=false",
];

const eventSchema = z.union([
  z.object({
    type: z.literal("item.completed"),
    item: z.object({ type: z.literal("agent_message"), text: z.string() }),
  }),
  z.object({
    type: z.literal("turn.completed"),
    usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }),
  }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
]);

/** The user's Codex, with none of the checkout's hooks, servers or instructions. */
export async function codexAgent(): Promise<Agent> {
  const program = requireProgram("codex", "@openai/codex");
  const ownServers = await usersServers();
  return {
    ask: (job, { signal, scratch, tools }) =>
      withToolServer(tools, async (server) => {
        const schemaFile = join(scratch, "schema.json");
        await writeFile(schemaFile, JSON.stringify(job.schema));
        const args = [
          ...["exec", "--json", "--ephemeral", "--output-schema", schemaFile, "--ignore-rules", "--disable", "hooks"],
          ...["--sandbox", job.access === "write" ? "workspace-write" : "read-only"],
          ...(job.model ? [`--model=${job.model}`] : []),
          ...overrides(job, ownServers, server?.url).flatMap((setting) => ["-c", setting]),
          "-",
        ];
        const env = { ...agentEnvironment(), ...loopbackExemption(process.env), [TOKEN_VARIABLE]: server?.token };
        const options = { cwd: job.cwd, env, input: job.prompt, maxOutputBytes: MAX_OUTPUT_BYTES, signal };
        return readReply(await runProcess([program, ...args], options));
      }),
  };
}

/** The MCP servers of the user's own config, which would act outside any sandbox for a model that reads strangers' code. */
async function usersServers(): Promise<string[]> {
  try {
    const config = await readFile(join(process.env.CODEX_HOME || join(homedir(), ".codex"), "config.toml"), "utf8");
    return Object.keys(parseToml(config).mcp_servers ?? {});
  } catch {
    // There is no config, or Codex itself will say what is wrong with it.
    return [];
  }
}

/** Values are TOML, whose strings are written as JSON's are. */
function overrides({ cwd, effort }: AgentJob, ownServers: string[], toolsUrl?: string): string[] {
  const server = [
    `url=${JSON.stringify(toolsUrl)}`,
    `bearer_token_env_var="${TOKEN_VARIABLE}"`,
    `tool_timeout_sec=${TOOL_TIMEOUT_SECONDS}`,
    'default_tools_approval_mode="approve"',
    "required=true",
  ];
  const servers = [
    ...ownServers.map((name) => `${JSON.stringify(name)}={enabled=false}`),
    // The user may have a server of our own name: `signalbox mcp`.
    ...(toolsUrl ? [`${TOOL_SERVER_NAME}_job={${server.join(",")}}`] : []),
  ];
  return [
    ...ISOLATION,
    // A trusted project starts its own MCP servers, even for a read-only job.
    `projects={${JSON.stringify(cwd)}={trust_level="untrusted"}}`,
    ...(effort ? [`model_reasoning_effort=${JSON.stringify(effort)}`] : []),
    `mcp_servers={${servers.join(",")}}`,
  ];
}

function readReply(ended: ProcessResult): Reply {
  const reply: Reply = { text: "", usage: UNKNOWN_USAGE, log: `${ended.stdout}${ended.stderr}` };
  for (const line of ended.stdout.split("\n")) {
    const event = eventSchema.safeParse(parseJson(line)).data;
    if (event?.type === "item.completed") reply.text = event.item.text;
    if (event?.type === "turn.completed") reply.usage = { ...event.usage, cost_usd: null };
    // The HTTP status is only in the message.
    if (event?.type === "turn.failed")
      reply.failure = failure(classify(event.error.message), `codex: ${event.error.message}`);
  }
  if (ended.code === 0 || reply.failure) return reply;
  // With no event at all it never began: its config or our flags are at fault, and every job would end the same way.
  const neverBegan = ended.code !== null && !ended.stdout.trim();
  return { ...reply, failure: processFailure("codex", ended, neverBegan ? "fatal" : undefined) };
}
