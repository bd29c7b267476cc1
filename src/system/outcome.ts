export interface Omission {
  what: string;
  why: string;
}

/** The fields that every result has. */
export interface Outcome {
  complete: boolean;
  /** Checks that should have run and could not, each with its remedy. */
  not_checked: Omission[];
  /** What is out of scope by rule. It leaves the result complete. */
  skipped: Omission[];
  warnings: string[];
}

/** Collects what a job left out as it goes, once each. */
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

  warn(message: string): void {
    this.#warnings.add(message);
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
