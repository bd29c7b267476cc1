import type { Budget } from "./budget.ts";
import type { Attempt } from "./journal.ts";

/**
 * Decides how many agents work at once. A passing error halves that number, and each answer wins back part of a place.
 * Within it, an agent starts only if what is left of the cost cap is likely to cover those at work.
 */
export class Pace {
  readonly #most: number;
  readonly #budget: Budget;
  readonly #waiting: { role: string; admitted(): void }[] = [];
  /** The role of each attempt under way. */
  readonly #working: string[] = [];
  #width: number;
  #cuts = 0;

  constructor(most: number, budget: Budget) {
    this.#most = most;
    this.#width = most;
    this.#budget = budget;
  }

  /** Runs one attempt when there is room. `ended` tells how it went, if an agent was asked at all. */
  async admit<T>(role: string, attempt: () => Promise<T>, ended: () => Attempt | undefined): Promise<T> {
    await new Promise<void>((admitted) => {
      this.#waiting.push({ role, admitted });
      this.#fill();
    });
    const cutsBefore = this.#cuts;
    try {
      return await attempt();
    } finally {
      const status = ended()?.status;
      if (status === "answered") this.#width = Math.min(this.#most, this.#width + 1 / this.#width);
      // Attempts that were under way together fail together, which is one signal.
      if (status === "transient" && cutsBefore === this.#cuts) {
        this.#width = Math.max(1, Math.min(this.#width, this.#working.length) / 2);
        this.#cuts++;
      }
      this.#working.splice(this.#working.indexOf(role), 1);
      this.#fill();
    }
  }

  #fill(): void {
    while (this.#hasRoom()) {
      const next = this.#waiting.shift();
      if (!next) return;
      this.#working.push(next.role);
      next.admitted();
    }
  }

  #hasRoom(): boolean {
    const { length } = this.#working;
    return length === 0 || (length + 1 <= this.#width && this.#budget.covers(this.#working));
  }
}
