import type { Budget } from "./budget.ts";
import type { Attempt } from "./journal.ts";

/**
 * Decides how many agents work at once. A passing error halves that number, and each answer wins back part of a place.
 * Within it, an agent starts only if what is left of the cost cap is likely to cover those at work.
 */
export class Pace {
  readonly #most: number;
  readonly #budget: Budget;
  readonly #waiting: (() => void)[] = [];
  #width: number;
  #working = 0;
  #cuts = 0;

  constructor(most: number, budget: Budget) {
    this.#most = most;
    this.#width = most;
    this.#budget = budget;
  }

  /** Runs one attempt when there is room. `ended` tells how it went, if an agent was asked at all. */
  async admit<T>(attempt: () => Promise<T>, ended: () => Attempt | undefined): Promise<T> {
    await new Promise<void>((admitted) => {
      this.#waiting.push(admitted);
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
        this.#width = Math.max(1, Math.min(this.#width, this.#working) / 2);
        this.#cuts++;
      }
      this.#working--;
      this.#fill();
    }
  }

  #fill(): void {
    while (this.#waiting.length > 0 && this.#hasRoom()) {
      this.#working++;
      this.#waiting.shift()?.();
    }
  }

  #hasRoom(): boolean {
    return this.#working === 0 || (this.#working + 1 <= this.#width && this.#budget.covers(this.#working));
  }
}
