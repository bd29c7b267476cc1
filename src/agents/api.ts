import {
  APICallError,
  jsonSchema,
  type LanguageModelUsage,
  type ModelMessage,
  RetryError,
  streamText,
  type ToolSet,
  tool,
} from "ai";
import { SignalboxError } from "../system/errors.ts";
import {
  type Agent,
  type AgentJob,
  type AgentSettings,
  type AskOptions,
  type FailureKind,
  NO_USAGE,
  type Reply,
  type Usage,
} from "./agent.ts";
import { type Endpoint, openProvider } from "./api-model.ts";
import instructions from "./api-system.md";
import { classify, failure } from "./failures.ts";
import { fileTools } from "./file-tools.ts";

const ANSWER_TOOL = "answer";
const MOST_STEPS = 60;
/** Added to the conversation, since a model's earlier thinking is bound to the tools that it had and they may not change. */
const LAST_STEP: ModelMessage = { role: "user", content: `This is your last step. Call ${ANSWER_TOOL} now.` };

/** Of the price of input, where the user gives none for the cache. Only Anthropic reports writes. */
const CACHE_SHARES = { read: 0.1, write: 1.25 };

/** US dollars for a million tokens. */
type Price = NonNullable<AgentSettings["api"]["prices"]>[string];

/** A model behind an HTTP API, in a loop with our own tools. */
export async function apiAgent({ api }: AgentSettings): Promise<Agent> {
  const provider = await openProvider(api);
  // The SDK would print these on stdout, among our results.
  globalThis.AI_SDK_LOG_WARNINGS = false;
  return {
    async ask(job, options) {
      const { model, role } = job;
      if (!model)
        throw new SignalboxError(`--agent api has no default model. Name one with --model, for the role ${role} too.`);
      for (let tries = 1; ; tries++) {
        const endpoint = await provider(model, job.effort);
        const reply = await converse(endpoint, job, options, api.prices?.[model]);
        if (!reply.failure || tries > 2 || !endpoint.learnFrom?.(reply.failure.message)) return reply;
      }
    },
  };
}

async function converse(
  endpoint: Endpoint,
  job: AgentJob,
  options: AskOptions,
  price: Price | undefined,
): Promise<Reply> {
  let usage: Usage = NO_USAGE;
  let cutTo: number | null = null;
  const log: string[] = [];
  const overBudget = () => (usage.cost_usd ?? 0) >= options.budgetUsd;
  const failed = (kind: FailureKind, message: string, text = ""): Reply => ({
    text,
    usage,
    log: log.join("\n"),
    failure: failure(kind, message),
  });
  try {
    // A reply that is not streamed is silent for minutes, and gateways hang up on that.
    const result = streamText({
      model: endpoint.model,
      providerOptions: endpoint.providerOptions,
      system: instructions,
      prompt: job.prompt,
      tools: toolsFor(job, options, endpoint),
      // A retry here keeps the steps already paid for. The run's own retries start the job again.
      maxRetries: 1,
      abortSignal: options.signal,
      stopWhen: ({ steps }) => steps.length >= MOST_STEPS || overBudget() || cutTo !== null,
      prepareStep: ({ stepNumber, messages }) =>
        stepNumber === MOST_STEPS - 1 ? { messages: [...messages, LAST_STEP] } : {},
      // The SDK would print them. They come in the stream too.
      onError() {},
      onStepFinish(step) {
        usage = addUsage(usage, step.usage, price);
        cutTo ??= contextThatCut(job.prompt, step.usage.inputTokens);
        log.push(...step.toolCalls.map(({ toolName, input }) => `${toolName} ${JSON.stringify(input)}`));
      },
    });
    const errors: unknown[] = [];
    for await (const part of result.fullStream) if (part.type === "error") errors.push(part.error);
    options.signal.throwIfAborted();
    if (errors.length > 0) throw errors[0];
    if (cutTo !== null) {
      const remedy = "Raise its context length, for Ollama with OLLAMA_CONTEXT_LENGTH=64000";
      return failed(
        "fatal",
        `the server cut a prompt of ${job.prompt.length} characters to ${cutTo} tokens. ${remedy}`,
      );
    }

    const calls = await result.toolCalls;
    const answer = calls.findLast(({ toolName }) => toolName === ANSWER_TOOL)?.input ?? null;
    const text = answer === null ? await result.text : typeof answer === "string" ? answer : JSON.stringify(answer);
    if (answer !== null || calls.length === 0) return { text, usage, log: log.join("\n") };
    if (overBudget()) return failed("budget", "the cost cap was reached", text);
    return failed("crashed", `no answer came in ${MOST_STEPS} steps`, text);
  } catch (thrown) {
    const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
    // A connection that broke in the middle of a reply has the status 200.
    const status = APICallError.isInstance(error) && error.statusCode !== 200 ? error.statusCode : undefined;
    const message = `${status ? `HTTP ${status}: ` : ""}${withCauses(error)}`;
    return failed(classify(message, status), message);
  }
}

/** The reason for a failed connection is some causes down, and an error in a stream is the server's own JSON. */
function withCauses(error: unknown): string {
  if (!(error instanceof Error)) return JSON.stringify(error);
  const cause = error.cause instanceof Error ? withCauses(error.cause) : "";
  return error.message.includes(cause) ? error.message : `${error.message}: ${cause}`;
}

/**
 * Ollama drops what its context cannot hold, and says nothing. The sign is a count of tokens that is a context's size,
 * a power of two, and far too low for the prompt.
 */
function contextThatCut(prompt: string, tokens = 0): number | null {
  const size = 2 ** Math.round(Math.log2(tokens));
  return size >= 2048 && Math.abs(tokens - size) <= 8 && prompt.length > 5 * tokens ? tokens : null;
}

/**
 * The answer is a tool with nothing to execute, so calling it ends the loop. A forced response format would do that
 * too, but keeps the models of many local servers from calling any tool.
 */
function toolsFor(job: AgentJob, { tools, signal }: AskOptions, { strict }: Endpoint): ToolSet {
  const working = [...fileTools(job, signal), ...tools].map(({ name, description, input, call }) => [
    name,
    tool({ description, inputSchema: input, strict, execute: (given) => call(given) }),
  ]);
  const answer = tool({
    description: "Gives your final answer, and ends the job.",
    inputSchema: jsonSchema(job.schema),
    strict,
  });
  return { ...Object.fromEntries(working), [ANSWER_TOOL]: answer };
}

function addUsage(total: Usage, step: LanguageModelUsage, price: Price | undefined): Usage {
  const add = (sum: number | null, more?: number) => (sum === null || more === undefined ? null : sum + more);
  return {
    input_tokens: add(total.input_tokens, step.inputTokens),
    output_tokens: add(total.output_tokens, step.outputTokens),
    cost_usd: add(total.cost_usd, price && costOf(step, price)),
  };
}

function costOf({ inputTokens, outputTokens, inputTokenDetails }: LanguageModelUsage, price: Price) {
  if (inputTokens === undefined || outputTokens === undefined) return undefined;
  const { cacheReadTokens: read = 0, cacheWriteTokens: written = 0 } = inputTokenDetails;
  const fresh = (inputTokens - read - written) * price.input;
  const reading = read * (price.cache_read ?? CACHE_SHARES.read * price.input);
  const writing = written * (price.cache_write ?? CACHE_SHARES.write * price.input);
  return (fresh + reading + writing + outputTokens * price.output) / 1e6;
}
