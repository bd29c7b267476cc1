import { type Activity, type Phase, stampActivity } from "../project/keel/activity.ts";
import type { Run } from "../runs/run.ts";
import { messageOf } from "../system/errors.ts";
import type { ScanResult } from "./result.ts";

/** Records each phase in the run and, in a keel project, on keel's board. */
export class Phases {
  readonly passed: ScanResult["phases"] = [];
  readonly #run: Run;
  readonly #activityFolder: string | null;

  constructor(run: Run, activityFolder: string | null) {
    this.#run = run;
    this.#activityFolder = activityFolder;
  }

  get current(): Phase {
    return this.passed.at(-1)?.phase ?? "orient";
  }

  /** A resumed run passes its earlier phases again, and the board does not move back for that. */
  async enter(phase: Phase): Promise<void> {
    this.#run.phase(phase);
    const at = await this.#run.step(`phase/${phase}`, async () => {
      await this.#stamp({ phase, status: "running" });
      return new Date().toISOString();
    });
    this.passed.push({ phase, at });
  }

  end(failure?: string): Promise<void> {
    return this.#stamp({ phase: this.current, status: "done", failure });
  }

  async #stamp(activity: Omit<Activity, "runId">): Promise<void> {
    const { id, root, notes } = this.#run;
    if (this.#activityFolder === null) return;
    await stampActivity(root, this.#activityFolder, { runId: id, ...activity }).catch((error) =>
      notes.warn(`keel's activity record was not written: ${messageOf(error)}`),
    );
  }
}
