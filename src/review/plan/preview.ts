import { z } from "zod";
import { healthSchema } from "../../findings/health.ts";
import { withLooseWorkspace } from "../../runs/loose-workspace.ts";
import type { Workspace } from "../../runs/workspace.ts";
import { OutcomeNotes } from "../../system/outcome.ts";
import { outcomeSchema } from "../../system/outcome-schema.ts";
import type { ReviewOptions } from "../options.ts";
import { planSchema } from "../result.ts";
import { baseHealth, noteRedBase, unrunnable } from "./health.ts";
import { withPreparedReview } from "./prepare.ts";
import { laneSchema, stackedBranchSchema } from "./prepared.ts";

/** What a round would do. Its first fields are those of `plan` in `review.json`. */
export const planPreviewSchema = planSchema.extend({
  ...outcomeSchema.shape,
  base_commit: z.string(),
  head_commit: z.string(),
  branch_commit: z.string(),
  lanes: z.array(laneSchema),
  stack: z.array(stackedBranchSchema).describe("The lowest first."),
  missing_standards: z
    .array(z.object({ path: z.string(), named_in: z.string() }))
    .describe("Sources that the config names and that are not there. Each is a BLOCKER, with `named_in` as its file."),
  definition_of_done: z.array(z.string()).describe("The context entries marked DoD, each as `ID: statement`."),
  slug: z.string(),
  folder: z.string().describe("Where the rounds are kept."),
  base_health: healthSchema.nullable().describe("Null when there is nothing to review."),
  refusal: z.string().nullable().describe("Why a round would stop before its first lane."),
});
export type PlanPreview = z.infer<typeof planPreviewSchema>;

export interface PlanOptions extends ReviewOptions {
  /** Told before the base is built and tested, which can take minutes. */
  announce?(message: string): void;
}

/** Plans a round and checks the health of its base, which the round then finds cached. No agent is called. */
export function planReview(options: PlanOptions = {}): Promise<PlanPreview> {
  return withPreparedReview(options, async (request) => {
    const prepared = request.options;
    const notes = new OutcomeNotes();
    notes.add(prepared);

    const announce = () => options.announce?.("building and testing the base; --test-timeout 0 skips that");
    const measure = async (workspace: Workspace) => {
      const health = await unrunnable({ workspace, notes }, prepared.base_commands, prepared.test_timeout);
      return health ? { health, refusal: null } : baseHealth(workspace, prepared, announce);
    };
    const measured = prepared.lanes.length > 0 ? await withLooseWorkspace(request, options, measure) : null;
    const { health: base_health = null, refusal = null } = measured ?? {};
    if (base_health && !refusal) noteRedBase(base_health, notes);

    const { plan, rounds, base_commit, head_commit, branch_commit } = prepared;
    const { lanes, stack, missing_standards, definition_of_done } = prepared;
    const place = { slug: rounds.slug, folder: rounds.path ?? rounds.folder, base_commit, head_commit, branch_commit };
    const setting = { lanes, stack, missing_standards, definition_of_done, base_health, refusal };
    return { ...plan, ...place, ...setting, ...notes.outcome() };
  });
}
