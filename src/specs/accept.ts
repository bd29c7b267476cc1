import { z } from "zod";
import { createContext } from "../drift/context.ts";
import { findBase } from "../drift/specs/base.ts";
import { acceptanceOf, isAccepted, requireSpecs, surveySpecs } from "../drift/specs/survey.ts";
import { openRepository } from "../git/repository.ts";
import { withView } from "../git/view.ts";
import { ACCEPTED_FILE, type Acceptance, withAcceptances } from "../project/shadowrepo/accepted.ts";
import type { Spec } from "../project/shadowrepo/specs.ts";
import { groupBy, unique } from "../system/collections.ts";
import { SignalboxError } from "../system/errors.ts";
import { writeInside } from "../system/files.ts";
import { flag, type OptionsOf, required } from "../system/options.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";

export const acceptOptions = { ids: required(flag.list("<ids...>", "the ids that `check` printed")) };
export type AcceptOptions = OptionsOf<typeof acceptOptions>;

export const acceptResultSchema = outcomeSchema.extend({
  accepted: z.array(z.string()),
  unchanged: z.array(z.string()).describe("Specs that had no drift to accept."),
});
export type AcceptResult = z.infer<typeof acceptResultSchema>;

/** Records that a person read the specs against today's code and that they hold. Writes `.shadowrepo/accepted.json` alone. */
export async function acceptSpecs({ cwd = process.cwd(), ids }: AcceptOptions): Promise<AcceptResult> {
  const repository = await openRepository(cwd);
  if (repository.bare) throw new SignalboxError("This repository has no working tree. Accept specs in a checkout.");
  const notes = new OutcomeNotes();
  return withView(repository, { notes }, async (view) => {
    const stored = await requireSpecs(view);
    const specs = unique(ids)
      .flatMap((id) => specsNamed(stored.specs, id))
      .filter(({ isStale }) => !isStale);
    const base = await findBase(view, stored.baseCommit, null, notes);
    if (!base) return { ...notes.outcome(), accepted: [], unchanged: [] };

    const surveyed = await surveySpecs(createContext(view.history), specs, base, notes);
    const added = new Map<string, Acceptance>();
    for (const [id, entries] of groupBy(surveyed, ([spec]) => spec.id)) {
      if (entries.every(([spec, changes]) => changes.every((one) => isAccepted(stored.acceptances, spec, one))))
        continue;
      added.set(
        id,
        acceptanceOf(
          entries.flatMap(([, changes]) => changes),
          view.head,
        ),
      );
    }
    if (added.size > 0) await writeInside(repository.root, ACCEPTED_FILE, withAcceptances(stored.acceptances, added));
    return { ...notes.outcome(), accepted: [...added.keys()], unchanged: unique(ids).filter((id) => !added.has(id)) };
  });
}

function specsNamed(specs: Spec[], id: string): Spec[] {
  const named = specs.filter((spec) => spec.id === id);
  if (named.length > 0) return named;
  const similar = specs.find((spec) => spec.id.includes(id.split("/").at(-1) || id));
  const hint = similar ? `Did you mean ${similar.id}?` : "`signalbox check --specs` lists those that drifted.";
  throw new SignalboxError(`No spec has the id ${id}, so nothing was accepted. ${hint}`);
}
