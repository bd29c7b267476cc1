import { resolve } from "node:path";
import { openRepository } from "../../git/repository.ts";
import { loadConfig } from "../../project/config.ts";
import type { RunRequest } from "../../runs/start.ts";
import type { Workflow } from "../../runs/workflow.ts";
import { readerOf } from "../../system/files.ts";
import type { Helpers } from "../context.ts";
import type { RecoverOptions } from "../options.ts";
import { runRecovery, validate } from "../recover.ts";
import type { RecoverResult } from "../result.ts";
import { advisorOf } from "./run-advisor.ts";

/**
 * A recovery with a model. A resumed run reads the evidence again, since an edit must fit the file as it is by then;
 * where the evidence is the same, so are the jobs, and their answers are kept.
 */
export function recoverWorkflow(
  helpers: Pick<Helpers, "dialogue" | "inform" | "onProgress"> = {},
): Workflow<RecoverOptions, RecoverResult> {
  return {
    name: "recover",
    async run(run, options) {
      await run.requireAgent();
      const advisor = advisorOf(run, run.notes.warn);
      return runRecovery(options, { ...helpers, advisor, signal: run.signal });
    },
  };
}

export async function recoverRequest(options: RecoverOptions): Promise<RunRequest<RecoverOptions>> {
  validate(options);
  const cwd = resolve(options.cwd ?? ".");
  const repository = await openRepository(cwd);
  const warnings: string[] = [];
  const config = await loadConfig(readerOf(repository.root), (message) => warnings.push(message));
  const stored = { ...options, cwd };
  return { repository, config, options: stored, identity: stored, warnings };
}
