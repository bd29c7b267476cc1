import type { History } from "../git/history.ts";
import { Cache } from "../system/cache.ts";
import { remember } from "../system/collections.ts";
import { Facts } from "./facts/facts.ts";
import { Renames } from "./history/renames.ts";
import { Sources } from "./sources.ts";

/** What it takes to compare versions of files. */
export interface Context {
  history: History;
  facts: Facts;
  sources: Sources;
  renames: Renames;
  /** Works a question out once, for all who ask it. The key must name the question in full. */
  once<T>(key: unknown[], work: () => Promise<T>): Promise<T>;
}

export function createContext(history: History, cache = new Cache(null)): Context {
  const facts = new Facts(history.objects, cache);
  const answers = new Map<string, Promise<unknown>>();
  return {
    history,
    facts,
    sources: new Sources(facts),
    renames: new Renames(history, facts),
    once: <T>(key: unknown[], work: () => Promise<T>) => remember(answers, key.join("\0"), work) as Promise<T>,
  };
}
