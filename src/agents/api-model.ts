import { type JSONValue, type LanguageModel, simulateStreamingMiddleware, wrapLanguageModel } from "ai";
import { SignalboxError } from "../system/errors.ts";
import { fetchFor } from "../system/http.ts";
import type { AgentSettings } from "./agent.ts";

/** How one job's requests are sent. */
export interface Endpoint {
  model: LanguageModel;
  providerOptions: Record<string, Record<string, JSONValue>>;
  /** Left unsaid, OpenAI's responses would make every optional input of a tool required. */
  strict?: false;
  /** True when this failure shows that the server wants another endpoint. The provider gives that one from now on. */
  learnFrom?(message: string): boolean;
}

export type Provider = (model: string, effort: string | null) => Promise<Endpoint>;

interface Server {
  baseURL: string;
  apiKey: string | undefined;
  fetch: typeof fetch;
}

const OPENAI = "https://api.openai.com/v1";
const NOT_STREAMED = "the server does not stream";
const REFUSES_STREAM = new RegExp(`${NOT_STREAMED}|^HTTP 4(?:00|22)\\b.*stream`, "i");

/** Anthropic, OpenAI, or any server that speaks as one of them. With no choice in config, the environment decides. */
export async function openProvider({ provider, base_url, key_variable }: AgentSettings["api"]): Promise<Provider> {
  const { env } = process;
  const anthropic = provider ? provider === "anthropic" : !base_url && !env.OPENAI_BASE_URL && !!env.ANTHROPIC_API_KEY;
  const keyVariable = key_variable ?? (anthropic ? "ANTHROPIC_API_KEY" : "OPENAI_API_KEY");
  const apiKey = env[keyVariable] || undefined;
  const url = base_url ?? ((anthropic ? env.ANTHROPIC_BASE_URL : env.OPENAI_BASE_URL) || undefined);
  if (!apiKey && (anthropic || key_variable)) throw new SignalboxError(`--agent api needs a key. Set ${keyVariable}.`);
  if (!apiKey && !url) {
    throw new SignalboxError(
      "--agent api needs a server. Set ANTHROPIC_API_KEY or OPENAI_API_KEY, or OPENAI_BASE_URL (for Ollama, http://localhost:11434/v1).",
    );
  }
  if (url && !(/^https?:\/\//.test(url) && URL.canParse(url))) {
    throw new SignalboxError(`The model server's address, ${url}, is not a URL. Start it with http:// or https://.`);
  }
  // Claude Code reads the same variable, and wants it without the /v1.
  const baseURL = anthropic ? (url ?? "https://api.anthropic.com").replace(/(\/v1)?\/*$/, "/v1") : (url ?? OPENAI);
  const server = { baseURL, apiKey, fetch: await fetchFor(new URL(baseURL)) };
  return anthropic ? (model, effort) => messages(server, model, effort) : openAiProvider(server);
}

/**
 * OpenAI's own reasoning models take tools only as responses, while most other servers have only chat completions.
 * A gateway in front of OpenAI says so at the first request.
 */
function openAiProvider(server: Server): Provider {
  const isOpenAi = /(?:^|\.)api\.openai\.com$/.test(new URL(server.baseURL).hostname);
  const wants = new Map<string, "responses" | "whole replies">();
  return async (model, effort) => {
    if (isOpenAi || wants.get(model) === "responses") return responses(server, model, effort);
    const endpoint = await chatCompletions(server, model, effort, !wants.has(model));
    const learnFrom = (message: string) => {
      const wanted = /v1\/responses/.test(message) ? "responses" : REFUSES_STREAM.test(message) && "whole replies";
      if (wanted) wants.set(model, wanted);
      return wanted !== false;
    };
    return { ...endpoint, learnFrom };
  };
}

async function messages(server: Server, model: string, effort: string | null): Promise<Endpoint> {
  const { createAnthropic } = await import("@ai-sdk/anthropic");
  const anthropic = { cacheControl: { type: "ephemeral" }, ...(effort && { effort }) };
  return { model: createAnthropic(server)(model), providerOptions: { anthropic } };
}

async function responses(server: Server, model: string, effort: string | null): Promise<Endpoint> {
  const { createOpenAI } = await import("@ai-sdk/openai");
  // OpenAI would otherwise keep the code that it was shown. The SDK sends no effort to a model that it does not know.
  const openai = { store: false, ...(effort && { reasoningEffort: effort, forceReasoning: true }) };
  const provider = createOpenAI({ ...server, apiKey: server.apiKey ?? "" });
  return { model: provider.responses(model), providerOptions: { openai }, strict: false };
}

async function chatCompletions(
  server: Server,
  name: string,
  effort: string | null,
  stream: boolean,
): Promise<Endpoint> {
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  const fetch: Server["fetch"] = async (resource, init) => {
    const response = await server.fetch(resource, init);
    if (stream && response.ok && response.headers.get("content-type")?.startsWith("application/json")) {
      await response.body?.cancel();
      throw new Error(NOT_STREAMED);
    }
    return response;
  };
  const model = createOpenAICompatible({ ...server, fetch, name: "openai", includeUsage: true })(name);
  return {
    model: stream ? model : wrapLanguageModel({ model, middleware: simulateStreamingMiddleware() }),
    providerOptions: { openai: { ...(effort && { reasoningEffort: effort }) } },
  };
}
