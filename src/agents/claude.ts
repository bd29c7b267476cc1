import { readFile, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { parseJson } from "../project/data-file.ts";
import { type ProcessResult, runProcess } from "../system/process.ts";
import { type Agent, type AgentJob, MAX_OUTPUT_BYTES, NO_USAGE, type Reply, UNKNOWN_USAGE } from "./agent.ts";
import { agentEnvironment, loopbackExemption, requireProgram } from "./environment.ts";
import { classify, failure, processFailure } from "./failures.ts";
import { TOOL_SERVER_NAME, TOOL_TIMEOUT_SECONDS, withToolServer } from "./tool-server.ts";

const ACCESS = {
  read: ["--tools", "Read,Grep,Glob", "--permission-mode", "dontAsk"],
  write: ["--tools", "Read,Grep,Glob,Edit,Write", "--permission-mode", "acceptEdits", "--permission-prompts", "none"],
};

/** `--restricted` ignores the user's settings. These are passed on, since a login or a gateway may depend on them. */
const LOGIN_SETTINGS = [
  "apiKeyHelper",
  "awsAuthRefresh",
  "awsCredentialExport",
  "gcpAuthRefresh",
  "proxyAuthHelper",
  "forceLoginMethod",
  "forceLoginOrgUUID",
  "env",
  "model",
  "modelOverrides",
];

const tokens = z.number().catch(0);

const resultSchema = z.object({
  type: z.literal("result"),
  subtype: z.string().catch(""),
  is_error: z.boolean().catch(false),
  result: z.string().catch(""),
  errors: z.array(z.string()).catch([]),
  structured_output: z.unknown().optional(),
  api_error_status: z.number().optional().catch(undefined),
  total_cost_usd: z.number().nullable().catch(null),
  usage: z
    .object({
      input_tokens: tokens,
      cache_creation_input_tokens: tokens,
      cache_read_input_tokens: tokens,
      output_tokens: tokens,
    })
    .nullable()
    .catch(null),
});

/** The user's Claude Code, with none of the checkout's hooks, servers or instructions. */
export function claudeAgent(): Agent {
  const program = requireProgram("claude", "@anthropic-ai/claude-code");
  return {
    ask: (job, { signal, budgetUsd, scratch, tools }) =>
      withToolServer(tools, async (server) => {
        const [settings, servers] = [join(scratch, "settings.json"), join(scratch, "mcp.json")];
        const login = await loginSettings();
        // The variables of the settings outrank those of the process.
        const env = { ...login.env, ...loopbackExemption({ ...process.env, ...login.env }) };
        await writeFile(settings, JSON.stringify({ ...login, env }));
        const ours = server && {
          type: "http",
          url: server.url,
          headers: { Authorization: `Bearer ${server.token}` },
        };
        await writeFile(servers, JSON.stringify({ mcpServers: ours ? { [TOOL_SERVER_NAME]: ours } : {} }));
        const args = [
          ...jobArguments(job, budgetUsd),
          ...["--restricted", "--settings", settings, "--strict-mcp-config", "--mcp-config", servers],
          // Safe mode would turn our own server off too.
          ...(server ? ["--disable-slash-commands", "--allowedTools", `mcp__${TOOL_SERVER_NAME}`] : ["--safe-mode"]),
        ];
        const options = { cwd: job.cwd, env: environment(), input: job.prompt, maxOutputBytes: MAX_OUTPUT_BYTES };
        return readReply(await runProcess([program, ...args], { ...options, signal }));
      }),
  };
}

function jobArguments({ schema, access, model, effort }: AgentJob, budgetUsd: number): string[] {
  return [
    ...["--print", "--output-format", "json", "--no-session-persistence"],
    ...["--json-schema", JSON.stringify(schema), "--max-budget-usd", String(budgetUsd)],
    ...ACCESS[access],
    ...(model ? [`--model=${model}`] : []),
    ...(effort ? [`--effort=${effort}`] : []),
  ];
}

function environment(): NodeJS.ProcessEnv {
  // Left as it is, it retries a bad key in silence for minutes. A few retries still save a job that is half done.
  const ours = { CLAUDE_CODE_MAX_RETRIES: "2", MCP_TOOL_TIMEOUT: String(TOOL_TIMEOUT_SECONDS * 1000) };
  // CLAUDECODE marks a shell inside Claude Code, where another one may refuse to start.
  return { ...ours, ...agentEnvironment(), ...loopbackExemption(process.env), CLAUDECODE: undefined };
}

async function loginSettings(): Promise<{ env?: Record<string, string> }> {
  try {
    const folder = process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
    const settings = JSON.parse(await readFile(join(folder, "settings.json"), "utf8"));
    return Object.fromEntries(Object.entries(settings).filter(([key]) => LOGIN_SETTINGS.includes(key)));
  } catch {
    return {};
  }
}

function readReply(ended: ProcessResult): Reply {
  // With `verbose` in the user's own config, it prints every message, and the result last.
  const output = resultSchema.safeParse([parseJson(ended.stdout)].flat().at(-1)).data;
  if (!output) {
    // It names a flag that it does not know, or a value that it does not take, before any request.
    const misused = /^error: (unknown )?option/im.test(ended.stderr);
    const why = processFailure("claude", ended, misused ? "fatal" : undefined);
    return { text: ended.stdout, log: ended.stderr, usage: misused ? NO_USAGE : UNKNOWN_USAGE, failure: why };
  }
  const used = output.usage;
  const usage = {
    input_tokens: used && used.input_tokens + used.cache_creation_input_tokens + used.cache_read_input_tokens,
    output_tokens: used?.output_tokens ?? null,
    cost_usd: output.total_cost_usd,
  };
  // An answer in prose is a success with no structured output, and an API error has the subtype "success".
  const text = output.structured_output == null ? output.result : JSON.stringify(output.structured_output);
  const reply = { text, usage, log: ended.stderr };
  if (!output.is_error || output.structured_output != null) return reply;
  const message = output.result || output.errors.join("; ") || output.subtype;
  const kind = output.subtype === "error_max_budget_usd" ? "budget" : classify(message, output.api_error_status);
  return { ...reply, failure: failure(kind, `claude: ${message}`) };
}
