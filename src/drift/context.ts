import type { History, Snapshot } from "../git/history.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { CodeIndex } from "./code-index.ts";
import type { MayHaveLost } from "./history/ever-lost.ts";
import { Renames } from "./history/renames.ts";
import { Layout } from "./layout.ts";
import type { Citation, Drift, Origin, Reference } from "./reference.ts";
import { Sources } from "./sources.ts";

/** What resolvers share while one set of citations is checked. */
export interface Context {
  history: History;
  code: CodeIndex;
  sources: Sources;
  renames: Renames;
  layout: Layout;
  /** Works a question out once, for all the citations that ask it. The key must name the question in full. */
  once<T>(key: unknown[], work: () => Promise<T>): Promise<T>;
}

/** The repository when a citation was written, and the file in which the citation stood. */
export interface Then extends Omit<Origin, "commit"> {
  snapshot: Snapshot;
}

/** Knows one kind of reference. */
export interface Resolver<R extends Reference> {
  /** What the code index must search for. */
  phrases(reference: R): string[];
  /** The cheap question. False promises that the citation holds now, so its history is never read. */
  isSuspect(context: Context, citation: Citation<R>): boolean | Promise<boolean>;
  /** The second question, for a suspect. False promises that the code never lost what it names. */
  mayBeLost?(context: Context, citation: Citation<R>, mayHaveLost: MayHaveLost): boolean;
  /** Null when it never resolved, or still does. */
  explain(context: Context, citation: Citation<R>, then: Then): Promise<Drift | null>;
}

export function createContext(history: History, notes: OutcomeNotes): Context {
  const sources = new Sources(history.objects);
  const answers = new Map<string, Promise<unknown>>();
  return {
    history,
    sources,
    code: new CodeIndex(history, notes),
    renames: new Renames(history),
    layout: new Layout(history, sources),
    once<T>(key: unknown[], work: () => Promise<T>) {
      const question = key.join("\0");
      if (!answers.has(question)) answers.set(question, work());
      return answers.get(question) as Promise<T>;
    },
  };
}
