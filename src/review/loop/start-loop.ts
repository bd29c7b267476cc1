import { join } from "node:path";
import { type RunRequest, startRun } from "../../runs/start.ts";
import type { RunEnd } from "../../runs/workflow.ts";
import { SignalboxError } from "../../system/errors.ts";
import { DEFAULT_MAX_ROUNDS, type ReviewOptions } from "../options.ts";
import { withPreparedReview } from "../plan/prepare.ts";
import { requireCommittable } from "./fix.ts";
import { type LoopResult, type LoopTask, loopWorkflow } from "./loop.ts";
import { withWorkingTree } from "./request.ts";

export interface LoopOptions extends ReviewOptions {
  maxRounds?: number | undefined;
  /** Commits each fix by itself. The working tree must have no other changes. */
  commit?: boolean | undefined;
}

/** Refuses, before any job is paid for, a loop whose rounds could not see its fixes. */
export async function withLoopRequest<T>(
  options: LoopOptions,
  use: (request: RunRequest<LoopTask>) => Promise<T>,
): Promise<T> {
  const { maxRounds = DEFAULT_MAX_ROUNDS, commit = false, signal, onProgress: _, ...given } = options;
  if (!Number.isInteger(maxRounds) || maxRounds < 1)
    throw new SignalboxError("--max-rounds must be a whole number, 1 or more.");
  if (given.pr !== undefined) {
    throw new SignalboxError(
      `--loop fixes the working tree, which --pr does not review. Run \`gh pr checkout ${given.pr}\`, and leave --pr out.`,
    );
  }
  const isCommittedOnly = /^\s*branch/i.test(given.scope ?? "");
  const scope = isCommittedOnly && !commit ? given.scope?.replace(/branch/i, "all") : given.scope;
  return withPreparedReview({ ...given, scope, signal }, async (request) => {
    const { repository } = request;
    const snapshot = await withWorkingTree({ repository, rounds: request.options.rounds }, async (tree) => tree.commit);
    if (commit) await requireCommittable(repository.git, repository.head, snapshot);
    if (isCommittedOnly && snapshot !== repository.head) {
      throw new SignalboxError(
        "--loop works on the working tree, whose changes --scope branch leaves out. Commit them, or use --scope all.",
      );
    }
    const choices = { ...given, scope, cwd: join(repository.root, repository.prefix) };
    // Each round gives its own warnings.
    return use({ ...request, warnings: [], options: { choices, maxRounds, commit } });
  });
}

/** Reviews and fixes in turn, until the change is approved or needs a person. */
export function reviewLoop(options: LoopOptions = {}): Promise<RunEnd<LoopResult>> {
  return withLoopRequest(options, (request) => startRun(loopWorkflow, request, options));
}
