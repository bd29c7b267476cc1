import type { OutcomeNotes } from "../system/outcome.ts";
import type { StepEvent } from "../system/progress.ts";
import type { Advisor } from "./advisor.ts";
import type { Dialogue, RecoverOptions } from "./options.ts";

export type RecoverPhase =
  "finding the stall" | "checking infrastructure" | "gathering evidence" | "diagnosing" | "correcting";

/** Who and what one recovery can call on. */
export interface Helpers {
  dialogue?: Dialogue | undefined;
  advisor?: Advisor | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((event: StepEvent<RecoverPhase>) => void) | undefined;
  /** Told what is about to happen, such as a command that will run. */
  inform?: ((message: string) => void) | undefined;
}

export interface Context extends Helpers {
  options: RecoverOptions;
  notes: OutcomeNotes;
  started: Date;
}
