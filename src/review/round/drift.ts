import { type Engine, withEngine } from "../../drift/engine.ts";
import { readSince } from "../../drift/since.ts";
import { History } from "../../git/history.ts";
import { openRepository } from "../../git/repository.ts";
import { OutcomeNotes } from "../../system/outcome.ts";
import type { Round } from "./context.ts";

/** Runs `work` on the drift engine, as `check --since` would see the change. */
export async function withChangeEngine<T>({ run, prepared }: Round, work: (engine: Engine) => Promise<T>): Promise<T> {
  const repository = await openRepository(run.root);
  const history = await History.open(run.git, run.commit, repository.shallowEdge);
  try {
    // What `check` would say of docs that it leaves out is no part of a review.
    const options = {
      notes: new OutcomeNotes(),
      since: await readSince(history, prepared.base_commit),
      excludeSource: [prepared.config.check?.exclude_source ?? []].flat(),
    };
    return await withEngine({ repository, history }, options, work);
  } finally {
    await history.close();
  }
}
