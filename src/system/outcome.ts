import type { z } from "zod";
import type { outcomeSchema } from "./outcome-schema.ts";

export type Outcome = z.infer<typeof outcomeSchema>;
export type Omission = Outcome["skipped"][number];

/** Collects what a command left out as it goes, once each. */
export class OutcomeNotes {
  readonly #notChecked = new Map<string, Omission>();
  readonly #skipped = new Map<string, Omission>();
  readonly #warnings = new Set<string>();

  notChecked(what: string, why: string): void {
    this.#notChecked.set(`${what}\0${why}`, { what, why });
  }

  skipped(what: string, why: string): void {
    this.#skipped.set(`${what}\0${why}`, { what, why });
  }

  /** Bound, so that it can be handed to a reader. */
  readonly warn = (message: string): void => {
    this.#warnings.add(message);
  };

  /** Takes over what another piece of work left out. */
  add({ not_checked = [], skipped = [], warnings = [] }: Partial<Outcome>): void {
    for (const { what, why } of not_checked) this.notChecked(what, why);
    for (const { what, why } of skipped) this.skipped(what, why);
    for (const warning of warnings) this.warn(warning);
  }

  outcome(): Outcome {
    return {
      complete: this.#notChecked.size === 0,
      not_checked: sorted(this.#notChecked),
      skipped: sorted(this.#skipped),
      warnings: [...this.#warnings],
    };
  }
}

function sorted(omissions: Map<string, Omission>): Omission[] {
  return [...omissions].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, omission]) => omission);
}
