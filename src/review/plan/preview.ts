import { withLooseWorkspace } from "../../runs/loose-workspace.ts";
import type { Workspace } from "../../runs/workspace.ts";
import { type Outcome, OutcomeNotes } from "../../system/outcome.ts";
import type { ReviewOptions } from "../options.ts";
import type { Health, ReviewPlan } from "../result.ts";
import { baseHealth, noteRedBase, redBaseError, unrunnable } from "./health.ts";
import { withPreparedReview } from "./prepare.ts";
import type { PreparedReview } from "./prepared.ts";

type Shown =
  "base_commit" | "head_commit" | "branch_commit" | "lanes" | "stack" | "missing_standards" | "definition_of_done";

/** What a round would do. Its first fields are those of `plan` in `review.json`. */
export interface PlanPreview extends ReviewPlan, Pick<PreparedReview, Shown>, Outcome {
  slug: string;
  /** Where the rounds are kept. */
  folder: string;
  /** Null when there is nothing to review. */
  base_health: Health | null;
  /** Why a round would stop before its first lane. */
  refusal: string | null;
}

export interface PlanOptions extends ReviewOptions {
  /** Told before the base is built and tested, which can take minutes. */
  announce?(message: string): void;
}

/** Plans a round and checks the health of its base, which the round then finds cached. No agent is called. */
export function planReview(options: PlanOptions = {}): Promise<PlanPreview> {
  return withPreparedReview(options, async (request) => {
    const prepared = request.options;
    const notes = new OutcomeNotes();
    for (const warning of prepared.warnings) notes.warn(warning);
    for (const { what, why } of prepared.skipped) notes.skipped(what, why);
    for (const { what, why } of prepared.not_checked) notes.notChecked(what, why);

    const announce = () => options.announce?.("building and testing the base; --test-timeout 0 skips that");
    const measure = async (workspace: Workspace) =>
      (await unrunnable({ workspace, notes }, prepared.base_commands, prepared.test_timeout)) ??
      baseHealth(workspace, prepared, announce);
    const base_health = prepared.lanes.length > 0 ? await withLooseWorkspace(request, options, measure) : null;
    const refusal = (base_health && redBaseError(prepared, base_health)?.message) ?? null;
    if (base_health && !refusal) noteRedBase(base_health, notes);

    const { plan, rounds, base_commit, head_commit, branch_commit } = prepared;
    const { lanes, stack, missing_standards, definition_of_done } = prepared;
    const place = { slug: rounds.slug, folder: rounds.path ?? rounds.folder, base_commit, head_commit, branch_commit };
    const setting = { lanes, stack, missing_standards, definition_of_done, base_health, refusal };
    return { ...plan, ...place, ...setting, ...notes.outcome() };
  });
}
