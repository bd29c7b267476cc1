import { join } from "node:path";
import { requireTests } from "../../findings/fix/fix-all.ts";
import { requireCommittable } from "../../findings/fix/request.ts";
import { startRun } from "../../runs/start.ts";
import type { RunEnd } from "../../runs/workflow.ts";
import { SignalboxError } from "../../system/errors.ts";
import type { OptionsOf } from "../../system/options.ts";
import { DEFAULT_MAX_ROUNDS, type loopOptions, type ReviewOptions, scopeText } from "../options.ts";
import { withPreparedReview } from "../plan/prepare.ts";
import { type LoopResult, loopWorkflow } from "./loop.ts";
import { withWorkingTree } from "./request.ts";

export interface LoopOptions extends ReviewOptions, OptionsOf<typeof loopOptions> {}

/**
 * Reviews and fixes in turn, until the change is approved or needs a person. A loop whose rounds could not see its fixes
 * is refused before any job is paid for.
 */
export async function reviewLoop(options: LoopOptions = {}): Promise<RunEnd<LoopResult>> {
  const { maxRounds = DEFAULT_MAX_ROUNDS, commit = false, keepTest, signal, onProgress: _, ...given } = options;
  const named = scopeText(given.scope);
  const isCommittedOnly = /^\s*branch/i.test(named ?? "");
  const scope = isCommittedOnly && !commit ? named?.replace(/branch/i, "all") : named;
  return withPreparedReview({ ...given, scope, signal }, async (request) => {
    const { repository } = request;
    const snapshot = await withWorkingTree({ repository, rounds: request.options.rounds }, async (tree) => tree.commit);
    if (keepTest) requireTests(request.options.plan.commands, request.options.test_timeout);
    if (commit) await requireCommittable(repository.git, repository.head, snapshot);
    if (isCommittedOnly && snapshot !== repository.head) {
      throw new SignalboxError(
        "--loop works on the working tree, whose changes --scope branch leaves out. Commit them, or use --scope all.",
      );
    }
    const choices = { ...given, scope, cwd: join(repository.root, repository.prefix) };
    // Each round gives its own warnings.
    return startRun(
      loopWorkflow,
      { ...request, warnings: [], options: { choices, maxRounds, commit, keepTest } },
      options,
    );
  });
}
