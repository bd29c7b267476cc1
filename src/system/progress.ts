/** How far work that asks no model has come. */
export interface StepEvent<Phase extends string = string> {
  type: "step";
  /** One line for a person. */
  message: string;
  phase: Phase;
  done: number;
  /** Null while it is not known. */
  total: number | null;
}

export interface StepControls<Phase extends string = string> {
  /** Stops the work at its next step. The call then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  onProgress?: ((event: StepEvent<Phase>) => void) | undefined;
}

export type StepReporter<Phase extends string> = (phase: Phase, done?: number, total?: number | null) => void;

/** Each call tells the listener, and is a point at which an abort takes effect. */
export function stepReporter<Phase extends string>({ signal, onProgress }: StepControls<Phase>): StepReporter<Phase> {
  return (phase, done = 0, total = null) => {
    signal?.throwIfAborted();
    onProgress?.({ type: "step", message: total === null ? phase : `${phase} ${done}/${total}`, phase, done, total });
  };
}
