import type { History } from "../git/history.ts";
import type { RemovedLines } from "../git/removed-lines.ts";
import { mapLimited, unique } from "../system/collections.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { type Context, createContext, type Resolver } from "./context.ts";
import { readLosses } from "./history/ever-lost.ts";
import type { Citation, Drift, Origin, Reference } from "./reference.ts";
import { flagResolver } from "./resolvers/flag.ts";
import { linkResolver } from "./resolvers/link.ts";
import { messageResolver } from "./resolvers/message.ts";
import { pathResolver } from "./resolvers/path.ts";
import { scriptResolver } from "./resolvers/script.ts";
import { symbolResolver } from "./resolvers/symbol.ts";
import { valueResolver } from "./resolvers/value.ts";

const RESOLVERS: { [R in Reference as R["kind"]]: Resolver<R> } = {
  path: pathResolver,
  link: linkResolver,
  symbol: symbolResolver,
  flag: flagResolver,
  script: scriptResolver,
  value: valueResolver,
  message: messageResolver,
};

const AT_ONCE = 32;

const resolverOf = ({ reference }: Citation) => RESOLVERS[reference.kind] as Resolver<Reference>;
const phrasesOf = (citations: Citation[]) => citations.flatMap((one) => resolverOf(one).phrases(one.reference));

export interface SearchOptions {
  onRead?: ((done: number, total: number) => void) | undefined;
  /** Spares the dating of names that the code never lost. It changes no result. */
  removed?: RemovedLines | null;
}

export interface DriftSearch<C extends Citation> {
  drifts: Map<C, Drift>;
  /** The citations that do not plainly resolve now and for which history shows no drift. */
  unexplained: Map<C, Origin>;
  /** For further questions about the same citations. */
  context: Context;
}

/**
 * Finds the citations that resolved when they were written and do not resolve at the history's tip.
 * `date` is asked only about those in doubt, and may leave out any that it cannot place.
 */
export async function findDrift<C extends Citation>(
  history: History,
  citations: C[],
  date: (suspects: C[]) => Promise<Map<C, Origin>>,
  notes: OutcomeNotes,
  { onRead, removed }: SearchOptions = {},
): Promise<DriftSearch<C>> {
  const context = createContext(history, notes);
  await context.code.learn(phrasesOf(citations));
  const doubts = await mapLimited(citations, AT_ONCE, async (one) => resolverOf(one).isSuspect(context, one));
  let doubted = citations.filter((_, index) => doubts[index]);
  if (removed && doubted.length > 0) {
    const mayHaveLost = await readLosses(removed, context.code, phrasesOf(doubted));
    doubted = doubted.filter((one) => resolverOf(one).mayBeLost?.(context, one, mayHaveLost) ?? true);
  }
  const origins = await date(doubted);

  const suspects = [...origins].filter(([, { commit }]) => commit !== history.tip);
  const searching = suspects.filter(([one]) => phrasesOf([one]).length > 0);
  const commits = unique(searching.map(([, { commit }]) => commit));
  const snapshots = await mapLimited(commits, AT_ONCE, (commit) => history.snapshot(commit));
  await context.code.lookBack(phrasesOf(searching.map(([one]) => one)), snapshots, onRead);

  const explained = await mapLimited(suspects, AT_ONCE, async ([one, { commit, ...place }]) =>
    resolverOf(one).explain(context, one, { ...place, snapshot: await history.snapshot(commit) }),
  );
  const drifts = new Map<C, Drift>();
  for (const [index, [one]] of suspects.entries()) {
    const drift = explained[index];
    if (!drift) continue;
    drifts.set(one, drift);
    origins.delete(one);
  }
  return { drifts, unexplained: origins, context };
}
