import { APICallError, generateText, jsonSchema, type LanguageModelUsage, RetryError, type ToolSet, tool } from "ai";
import { messageOf, SignalboxError } from "../system/errors.ts";
import {
  type Agent,
  type AgentJob,
  type AgentSettings,
  type AskOptions,
  NO_USAGE,
  type Reply,
  type Usage,
} from "./agent.ts";
import { openProvider, type Provider } from "./api-model.ts";
import instructions from "./api-system.md";
import { classify, failure } from "./failures.ts";
import { fileTools } from "./file-tools.ts";

const ANSWER_TOOL = "answer";
const MOST_STEPS = 60;

type Price = { input: number; output: number } | undefined;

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
      return converse(provider, { ...job, model }, options, api.prices?.[model]);
    },
  };
}

async function converse(
  provider: Provider,
  job: AgentJob & { model: string },
  options: AskOptions,
  price: Price,
): Promise<Reply> {
  let usage: Usage = NO_USAGE;
  const log: string[] = [];
  const overBudget = () => (usage.cost_usd ?? 0) >= options.budgetUsd;
  try {
    const result = await generateText({
      model: provider.model(job.model),
      providerOptions: provider.options(job.effort),
      system: instructions,
      prompt: job.prompt,
      tools: toolsFor(job, options),
      // A retry here keeps the steps already paid for. The run's own retries start the job again.
      maxRetries: 1,
      abortSignal: options.signal,
      stopWhen: ({ steps }) => steps.length >= MOST_STEPS || overBudget(),
      prepareStep: ({ stepNumber }) => (stepNumber === MOST_STEPS - 1 ? { activeTools: [ANSWER_TOOL] } : {}),
      onStepFinish(step) {
        usage = addUsage(usage, step.usage, price);
        log.push(...step.toolCalls.map(({ toolName, input }) => `${toolName} ${JSON.stringify(input)}`));
      },
    });
    const answer = result.toolCalls.findLast(({ toolName }) => toolName === ANSWER_TOOL);
    const text = !answer ? result.text : typeof answer.input === "string" ? answer.input : JSON.stringify(answer.input);
    const reply = { text, usage, log: log.join("\n") };
    if (answer || result.toolCalls.length === 0) return reply;
    const why = overBudget()
      ? failure("budget", "the cost cap was reached")
      : failure("crashed", `no answer came in ${MOST_STEPS} steps`);
    return { ...reply, failure: why };
  } catch (thrown) {
    const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
    const status = APICallError.isInstance(error) ? error.statusCode : undefined;
    const message = status ? `HTTP ${status}: ${messageOf(error)}` : messageOf(error);
    return { text: "", usage, log: log.join("\n"), failure: failure(classify(message, status), message) };
  }
}

/**
 * The answer is a tool with nothing to execute, so calling it ends the loop. A forced response format would do that
 * too, but keeps the models of many local servers from calling any tool.
 */
function toolsFor(job: AgentJob, { tools, signal }: AskOptions): ToolSet {
  const working = [...fileTools(job, signal), ...tools].map(({ name, description, input, call }) => [
    name,
    tool({ description, inputSchema: input, execute: (given) => call(given) }),
  ]);
  const answer = tool({
    description: "Gives your final answer, and ends the job.",
    inputSchema: jsonSchema(job.schema),
  });
  return { ...Object.fromEntries(working), [ANSWER_TOOL]: answer };
}

/** Prices are for a million tokens. Cached input is counted at the full price, so the cost errs high. */
function addUsage(total: Usage, { inputTokens, outputTokens }: LanguageModelUsage, price: Price): Usage {
  const add = (sum: number | null, more?: number) => (sum === null || more === undefined ? null : sum + more);
  const input_tokens = add(total.input_tokens, inputTokens);
  const output_tokens = add(total.output_tokens, outputTokens);
  const known = price && input_tokens !== null && output_tokens !== null;
  return {
    input_tokens,
    output_tokens,
    cost_usd: known ? (input_tokens * price.input + output_tokens * price.output) / 1e6 : null,
  };
}
