import type { JSONValue, LanguageModel } from "ai";
import { SignalboxError } from "../system/errors.ts";
import type { AgentSettings } from "./agent.ts";

export interface Provider {
  model(name: string): LanguageModel;
  options(effort: string | null): Record<string, Record<string, JSONValue>>;
}

/** Anthropic, or any server that speaks OpenAI's chat completions. With no choice in config, the environment decides. */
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

  if (anthropic) {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    // Claude Code reads the same variable, and wants it without the /v1.
    const baseURL = (url ?? "https://api.anthropic.com").replace(/(\/v1)?\/*$/, "/v1");
    return {
      model: createAnthropic({ baseURL, apiKey }),
      options: (effort) => ({ anthropic: { cacheControl: { type: "ephemeral" }, ...(effort ? { effort } : {}) } }),
    };
  }
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  return {
    model: createOpenAICompatible({ name: "openai", baseURL: url ?? "https://api.openai.com/v1", apiKey }),
    options: (effort) => ({ openai: effort ? { reasoningEffort: effort } : ({} as Record<string, string>) }),
  };
}
